// Runs a command with a conda-forge package first on the PATH: node scripts/with.js nodejs=24 npm test
import { delimiter } from "node:path";
import { fromConda } from "./setup/conda.js";
import { run } from "./setup/run.js";

const [spec, ...command] = process.argv.slice(2);
process.env.PATH = [fromConda(spec), process.env.PATH].join(delimiter);
process.exitCode = run(command) ? 0 : 1;
