import type { Task } from "./task.ts";

/** What a person does to one task from the terminal. It takes no claim, so it works while a run has the task. */
export interface TaskControl {
  read(): Promise<Task>;
  hold(why: string | undefined): Promise<void>;
  /** Records the answer first, so that no run goes on without it. Then it lifts a hold or an escalation. */
  resume(answer: string | undefined): Promise<void>;
}
