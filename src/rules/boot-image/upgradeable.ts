import { conditionOf } from '../fields.js';
import type { RuleContext } from '../types.js';
import { type EffectiveStatus, effectiveStatus } from './effective-status.js';
import { mayEnforce } from './platform.js';
import { shortfall } from './skew-limit.js';

export interface Upgradeable {
  readonly status: 'True' | 'False' | 'Unknown';
  readonly reason: string;
  readonly message: string;
}

export interface BootImagePrediction {
  readonly effective: EffectiveStatus | undefined;
  readonly isOutOfSkew: boolean;
  readonly upgradeable: Upgradeable;
}

/** What the Machine Config Operator will make of a MachineConfiguration. */
export function predictBootImage(context: RuleContext): BootImagePrediction {
  const effective = effectiveStatus(context);
  const gap = effective?.version && shortfall(effective.version, context.settings);
  return { effective, isOutOfSkew: gap !== undefined, upgradeable: predictUpgradeable(context, effective, gap) };
}

function predictUpgradeable(
  { related, storedStatus }: RuleContext,
  effective: EffectiveStatus | undefined,
  gap: string | undefined,
): Upgradeable {
  const allowed = (message: string): Upgradeable => ({ status: 'True', reason: 'AsExpected', message });
  const blocked = (message: string): Upgradeable =>
    mayEnforce(related)
      ? { status: 'False', reason: 'ClusterBootImageSkewError', message }
      : allowed(`${message}, which blocks upgrades from 4.22`);

  if (!effective) return { status: 'Unknown', reason: 'NotDerivable', message: 'the operator has stored no status' };
  if (effective.mode === 'None') return allowed('skew is not enforced');
  if (effective.mode === 'Automatic') {
    if (conditionOf(storedStatus, 'BootImageUpdateDegraded') === 'True')
      return blocked('boot image updates are degraded');
    if (conditionOf(storedStatus, 'BootImageUpdateProgressing') !== 'False') {
      return allowed('not compared until the boot image update ends');
    }
  }
  return gap === undefined ? allowed('within the skew limit') : blocked(gap);
}
