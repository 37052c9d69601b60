#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { createProgram } from "./commands/program.ts";
import { messageOf } from "./errors.ts";

const [, , name] = process.argv;
// The supervisor only passes messages on, and V8's optimising compiler would cost it 12 MB for good.
if (name === "serve") setFlagsFromString("--no-opt");

try {
  await (await createProgram(name)).parseAsync();
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
