import { evaluate, relatedNeeds } from '../rules/engine.js';
import { describeUnread } from '../rules/related.js';
import type { Decision, Environment } from './decision.js';
import type { GuardedWrite } from './review.js';

export async function validate(write: GuardedWrite, { settings, readRelated, now }: Environment): Promise<Decision> {
  const evaluation = { object: write.object, oldObject: write.oldObject, settings, now: now() };
  const needs = readRelated && relatedNeeds(evaluation);
  if (!readRelated || !needs?.keys.length) return { findings: evaluate(evaluation) };

  const related = await readRelated(needs.keys, write.object, write.namespace);
  const unread = describeUnread(related);
  return {
    findings: evaluate({ ...evaluation, related }),
    notice: unread && `[skewguard] not checked in full, since ${unread}: ${needs.rules.join(', ')}.`,
  };
}
