import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";
import type { Lease } from "@patchbay/srt-cluster/lease";
import { hostEngine } from "@patchbay/srt-engine";
import type { Logger } from "@patchbay/srt-toolkit";
import { type OnStop, startParts } from "../closers.ts";
import { sendTestPattern } from "../demo/test-pattern.ts";
import { messageOf } from "../errors.ts";
import { openProcessLog } from "../process-log.ts";
import { dataPaths } from "../storage/data-folder.ts";
import { claimData } from "../storage/lock.ts";
import { Keeper } from "./keeper.ts";
import type { Settings } from "./messages.ts";
import { answerReloads } from "./reload-socket.ts";

const STDOUT = 1;

/** The whole of `serve`: it holds the database's lock, and keeps an engine and a control plane running. */
export async function runUntilStopped(given: Settings): Promise<void> {
  const logger = openProcessLog(given.logLevel);
  let reload: (() => Promise<string>) | undefined;
  const stopRequested = followSignals(() => reload?.().catch(() => {}));

  const gateway = await startParts(logger, async (onStop) => {
    const settings = given.demo ? inThrowawayFolder(given, onStop) : given;
    const paths = dataPaths(settings.gateway);
    onStop(claimData(paths));
    // Given up last, once no route of this node is on air.
    let lease: Lease | undefined;
    onStop(() => lease?.release());
    const host = hostEngine({ logger });
    onStop(() =>
      host.then(
        ({ stop }) => stop(),
        () => {},
      ),
    );
    if (settings.gateway.databaseUrl) {
      const [{ joinWhenPossible }, { routes }] = await Promise.all([import("../cluster/join.ts"), host]);
      lease = await joinWhenPossible({ ...settings.gateway, logger }, routes, stopRequested);
    }
    const keeper = new Keeper({ ...settings, leaseHolder: lease?.holder }, logger);
    reload = () => logged(keeper.reload(), logger);
    onStop(() => keeper.stop());
    const starting = keeper.start(host);
    void stopRequested.then(() => keeper.stop());

    const { text, demoUrl } = await starting;
    await answerReloads(paths.database, reload).then(onStop, (err) =>
      logger.warn({ err }, "The reload command cannot reach this gateway, though SIGHUP can"),
    );
    if (demoUrl) onStop(await sendTestPattern(demoUrl, (await host).isOnAir, logger));
    console.log(text);
    return { failed: Promise.race([(await host).outdated, ...(lease ? [lease.displaced] : [])]) };
  });

  const failure = await Promise.race([stopRequested, gateway.failed]);
  await gateway.stop();
  // The media is down already, and a service manager starts the new code whole.
  if (failure) throw new Error(failure);
  console.log("Stopped.");
}

/** Resolves when the gateway is asked to stop. */
function followSignals(reload: () => unknown): Promise<void> {
  const hadTerminal = isatty(STDOUT);
  return new Promise((stop) => {
    // `on`, not `once`: npm repeats the terminal's Ctrl-C, and the repeat must not cut the stop short.
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop());
    // A terminal that is closed sends this too.
    process.on("SIGHUP", () => (hadTerminal && !isatty(STDOUT) ? stop() : reload()));
  });
}

async function logged(reloading: Promise<string>, logger: Logger): Promise<string> {
  try {
    const news = await reloading;
    logger.info({}, news);
    return news;
  } catch (error) {
    logger.error({ reason: messageOf(error) }, "Could not reload");
    throw error;
  }
}

/** The demo leaves nothing in a real gateway's database or metrics store. */
function inThrowawayFolder(settings: Settings, onStop: OnStop): Settings {
  const dataDir = mkdtempSync(join(tmpdir(), "patchbay-demo-"));
  onStop(() => rmSync(dataDir, { recursive: true, force: true }));
  const stores = {
    databasePath: undefined,
    databaseUrl: undefined,
    victoriaMetricsUrl: undefined,
    victoriaLogsUrl: undefined,
  };
  const gateway = { ...settings.gateway, dataDir, ...stores };
  return { ...settings, gateway };
}
