import { InvalidArgumentError } from 'commander';
import { parseDay } from '../rules/dates.js';

const DAY_SECONDS = 86_400;

export function wholeNumber(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Use a whole number from 0 to ${max}.`);
  };
}

export function seconds(text: string): number {
  if (/^\d+(?:\.\d+)?$/.test(text) && Number(text) <= DAY_SECONDS) return Number(text);
  throw new InvalidArgumentError(`Use a number of seconds from 0 to ${DAY_SECONDS}, with no unit.`);
}

/** A time with no zone is UTC, so that a verdict does not depend on the machine. */
export function date(text: string): Date {
  const [, day = '', time = 'T00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:(T[\d:.]+)(Z|[-+]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const parsed = new Date(day + time + zone);
  if (parseDay(day) && !Number.isNaN(parsed.getTime())) return parsed;
  throw new InvalidArgumentError('Use YYYY-MM-DD, or a time such as 2026-12-25T09:00:00Z.');
}

export function addParameter(text: string, earlier: readonly [string, string][] = []): [string, string][] {
  const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Use KEY=VALUE.');
  return [...earlier, [name, value]];
}
