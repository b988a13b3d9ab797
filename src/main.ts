#!/usr/bin/env node
import { runCli } from "./cli/cli.ts";

const { stdin, stdout, stderr, env } = process;
process.exitCode = await runCli(process.argv.slice(2), { stdin, stdout, stderr, env, cwd: process.cwd() });
