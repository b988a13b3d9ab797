/** A problem that the user can mend. It is printed once, at the top, with its remedy. */
export class UserError extends Error {
  readonly fix: string;

  constructor(problem: string, fix: string, options?: ErrorOptions) {
    super(problem, options);
    this.fix = fix;
  }
}

/** GitHub stayed out of reach for longer than Ralph waits. A watching run outlasts it. */
export class Outage extends UserError {}

/** Another runner has taken over a claim, so this one must write no more under it. */
export class LeaseLost extends Error {}

/** The reason with which a run's signal is aborted when the process is told to stop. */
export class Interrupted extends Error {
  readonly signal: NodeJS.Signals;

  constructor(signal: NodeJS.Signals) {
    super(`Interrupted by ${signal}.`);
    this.signal = signal;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
