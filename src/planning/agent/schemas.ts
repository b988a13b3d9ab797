/** The parts that agents' answers are made of. The descriptions reach the agent, in the answer's JSON Schema. */
import * as z from "zod";
import { LONGEST_SLUG, SLUG } from "../prd/slug.ts";

const line = (limit: number): z.ZodString =>
  z
    .string()
    .overwrite((text) => text.replace(/\s+/g, " ").trim())
    .min(1)
    .max(limit);

export const markdown = (limit: number): z.ZodString => z.string().trim().min(1).max(limit);

const Slug = z.string().regex(SLUG).max(LONGEST_SLUG).describe("A short name for its label and its branch");
const Title = line(200);
const Body = markdown(50_000);
const Ids = z.array(line(40));

export const InterviewQuestion = z.object({
  question: line(300),
  why: line(300).optional().describe("One sentence: what you saw, and what depends on the answer"),
  options: z.array(line(200)).max(5).default([]).describe("Likely answers, your recommendation first"),
});
export type InterviewQuestion = z.infer<typeof InterviewQuestion>;

export const NewTask = z.object({
  id: z
    .string()
    .regex(/^[A-Za-z][\w-]{0,19}$/)
    .describe("T1, T2 and so on. Filing replaces it, so no text may mention it"),
  title: Title,
  description: markdown(12_000).describe("Markdown, without the criteria"),
  criteria: z.array(line(1000)).min(1).max(12),
  dependsOn: Ids.default([]).describe("Ids of tasks of the same PRD"),
  urgent: z.boolean().default(false),
  manual: z.boolean().default(false).describe("Only a person can do it"),
});
export type NewTask = z.infer<typeof NewTask>;

const NewTasks = z.array(NewTask).min(1).max(30);

export const NewPrd = z.object({
  slug: Slug,
  title: Title,
  body: Body.describe("The PRD in Markdown, without its title and its tasks"),
  after: z.array(z.string()).default([]).describe("Slugs of the PRDs that must be finished first"),
  tasks: NewTasks,
});
export type NewPrd = z.infer<typeof NewPrd>;

export const Revision = z.object({
  title: Title.optional(),
  body: Body.optional().describe("The whole new text"),
  after: z.array(z.string()).optional().describe("The whole new list of slugs"),
  change: z
    .array(
      z.object({
        id: line(40),
        title: Title.optional(),
        body: Body.optional().describe("The whole new text, with the criteria"),
        dependsOn: Ids.optional().describe("The whole new list"),
        urgent: z.boolean().optional(),
      }),
    )
    .default([])
    .describe("Tasks that stay, each with just the fields that change"),
  add: z.array(NewTask).max(30).default([]),
  drop: Ids.default([]).describe("Ids of tasks that are no longer wanted"),
});
export type Revision = z.infer<typeof Revision>;

export const Suggestion = z.object({
  slug: Slug,
  title: line(80),
  why: line(700).describe("What you saw, what to change, and who gains"),
  evidence: z.array(line(300)).min(1).max(5).describe("Paths of files that show it, as path or path:line"),
  size: z.enum(["small", "medium", "large"]),
});
export type Suggestion = z.infer<typeof Suggestion>;
