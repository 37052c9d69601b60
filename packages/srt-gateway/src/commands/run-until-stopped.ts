import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Logger } from "@patchbay/srt-toolkit";
import { pino } from "pino";
import { startDemo } from "../demo/demo.ts";
import { type Gateway, type GatewayOptions, startGateway } from "../gateway.ts";
import { pathsOf, takeVariable } from "./options.ts";
import type { ServeFlags } from "./serve.ts";
import { demoText, nextStepsText, runningText } from "./start-up-text.ts";

export async function runUntilStopped(flags: ServeFlags): Promise<void> {
  const logger = pino({ level: flags.logLevel }, process.stderr);
  // Exiting would take every route off air, which is worse than a lost log line or a task left undone.
  process.stderr.on("error", () => {});
  process.on("unhandledRejection", (err) => logger.error({ err }, "Unexpected error"));
  // `on`, not `once`: npm repeats the terminal's Ctrl-C, and the repeat must not cut the stop short.
  const stopRequested = new Promise<void>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve());
  });
  const options = gatewayOptions(flags, logger);
  await (flags.demo ? runDemo(options, stopRequested) : run(options, stopRequested));
  console.log("Stopped.");
}

function gatewayOptions(flags: ServeFlags, logger: Logger): GatewayOptions {
  const { host, port, allowedHosts, mediaBind, publicHost } = flags;
  const { folder, database } = pathsOf(flags);
  const webhookVariable = takeVariable("PATCHBAY_WEBHOOK_URL");
  return {
    logger,
    host,
    port,
    allowedHosts,
    mediaBind,
    publicHost,
    dataDir: folder,
    databasePath: database,
    username: takeVariable("API_AUTH_USERNAME")?.trim(),
    password: takeVariable("API_AUTH_PASSWORD"),
    webhookUrl: flags.webhook ?? webhookVariable,
    webhookSecret: takeVariable("PATCHBAY_WEBHOOK_SECRET")?.trim(),
    victoriaMetricsUrl: takeVariable("VICTORIA_METRICS_URL")?.trim(),
  };
}

async function run(options: GatewayOptions, stopRequested: Promise<void>): Promise<void> {
  await withGateway(options, async (gateway) => {
    console.log(`${runningText(gateway, options)}\n\n${await nextStepsText(gateway)}`);
    await stopRequested;
  });
}

async function runDemo(given: GatewayOptions, stopRequested: Promise<void>): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), "patchbay-demo-"));
  // The demo leaves nothing in a real gateway's database or metrics store.
  const options = { ...given, dataDir, databasePath: undefined, victoriaMetricsUrl: undefined };
  try {
    await withGateway(options, async (gateway) => {
      const demo = await startDemo(gateway, options);
      console.log(`${runningText(gateway, options)}\n\n${demoText(gateway, demo)}`);
      await stopRequested;
      await demo.stop();
    });
  } finally {
    rmSync(dataDir, { recursive: true, force: true });
  }
}

async function withGateway(options: GatewayOptions, use: (gateway: Gateway) => Promise<void>): Promise<void> {
  const gateway = await startGateway(options);
  try {
    await use(gateway);
  } finally {
    await gateway.stop();
  }
}
