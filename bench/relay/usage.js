import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";

const read = (pid, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
const sum = (pids, measure) => pids.reduce((total, pid) => total + measure(pid), 0);

export const childrenOf = (pid) => read(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);

/** User and system time of all threads, which Linux counts in hundredths of a second. */
function cpuSeconds(pid) {
  const fields = read(pid, "stat").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** The percentage of one core that these processes use over the next seconds. */
export async function measureCpu(pids, seconds) {
  const [before, start] = [sum(pids, cpuSeconds), performance.now()];
  await delay(seconds * 1000);
  return ((sum(pids, cpuSeconds) - before) * 100_000) / (performance.now() - start);
}

export const residentMegabytes = (pids) =>
  sum(pids, (pid) => /VmRSS:\s+(\d+)/.exec(read(pid, "status"))[1] / 1024);
export const descriptors = (pids) => sum(pids, (pid) => readdirSync(`/proc/${pid}/fd`).length);
export const threads = (pids) => sum(pids, (pid) => readdirSync(`/proc/${pid}/task`).length);
