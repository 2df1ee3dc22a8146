import { Ajv, type ErrorObject, type SchemaObject, type ValidateFunction } from 'ajv';
import { at } from './fields.js';
import { show } from './text.js';
import type { KubeObject, Path, Problem } from './types.js';

export const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: 'a map',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  boolean: 'true or false',
};

// The schemas are ours and tested, so the meta-schema would only slow start-up.
const ajv = new Ajv({ meta: false, validateSchema: false, messages: false, code: { optimize: false } });

export const aString: SchemaObject = { type: 'string', nullable: true };
export const aBoolean: SchemaObject = { type: 'boolean', nullable: true };

export function aMap(properties: Record<string, SchemaObject> = {}): SchemaObject {
  return { type: 'object', nullable: true, properties };
}

export function aList(items: SchemaObject): SchemaObject {
  return { type: 'array', nullable: true, items };
}

/** Makes a check that reports the first field of the wrong type. It compiles on first use. */
export function shapeCheck(schema: SchemaObject): (object: KubeObject) => Problem[] {
  let validate: ValidateFunction | undefined;
  return (object) => {
    validate ??= ajv.compile(schema);
    const error = validate(object) ? undefined : validate.errors?.[0];
    if (!error) return [];
    const path = pathOfError(error);
    const wanted = TYPE_NAMES[String(error.params.type)] ?? 'another type';
    return [{ path, message: `this is ${show(at(object, path))}. Make it ${wanted}.` }];
  };
}

export function pathOfError({ instancePath }: ErrorObject): Path {
  const keys = instancePath.split('/').slice(1);
  return keys.map((key) => (/^\d+$/.test(key) ? Number(key) : key.replaceAll('~1', '/')));
}
