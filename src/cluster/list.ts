import { at, isMap, listAt, stringAt } from '../rules/fields.js';
import type { KubeObject } from '../rules/types.js';
import { type Api, bodyOf } from './api.js';

// Small enough that parsing a page holds up an admission request for only a few milliseconds.
const PAGE_SIZE = 250;
const MAX_RESTARTS = 3;
const CONTINUE = ['metadata', 'continue'];

/** Every object at a path, holding one page at a time. Throws an ApiError with status 404 if the kind does not exist. */
export async function* list(api: Api, path: string, signal?: AbortSignal): AsyncGenerator<KubeObject> {
  const seen = new Set<unknown>();
  let token = '';
  let restarts = 0;
  for (;;) {
    const query = new URLSearchParams({ limit: String(PAGE_SIZE), ...(token && { continue: token }) });
    const response = await api.request({ path: `${path}?${query.toString()}`, signal });
    // The snapshot was compacted away. The server may offer a token that goes on from the same place.
    if (response.status === 410 && restarts++ < MAX_RESTARTS) {
      token = stringAt(response.body, CONTINUE) ?? '';
      continue;
    }

    const page = bodyOf(response);
    for (const item of listAt(page, ['items']).filter(isMap)) {
      const uid = at(item, ['metadata', 'uid']) ?? item;
      if (!seen.has(uid)) yield item;
      seen.add(uid);
    }
    token = stringAt(page, CONTINUE) ?? '';
    if (!token) return;
  }
}
