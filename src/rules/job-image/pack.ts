import { ANNOTATIONS, listAt } from '../fields.js';
import type { Pack } from '../types.js';
import { alreadyRan } from './already-ran.js';
import { APP_NAME, EXPECTED_TAG, EXPECTED_TAG_ANNOTATION, JOBS } from './invocation.js';
import { neverStarts } from './never-starts.js';
import { tagFormat } from './tag-format.js';
import { unknownJob } from './unknown-job.js';
import { waiting } from './waiting.js';

export const jobImagePack: Pack = {
  id: 'job-image',
  settingsKey: 'jobImage',
  resource: {
    group: 'cloud.redhat.com',
    version: 'v1alpha1',
    kind: 'ClowdJobInvocation',
    plural: 'clowdjobinvocations',
  },
  rules: [tagFormat, waiting, neverStarts, unknownJob, alreadyRan],
  keySets: [
    { path: ANNOTATIONS, keys: [EXPECTED_TAG_ANNOTATION], closed: false },
    { path: ['spec'], keys: ['appName', 'jobs'], closed: false },
  ],
  prunableFields: [],
  stringFields: (object) => [EXPECTED_TAG, APP_NAME, ...listAt(object, JOBS).map((_, index) => [...JOBS, index])],
};
