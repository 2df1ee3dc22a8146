import fc from 'fast-check';
import t from 'tap';
import { evaluate } from '../../dist/index.js';
import { startCluster, urlOf } from '../support/cluster.js';
import { crds, REAL_CRDS } from '../support/crds.js';
import { automaticStatus, machineConfiguration, manager } from '../support/objects.js';

const mostly = (usual, ...rare) => fc.oneof({ weight: 12, arbitrary: usual }, ...rare);
const junk = fc.constantFrom(undefined, null, '', 4.2, true, [], {}, 'manual');
const digits = (minLength, maxLength = minLength) =>
  fc.string({ unit: fc.constantFrom(...'0123456789'), minLength, maxLength });
const decorated = (text) =>
  mostly(
    text,
    fc
      .tuple(text, fc.constantFrom('v#', '#\n', ' #', '#-rc.1', '#.1', '٤#'))
      .map(([core, form]) => form.replace('#', core)),
    junk,
  );
const ocpVersion = decorated(
  fc.array(mostly(digits(1, 3), digits(0, 6)), { minLength: 3, maxLength: 3 }).map((parts) => parts.join('.')),
);
const rhcosVersion = decorated(
  fc
    .tuple(
      digits(1, 3),
      digits(1, 3),
      mostly(fc.oneof(digits(8), digits(12)), digits(7, 13)),
      mostly(digits(1, 2), digits(0, 8)),
    )
    .map(([a, b, stamp, build]) => `${a}.${b}.${stamp}-${build}`),
);

const manual = mostly(
  fc.oneof(
    fc.record({ mode: fc.constant('OCPVersion'), ocpVersion }),
    fc.record({ mode: fc.constant('RHCOSVersion'), rhcosVersion }),
  ),
  {
    weight: 5,
    arbitrary: fc.record(
      { mode: mostly(fc.constantFrom('OCPVersion', 'RHCOSVersion'), junk), ocpVersion, rhcosVersion },
      { requiredKeys: [] },
    ),
  },
  junk,
);
const skew = mostly(
  fc.record({ mode: fc.constant('Manual'), manual }),
  {
    weight: 6,
    arbitrary: fc.record(
      { mode: fc.oneof(fc.constantFrom('Manual', 'None', 'Automatic'), junk), manual },
      { requiredKeys: [] },
    ),
  },
  junk,
);
// Only lists that are well formed: the rest of their shape is the CRD's business alone.
const partial = { ...manager('Partial'), selection: { mode: 'Partial', partial: { machineResourceSelector: {} } } };
const machineManagers = fc
  .tuple(
    fc.constantFrom(undefined, manager('All', 'controlplanemachinesets'), manager('None', 'controlplanemachinesets')),
    fc.constantFrom(undefined, manager('All'), manager('None'), partial),
  )
  .map((managers) => managers.filter(Boolean));
const specs = fc.record({
  bootImageSkewEnforcement: skew,
  managedBootImages: fc.option(fc.record({ machineManagers }, { requiredKeys: [] }), { freq: 2, nil: undefined }),
});

t.test(
  'we deny exactly what the real CRD refuses',
  { skip: !REAL_CRDS && 'SKEWGUARD_TEST_CRDS is not set' },
  async (t) => {
    const cluster = await startCluster();
    t.teardown(cluster.stop);
    await cluster.installCrds(crds({ kinds: ['MachineConfiguration'] }));
    await cluster.store(machineConfiguration({}, { status: automaticStatus() }));
    const stored = await cluster.get(machineConfiguration());

    const distinct = new Set(fc.sample(specs, { seed: 20261225, numRuns: 2000 }).map((spec) => JSON.stringify(spec)));
    t.ok(distinct.size >= 1000, `${distinct.size} distinct specs`);
    for (const oldObject of [undefined, stored]) {
      const disagreements = [];
      let refused = 0;
      for (const spec of [...distinct].map((text) => JSON.parse(text))) {
        const object = oldObject ? { ...stored, spec } : machineConfiguration(spec, { name: 'new' });
        const { status, json } = await cluster.api(
          oldObject ? 'PUT' : 'POST',
          `${urlOf(object, oldObject ? 'cluster' : '')}?dryRun=All`,
          object,
        );
        const isDenied = evaluate({ object, oldObject, now: new Date() }).some(({ level }) => level === 'deny');
        if (isDenied ? status !== 422 : status >= 300)
          disagreements.push({ spec, isDenied, status, message: json.message });
        if (status === 422) refused++;
      }
      t.strictSame(disagreements.slice(0, 5), [], oldObject ? 'UPDATE while Automatic' : 'CREATE');
      t.ok(
        refused > distinct.size / 5 && refused < distinct.size * 0.8,
        `both verdicts are common: ${refused} refused`,
      );
    }
  },
);
