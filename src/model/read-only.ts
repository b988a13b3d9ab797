/** Ports that cannot write, for `ralph status` and dry runs. */
import type { Source } from "./ports/source.ts";

/** The port, on which every method but `reads` throws. So a method that is added later counts as a write. */
export function readOnly<Port extends object>(port: Port, ...reads: (keyof Port)[]): Port {
  return new Proxy(port, {
    get(target, name) {
      const member: unknown = Reflect.get(target, name);
      if (typeof member !== "function") return member;
      return (...args: unknown[]): unknown => {
        if (reads.some((read) => read === name)) return Reflect.apply(member, target, args);
        throw new Error(`A command that only reads tried to call ${String(name)}().`);
      };
    },
  });
}

/** It names every field of `Source`, so that the compiler asks which methods of a new port are reads. */
export const readOnlySource = (source: Source): Source =>
  ({
    scope: source.scope,
    target: source.target,
    linear: source.linear,
    reserved: source.reserved,
    backlog: readOnly(source.backlog, "list", "read", "brief"),
    forge: readOnly(source.forge, "fetch", "mergesSince"),
    ci: source.ci && readOnly(source.ci, "explain", "followTarget"),
    bot: source.bot && readOnly(source.bot),
    feature: source.feature && readOnly(source.feature, "read", "lacksBacklogEdits"),
    proposal: source.proposal && readOnly(source.proposal, "find", "outline"),
  }) satisfies Record<keyof Source, unknown>;
