import { at, stringAt } from './fields.js';
import { nodeImagePack } from './node-image/pack.js';
import type { KubeObject, Related, RelatedKey, Resource } from './types.js';

export const relatedResources: Readonly<Record<RelatedKey, Resource>> = {
  infrastructure: { group: 'config.openshift.io', version: 'v1', kind: 'Infrastructure', plural: 'infrastructures' },
  clusterVersion: { group: 'config.openshift.io', version: 'v1', kind: 'ClusterVersion', plural: 'clusterversions' },
  nodeClaims: { group: 'karpenter.sh', version: 'v1', kind: 'NodeClaim', plural: 'nodeclaims' },
  clowdApp: { group: 'cloud.redhat.com', version: 'v1alpha1', kind: 'ClowdApp', plural: 'clowdapps' },
};

export const SINGLETON_NAMES = { infrastructure: 'cluster', clusterVersion: 'version' } as const;

/** The name of the AKSNodeClass that a NodeClaim belongs to. */
export function nodeClassOf(nodeClaim: KubeObject): string | undefined {
  const reference = at(nodeClaim, ['spec', 'nodeClassRef']);
  return at(reference, ['kind']) === nodeImagePack.resource.kind ? stringAt(reference, ['name']) : undefined;
}

/** Such as `the ClowdApp could not be read (HTTP 403)`. Undefined if nothing failed. */
export function describeUnread(related: Related): string | undefined {
  const unread = (Object.keys(related) as RelatedKey[]).flatMap((key) => {
    const lookup = related[key];
    const name = key === 'nodeClaims' ? 'NodeClaims' : relatedResources[key].kind;
    return lookup?.state === 'unknown' ? [{ name, reason: lookup.reason ?? 'no reason given' }] : [];
  });
  if (unread.length === 0) return undefined;
  const reasons = new Set(unread.map(({ reason }) => reason));
  return `the ${unread.map(({ name }) => name).join(' and ')} could not be read (${[...reasons].join(', ')})`;
}
