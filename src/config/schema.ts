import type { SchemaObject } from 'ajv';
import { packs, rules } from '../rules/packs.js';

const ruleIds = rules.map(({ id }) => id);

function section(properties: Record<string, SchemaObject>, more: SchemaObject = {}): SchemaObject {
  return { type: 'object', additionalProperties: false, properties, ...more };
}

function text(description: string, more: SchemaObject = {}): SchemaObject {
  return { type: 'string', minLength: 1, description, ...more };
}

const enabled = { type: 'boolean', description: 'Whether this pack is on.' };

/** The config file. Error messages quote the first of a field's `examples`. */
export const configSchema: SchemaObject = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'skewguard configuration',
  ...section({
    rules: section(
      Object.fromEntries(
        rules.map(({ id, summary }) => [id, { description: summary, enum: ['deny', 'warn', 'audit', 'off'] }]),
      ),
    ),
    exceptions: {
      type: 'array',
      items: section(
        {
          rule: { enum: ruleIds },
          kind: { enum: packs.map(({ resource }) => resource.kind) },
          namespace: text('Only objects in this namespace.'),
          name: text('Only objects with this name.'),
          reason: text('Why the exception is needed.'),
          expires: text('The last day, in UTC, on which it applies.', {
            pattern: String.raw`^\d{4}-\d{2}-\d{2}$`,
            examples: ['2027-02-01'],
          }),
        },
        { required: ['rule', 'reason', 'expires'] },
      ),
    },
    bootImage: section({
      enabled,
      minOcpVersion: text('The oldest OpenShift release whose boot image allows upgrades.', {
        pattern: String.raw`^\d{1,4}\.\d{1,4}\.\d{1,4}$`,
        examples: ['4.13.0'],
      }),
      minRhelVersion: text('The oldest RHEL version whose boot image allows upgrades.', {
        pattern: String.raw`^\d{1,4}\.\d{1,4}$`,
        examples: ['9.2'],
      }),
    }),
    nodeImage: section({
      enabled,
      supportWindowDays: { type: 'integer', minimum: 0, description: 'The age past which an image is stale.' },
      knownVersions: {
        type: 'array',
        items: text('A released or approved node image version.', {
          pattern: String.raw`^(\d{6}\.\d{2}\.\d+|\d{4}\.\d{2}\.\d{2})(-\d{4}\.\d{2}\.\d{2})?$`,
          examples: ['202604.24.0'],
        }),
      },
    }),
    jobImage: section({
      enabled,
      stampFromName: { type: 'boolean', description: 'Whether the webhook takes a tag from the name.' },
      tagLabel: text('A label that holds the tag to stamp.'),
    }),
    check: section({
      ignore: { type: 'array', items: text('A path to leave out, written as in .gitignore.') },
    }),
  }),
};
