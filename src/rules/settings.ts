import type { Level } from './types.js';

export interface Exception {
  readonly rule: string;
  readonly kind?: string;
  readonly namespace?: string;
  readonly name?: string;
  readonly reason: string;
  /** YYYY-MM-DD: the last day, in UTC, on which the exception applies. */
  readonly expires: string;
}

export interface Settings {
  readonly rules: Readonly<Record<string, Level>>;
  readonly exceptions: readonly Exception[];
  readonly bootImage: {
    readonly enabled: boolean;
    readonly minOcpVersion: string;
    readonly minRhelVersion: string;
  };
  readonly nodeImage: {
    readonly enabled: boolean;
    readonly supportWindowDays: number;
    readonly knownVersions: readonly string[];
  };
  readonly jobImage: {
    readonly enabled: boolean;
    readonly stampFromName: boolean;
    readonly tagLabel?: string;
  };
  readonly check: { readonly ignore: readonly string[] };
}

/** The shape of the config file. */
export type PartialSettings = Partial<Pick<Settings, 'rules' | 'exceptions'>> & {
  readonly [Section in Exclude<keyof Settings, 'rules' | 'exceptions'>]?: Partial<Settings[Section]>;
};

export function withDefaults(given: PartialSettings = {}): Settings {
  return {
    rules: given.rules ?? {},
    exceptions: given.exceptions ?? [],
    // The limits that the Machine Config Operator enforces in OpenShift 4.22.
    bootImage: { enabled: true, minOcpVersion: '4.13.0', minRhelVersion: '9.2', ...given.bootImage },
    // AKS supports a node image for 90 days from its release.
    nodeImage: { enabled: true, supportWindowDays: 90, knownVersions: [], ...given.nodeImage },
    jobImage: { enabled: true, stampFromName: true, ...given.jobImage },
    check: { ignore: [], ...given.check },
  };
}

export const defaultSettings: Settings = withDefaults();
