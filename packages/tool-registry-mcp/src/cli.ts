#!/usr/bin/env node
import { program } from "./command/program.ts";

// A plain Error is a refusal that says it all. Any other kind comes from the module, and needs its stack.
await program.parseAsync().catch((error) => {
  program.error(`error: ${error.name === "Error" ? error.message : error.stack}`);
});
