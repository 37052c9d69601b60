// The control plane as a child of `serve`.
import type { SendHandle } from "node:child_process";
import { attachEngine, type Channel, endWithParent } from "@patchbay/srt-engine";
import { answerApplies } from "../apply/socket.ts";
import { startParts } from "../closers.ts";
import { RESTART_NEEDED } from "../conditions/condition.ts";
import { createDemo } from "../demo/demo.ts";
import { messageOf } from "../errors.ts";
import type { GatewayOptions } from "../gateway-options.ts";
import { type Listener, listen } from "../http/listen.ts";
import { openProcessLog } from "../process-log.ts";
import { installedCode } from "../supervisor/installed-code.ts";
import type { FromControlPlane, Settings, Start, Stop, ToControlPlane } from "../supervisor/messages.ts";
import { type ControlPlane, startControlPlane } from "./start.ts";
import { demoText, nextStepsText, runningText } from "./start-up-text.ts";

const ALIVE_MS = 1000;
/** When every process is signalled at once, the supervisor's word on how to stop follows within this. */
const SIGNAL_GRACE_MS = 500;

const send = (message: FromControlPlane, handle?: SendHandle) =>
  new Promise((sent) => process.send?.(message, handle, {}, sent));
const code = installedCode();
let onEngineMessage: ((message: unknown) => void) | undefined;
let running: Promise<{ stop(): Promise<void> }> | undefined;
let listener: Listener | undefined;
let stopping: { handOver: boolean } | undefined;

const channel: Channel = {
  send: (message) => void send({ type: "engine", message }),
  listen(hear) {
    onEngineMessage = hear;
  },
};

function start({ settings, adopt, predecessor, supervisor }: Start, port: SendHandle) {
  const logger = openProcessLog(settings.logLevel);
  const options = { ...settings.gateway, logger };
  return startParts(logger, async (onStop) => {
    const engine = await attachEngine(channel, { logger });
    // One that fails to start hands over too, since the routes that it adopted go on.
    const handsOver = () => stopping?.handOver ?? adopt;
    const standing = supervisor.resident === code.resident ? [] : [RESTART_NEEDED];
    const takePort: typeof listen = async (host, number) => {
      listener = await listen(host, number, port);
      return listener;
    };
    const plane = await startControlPlane(
      options,
      { engine, adopt, predecessor, handsOver, takePort, standing, leaseHolder: settings.leaseHolder },
      onStop,
    );
    // A cluster's node takes these calls as it takes another node's.
    if (!options.databaseUrl)
      await answerApplies(plane.paths.database, plane.toolkit.registry).then(onStop, (err) =>
        logger.warn({ err }, "The apply command cannot reach this gateway"),
      );
    await send({ type: "started", port: plane.port, ...(!adopt && (await greet(plane, options, settings))) });
    return plane;
  });
}

async function greet(plane: ControlPlane, options: GatewayOptions, { demo, isInstalled }: Settings) {
  const created = demo ? await createDemo(plane, options) : undefined;
  const next = created ? demoText(plane, created, isInstalled) : await nextStepsText(plane, isInstalled);
  return { text: `${runningText(plane, options)}\n\n${next}`, demoUrl: created?.sendUrl };
}

async function stop(how: Omit<Stop, "type">): Promise<void> {
  const givesPort = !stopping && how.keepsPort;
  stopping ??= how;
  if (givesPort && listener) await send({ type: "port" }, listener.handle);
  await (await running)?.stop();
  process.exit(0);
}

async function fail(error: unknown): Promise<never> {
  await send({ type: "failed", reason: messageOf(error) });
  process.exit(1);
}

endWithParent();
process.on("disconnect", () => process.exit(1));
process.on("SIGHUP", () => {});
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => setTimeout(stop, SIGNAL_GRACE_MS, { handOver: true }));
}
process.on("message", (message: ToControlPlane, port: SendHandle) => {
  if (message.type === "engine") onEngineMessage?.(message.message);
  else if (message.type === "stop") void stop(message);
  else if (message.type === "start") running = start(message, port).catch(fail);
});
setInterval(send, ALIVE_MS, { type: "alive" });
await send({ type: "loaded", code });
