export interface Result {
  /** `unknown` is a check that could not be made. */
  readonly status: 'ok' | 'warn' | 'fail' | 'unknown';
  readonly text: string;
  readonly fix?: string;
}

export interface Section {
  readonly title: string;
  readonly results: readonly Result[];
}
