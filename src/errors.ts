/** A problem that the user can mend. It is printed once, at the top, with its remedy. */
export class UserError extends Error {
  /** The problem lies with the task at hand, so a run holds that task and goes on with the others. */
  readonly concernsOneTask: boolean;

  constructor(
    problem: string,
    readonly fix: string,
    options?: ErrorOptions & { concernsOneTask?: boolean },
  ) {
    super(problem, options);
    this.concernsOneTask = options?.concernsOneTask ?? false;
  }
}

/** GitHub, a provider or the machine failed for longer than Ralph waits. A run with `--watch` carries on after it. */
export class Outage extends UserError {}

/** The project's `setup` command fails on the target, so no task can be worked on for now. */
export class SetupFailed extends UserError {}

/** Another runner has taken over a claim, so this runner must write nothing more for that task. */
export class LeaseLost extends Error {}

/** The reason with which a run's signal is aborted when the process is told to stop. */
export class Interrupted extends Error {
  constructor(readonly signal: NodeJS.Signals) {
    super(`Interrupted by ${signal}.`);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
