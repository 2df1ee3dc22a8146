import { bootImagePack } from './boot-image/pack.js';
import { fieldDropped } from './cluster/field-dropped.js';
import { jobImagePack } from './job-image/pack.js';
import { duplicateKey } from './manifest/duplicate-key.js';
import { notAString } from './manifest/not-a-string.js';
import { unknownField } from './manifest/unknown-field.js';
import { nodeImagePack } from './node-image/pack.js';
import type { Settings } from './settings.js';
import type { KubeObject, Pack, Resource, Rule } from './types.js';

export const packs: readonly Pack[] = [bootImagePack, nodeImagePack, jobImagePack];

/** The rules for any guarded kind. They run after the pack's own. */
export const sharedRules: readonly Rule[] = [fieldDropped, notAString, unknownField, duplicateKey];

export const rules: readonly Rule[] = [...packs.flatMap((pack) => pack.rules), ...sharedRules];

export function isResource({ apiVersion, kind }: KubeObject, resource: Resource): boolean {
  return kind === resource.kind && typeof apiVersion === 'string' && apiVersion.startsWith(`${resource.group}/`);
}

export function packFor(object: KubeObject): Pack | undefined {
  return packs.find((pack) => isResource(object, pack.resource));
}

export function enabledPacks(settings: Settings): Pack[] {
  return packs.filter((pack) => settings[pack.settingsKey].enabled);
}
