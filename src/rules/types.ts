import type { Settings } from './settings.js';

/** A Kubernetes object before any schema check: every field may have any type. */
export type KubeObject = Readonly<Record<string, unknown>>;

export type Path = readonly (string | number)[];

/** `audit` is recorded but not shown to the caller. */
export type Level = 'deny' | 'warn' | 'audit' | 'off';

export type Lookup<T> =
  | { readonly state: 'found'; readonly value: T }
  | { readonly state: 'absent' }
  | { readonly state: 'unknown'; readonly reason?: string };

/** The other objects that a verdict can depend on. A missing key is the same as unknown. */
export interface Related {
  readonly infrastructure?: Lookup<KubeObject>;
  readonly clusterVersion?: Lookup<KubeObject>;
  /** The NodeClaims of the class that is being judged. */
  readonly nodeClaims?: Lookup<readonly KubeObject[]>;
  readonly clowdApp?: Lookup<KubeObject>;
}

export type RelatedKey = keyof Related;

/** A value that a template fills in. An offset is where the last such parameter ends in the result. */
export interface Substitution {
  readonly path: Path;
  readonly unknownUntil?: number;
  readonly defaultUntil?: number;
}

/** The substitution that gave the value at a path, or a value that holds it. */
export type SubstitutionAt = (path: Path) => Substitution | undefined;

/** What a file says about an object that the parsed object no longer can. */
export interface FileFacts {
  readonly writtenAs: (path: Path) => string | undefined;
  readonly duplicateKeys: readonly Path[];
  readonly substitutionAt: SubstitutionAt;
  readonly clowdApp?: {
    readonly inSameStream: boolean;
    readonly substitutionAt: SubstitutionAt;
  };
}

export interface RuleContext {
  readonly pack: Pack;
  readonly object: KubeObject;
  /** Set on UPDATE only. */
  readonly oldObject: KubeObject | undefined;
  /** The status that the cluster holds, never one that was merely submitted. */
  readonly storedStatus: unknown;
  readonly related: Related;
  readonly file: FileFacts | undefined;
  /** The object is at rest in a cluster; nobody is writing it. */
  readonly isAudit: boolean;
  readonly settings: Settings;
  readonly now: Date;
}

export interface Problem {
  readonly path: Path;
  /** What is wrong, then what to do. One line. */
  readonly message: string;
  /** Tells a new problem from one that the old object had. Defaults to the value at `path`. */
  readonly value?: unknown;
  /** Other fields that the verdict rests on. It is withheld while one of them is unknown. */
  readonly restsOn?: readonly Path[];
  /** A field whose other problems are only symptoms of this one. */
  readonly explains?: Path;
}

export interface Rule {
  readonly id: string;
  readonly level: Exclude<Level, 'off'>;
  readonly summary: string;
  /** Why the rule exists and what to do about it. */
  readonly explanation: string;
  /** The related objects that could change the verdict on this object. */
  readonly needs?: (context: RuleContext) => readonly RelatedKey[];
  readonly check: (context: RuleContext) => readonly Problem[];
}

export interface Resource {
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  /** Unset where clusters serve different versions. */
  readonly version?: string;
}

/** The keys that skewguard reads in one map. In a closed map no other key is legal. */
export interface KeySet {
  readonly path: Path;
  readonly keys: readonly string[];
  readonly closed: boolean;
}

export interface Pack {
  readonly id: string;
  readonly settingsKey: 'bootImage' | 'nodeImage' | 'jobImage';
  readonly resource: Resource;
  readonly rules: readonly Rule[];
  readonly keySets: readonly KeySet[];
  /** Fields that older CRDs do not have, and so prune. */
  readonly prunableFields: readonly Path[];
  readonly stringFields: (object: KubeObject) => readonly Path[];
}

export interface Finding {
  readonly rule: string;
  readonly level: Exclude<Level, 'off'>;
  /** `path`, written as Kubernetes writes field paths. */
  readonly field: string;
  readonly path: Path;
  readonly message: string;
}

/** Fetches related objects for an object in a namespace. It never rejects: a failure is *unknown*. */
export type ReadRelated = (
  keys: readonly RelatedKey[],
  object: KubeObject,
  namespace: string | undefined,
) => Promise<Related>;
