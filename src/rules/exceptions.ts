import { formatDay } from './dates.js';
import { at, NAME, NAMESPACE } from './fields.js';
import type { Exception } from './settings.js';
import type { RuleContext } from './types.js';

/** Of the exceptions that cover a rule on this object, the one that lasts longest. */
export function exceptionFor(ruleId: string, { settings, object }: RuleContext): Exception | undefined {
  const covers = (wanted: string | undefined, actual: unknown): boolean => wanted === undefined || wanted === actual;
  return settings.exceptions
    .filter(
      ({ rule, kind, namespace, name }) =>
        rule === ruleId &&
        covers(kind, object.kind) &&
        covers(namespace, at(object, NAMESPACE)) &&
        covers(name, at(object, NAME)),
    )
    .sort((a, b) => b.expires.localeCompare(a.expires))[0];
}

export function hasExpired(exception: Exception, now: Date): boolean {
  return formatDay(now) > exception.expires;
}
