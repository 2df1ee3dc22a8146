import { isMap, NAME, NAMESPACE, stringAt } from '../rules/fields.js';
import { packFor } from '../rules/packs.js';
import { show } from '../rules/text.js';
import type { KubeObject, Pack } from '../rules/types.js';

export const API_VERSION = 'admission.k8s.io/v1';

export class InvalidReviewError extends Error {}

export interface AdmissionRequest {
  readonly uid: string;
  readonly operation: string;
  readonly user: string | undefined;
  readonly dryRun: boolean;
  /** Undefined for DELETE, subresources and other kinds, which are allowed untouched. */
  readonly write: GuardedWrite | undefined;
}

export interface GuardedWrite {
  readonly pack: Pack;
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  readonly isCreate: boolean;
  readonly object: KubeObject;
  readonly oldObject: KubeObject | undefined;
}

export function readReview(body: unknown): AdmissionRequest {
  if (!isMap(body)) throw new InvalidReviewError(`the body is ${show(body)}, not an AdmissionReview`);
  if (body.kind !== 'AdmissionReview') throw new InvalidReviewError(`kind is ${show(body.kind)}, not AdmissionReview`);
  if (body.apiVersion !== API_VERSION) {
    throw new InvalidReviewError(`apiVersion is ${show(body.apiVersion)}, not ${API_VERSION}`);
  }
  const { request } = body;
  if (!isMap(request)) throw new InvalidReviewError(`request is ${show(request)}, not a map`);
  const { uid, operation } = request;
  if (typeof uid !== 'string') throw new InvalidReviewError(`request.uid is ${show(uid)}, not a string`);
  if (typeof operation !== 'string') {
    throw new InvalidReviewError(`request.operation is ${show(operation)}, not a string`);
  }

  const isWrite = (operation === 'CREATE' || operation === 'UPDATE') && !request.subResource;
  return {
    uid,
    operation,
    user: stringAt(request.userInfo, ['username']),
    dryRun: request.dryRun === true,
    write: isWrite ? readWrite(request) : undefined,
  };
}

function readWrite(request: KubeObject): GuardedWrite | undefined {
  const { object, oldObject, operation } = request;
  if (!isMap(object)) throw new InvalidReviewError(`request.object is ${show(object)}, not a map`);
  const pack = packFor(object);
  if (!pack) return undefined;
  return {
    pack,
    name: stringAt(object, NAME) ?? stringAt(object, ['metadata', 'generateName']),
    // The request's namespace is the one that the caller was authorised for.
    namespace: stringAt(request, ['namespace']) ?? stringAt(object, NAMESPACE),
    isCreate: operation === 'CREATE',
    object,
    oldObject: operation === 'UPDATE' && isMap(oldObject) ? oldObject : undefined,
  };
}
