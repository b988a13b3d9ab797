import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { claude } from "../../src/agents/clis/claude.ts";
import { Transcript } from "../../src/agents/transcript.ts";
import type { ProcessResult } from "../../src/process/command.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const ended = (how: ProcessResult["how"]): ProcessResult => ({ how, stdout: "", stderr: "", output: "" });

function answered() {
  const transcript = new Transcript(claude, { onAction() {} });
  transcript.record({ kind: "finished", message: "Done." });
  return transcript;
}

test("a CLI that stays up after its answer is stopped, however much noise it prints, and has answered", () => {
  const transcript = answered();
  for (let second = 0; second < 5; second++) {
    expect(transcript.signal.aborted).toBe(false);
    transcript.readLine('{"type":"heartbeat"}');
    vi.advanceTimersByTime(1000);
  }
  expect(transcript.signal.aborted).toBe(true);
  transcript.record({ kind: "failed", failure: { kind: "crash", why: "terminated" } });
  expect(transcript.result(ended("aborted"), undefined)).toEqual({ kind: "answered", message: "Done." });
});

test("a timeout that strikes after the answer does not undo it", () => {
  expect(answered().result(ended("silent"), { kind: "timeout", why: "" }).kind).toBe("answered");
});

test("a CLI that goes on working had not answered", () => {
  const transcript = answered();
  transcript.record({ kind: "tool", text: "bash npm test" });
  vi.advanceTimersByTime(60_000);
  expect(transcript.signal.aborted).toBe(false);
  expect(transcript.result(ended("silent"), { kind: "timeout", why: "" }).kind).toBe("timeout");
});
