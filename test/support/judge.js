import { evaluate, formatFinding, withDefaults } from '../../dist/index.js';

export const NOW = new Date('2026-12-25T12:00:00Z');

/** Each finding whole, as "level [rule] field: message". */
export function judge(object, { settings, ...rest } = {}) {
  const findings = evaluate({ object, now: NOW, settings: withDefaults(settings), ...rest });
  return findings.map((finding) => `${finding.level} ${formatFinding(finding)}`);
}

/** A row is a name, an object or an [object, options] pair, and then every finding that it must give. */
export function table(t, title, rows) {
  t.test(title, async (t) => {
    for (const [name, input, ...expected] of rows) t.strictSame(judge(...[input].flat()), expected, name);
  });
}
