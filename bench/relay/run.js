// npm run bench:relay -- [cost latency recovery splice scale idle fanout neighbour stall watch viewers parsers rtmp port soak] [--rounds 3] [--minutes 15] [--warm-up 4]
import { parseArgs } from "node:util";
import { cost, idle, WARM_UP_MS } from "./runs/cost.js";
import { fanout } from "./runs/fanout.js";
import { latency } from "./runs/latency.js";
import { neighbour } from "./runs/neighbour.js";
import { parsers } from "./runs/parsers.js";
import { recovery } from "./runs/recovery.js";
import { rtmp } from "./runs/rtmp.js";
import { scale, sharedPort } from "./runs/scale.js";
import { soak } from "./runs/soak.js";
import { splice } from "./runs/splice.js";
import { stall } from "./runs/stall.js";
import { viewers } from "./runs/viewers.js";
import { watch } from "./runs/watch.js";

const USUAL = {
  cost,
  latency,
  recovery,
  splice,
  scale,
  idle,
  fanout,
  neighbour,
  stall,
  watch,
  viewers,
  parsers,
  rtmp,
};
const RUNS = { ...USUAL, port: sharedPort, soak };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "3" },
    minutes: { type: "string", default: "15" },
    "warm-up": { type: "string", default: String(WARM_UP_MS / 1000) },
  },
});
const names = positionals.length > 0 ? positionals : Object.keys(USUAL);
const unknown = names.find((name) => !Object.hasOwn(RUNS, name));
if (unknown) throw new Error(`There is no run ${unknown}. Choose from: ${Object.keys(RUNS).join(", ")}.`);

const sizes = {
  rounds: Number(values.rounds),
  minutes: Number(values.minutes),
  warmUpMs: values["warm-up"] * 1000,
};
for (const name of names) await RUNS[name](sizes);
process.exit();
