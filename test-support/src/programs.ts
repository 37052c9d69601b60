import {
  type ChildProcessWithoutNullStreams,
  type SpawnOptionsWithoutStdio,
  spawn,
} from "node:child_process";
import { onTestFinished } from "vitest";

export interface Program {
  process: ChildProcessWithoutNullStreams;
  stdout(): Buffer;
  stderr(): string;
  /** The exit code, or null after a signal. */
  exited: Promise<number | null>;
}

/** Starts a program, collects its output, and kills it when the test ends. */
export function startProgram(command: string, args: string[], options?: SpawnOptionsWithoutStdio): Program {
  const child = spawn(command, args, options);
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout.on("data", (chunk) => stdout.push(chunk));
  child.stderr.on("data", (chunk) => stderr.push(chunk));
  // A program may exit before it has read its input.
  child.stdin.on("error", () => {});
  const exited = new Promise<number | null>((resolve, reject) => {
    child.on("close", resolve).on("error", reject);
  });
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  return {
    process: child,
    stdout: () => Buffer.concat(stdout),
    stderr: () => Buffer.concat(stderr).toString(),
    exited,
  };
}
