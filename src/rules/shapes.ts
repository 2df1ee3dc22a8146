// The types of the fields that rules walk through. The build has ajv compile them, into validators.js.
import type { SchemaObject } from 'ajv';

export type ShapeName = 'managedBootImages' | 'versions' | 'annotations' | 'invocationSpec';

const aString: SchemaObject = { type: 'string', nullable: true };
const aBoolean: SchemaObject = { type: 'boolean', nullable: true };

function aMap(properties: Record<string, SchemaObject> = {}): SchemaObject {
  return { type: 'object', nullable: true, properties };
}

function aList(items: SchemaObject): SchemaObject {
  return { type: 'array', nullable: true, items };
}

const manager = aMap({ resource: aString, apiGroup: aString, selection: aMap({ mode: aString }) });

export const shapes: Readonly<Record<ShapeName, SchemaObject>> = {
  managedBootImages: aMap({ spec: aMap({ managedBootImages: aMap({ machineManagers: aList(manager) }) }) }),
  versions: aMap({ spec: aMap({ versions: aMap() }) }),
  annotations: aMap({ metadata: aMap({ annotations: aMap() }) }),
  invocationSpec: aMap({ spec: aMap({ appName: aString, jobs: aList(aString), disabled: aBoolean }) }),
};
