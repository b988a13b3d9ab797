import * as z from "zod";
import { Usage } from "../events.ts";

/** The total of some agent calls. `usage` adds up what the agents reported, and the flags mark it as incomplete. */
export const Cost = z.object({
  calls: z.number(),
  usage: Usage,
  /** Copilot's reviews on GitHub. Their price is unknown, and so is missing from `usage`. */
  botReviews: z.number().default(0),
  /** Some agent reported neither dollars nor premium requests. */
  unpriced: z.boolean(),
  /** Some agent did not report its tokens. */
  uncounted: z.boolean(),
});
export type Cost = z.infer<typeof Cost>;

export const noCost: Cost = { calls: 0, usage: {}, botReviews: 0, unpriced: false, uncounted: false };
export const oneBotReview: Cost = { ...noCost, botReviews: 1 };
export const oneCall: Cost = { ...noCost, calls: 1 };

/** The cost of one agent process. It counts as no call, since a call may run several along the fallback chain. */
export const costOf = (usage: Usage): Cost => ({
  calls: 0,
  usage,
  botReviews: 0,
  unpriced: usage.dollars === undefined && usage.premiumRequests === undefined,
  uncounted: usage.inputTokens === undefined || usage.outputTokens === undefined,
});

export function addCost(a: Cost, b: Cost): Cost {
  const usage = { ...a.usage };
  for (const figure of Usage.keyof().options) {
    const amount = b.usage[figure];
    if (amount !== undefined) usage[figure] = (usage[figure] ?? 0) + amount;
  }
  return {
    calls: a.calls + b.calls,
    usage,
    botReviews: a.botReviews + b.botReviews,
    unpriced: a.unpriced || b.unpriced,
    uncounted: a.uncounted || b.uncounted,
  };
}
