import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import type { Call } from "../calls.ts";
import type { EngineLogger } from "../engine.ts";
import { EventLog } from "../event-log.ts";
import { HeldSpecs } from "../held-specs.ts";
import { checkLibsrt } from "../native/load-libsrt.ts";
import { type News, PROTOCOL_VERSION, type Welcome } from "../protocol.ts";
import type { RouteSpec, SlateClip } from "../spec.ts";
import { Child } from "./child.ts";
import { CrashBlame } from "./crash-blame.ts";
import { RouteStates } from "./route-states.ts";

/** Between two starts, so that a process that cannot stay up does not take a whole core. */
const MIN_START_INTERVAL_MS = 500;

/** Keeps one engine process running, with its routes, whether or not a client is there. */
export class Supervisor {
  readonly log = new EventLog(randomUUID());
  onNews: ((news: News) => void) | undefined;
  /** Hears that no process can start any more, because an upgrade has changed the protocol. */
  onOutdated: ((message: string) => void) | undefined;
  readonly #logger: EngineLogger;
  readonly #specs = new HeldSpecs();
  /** By route, the clip that its snapshot names. The next process needs it whether or not a client is there. */
  readonly #slates = new Map<string, SlateClip>();
  readonly #states = new RouteStates(this.log, (update) => this.onNews?.(update));
  readonly #blame = new CrashBlame();
  #child = this.#spawn();
  /** Resolves once `#child` has been replaced, or the engine has stopped. */
  #replaced: Promise<void> = Promise.resolve();
  #isStopped = false;

  /** Rejects when libsrt is missing. */
  static async start(logger: EngineLogger): Promise<Supervisor> {
    const libsrt = checkLibsrt();
    if (!libsrt.ok) throw new Error(libsrt.message);
    const supervisor = new Supervisor(logger);
    const child = supervisor.#child;
    if (!(await child.ready)) throw new Error(await child.ended);
    supervisor.#replaced = supervisor.#replace(child);
    return supervisor;
  }

  private constructor(logger: EngineLogger) {
    this.#logger = logger;
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get isUp(): boolean {
    return this.#child.isUp;
  }

  specs(): RouteSpec[] {
    return this.#specs.all();
  }

  isOnAir(): boolean {
    return [...this.#states.snapshots.values()].some(({ status }) => status === "processing");
  }

  welcome(): Welcome {
    return {
      type: "welcome",
      protocol: PROTOCOL_VERSION,
      pid: this.#child.pid,
      isUp: this.#child.isUp,
      specs: this.#specs.all(),
      snapshots: new Map(this.#states.snapshots),
      run: this.log.run,
      events: this.log.since(undefined).events,
    };
  }

  /** Passes a command on, and notes what the next process must be given. */
  readonly call: Call = (command, ...args) => {
    const send = () => this.#child.calls.call(command, ...args);
    const routeId = args[0] as string;
    if (command === "removeRoute") {
      this.#specs.delete(routeId);
      this.#slates.delete(routeId);
    }
    if (command === "setSlate") {
      return send().then((result) => {
        if (this.#states.snapshots.get(routeId)?.slate) this.#slates.set(routeId, args[1] as SlateClip);
        return result;
      });
    }
    if (command !== "setRoute") return send();
    const spec = args[0] as RouteSpec;
    return this.#specs.set(spec, () => this.#blame.tryChange(spec, this.#child, send));
  };

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#child.stop();
    await this.#replaced;
  }

  #spawn(): Child {
    return new Child((notice) =>
      notice.type === "report" ? this.#states.apply(notice) : this.onNews?.(notice),
    );
  }

  async #replace(child: Child): Promise<void> {
    const earliestStart = performance.now() + MIN_START_INTERVAL_MS;
    const message = await child.ended;
    this.#announce();
    if (this.#isStopped) return;
    if (child.isOtherVersion) this.onOutdated?.(message);
    this.#logger.error({ reason: message }, "restarting the media engine");
    const line = { routeId: null, endpointId: null, level: "ERROR", category: "engine", message } as const;
    this.#states.apply({
      removed: [],
      routes: [],
      events: [{ type: "log", at: Date.now(), ...line, droppedCount: 0 }],
    });
    this.#states.markRestarting(message.split("\n", 1).join());

    await delay(Math.max(earliestStart - performance.now(), 0));
    if (this.#isStopped) return;
    this.#child = this.#spawn();
    this.#replaced = this.#replace(this.#child);
    const specs = this.#specs.all();
    const culprit = this.#blame.culprit(
      child.lastMark,
      specs.map(({ id }) => id),
    );
    for (const spec of specs) {
      const { activeSourceId, setAside } = this.#states.snapshots.get(spec.id) ?? {};
      const command = spec.id === culprit || setAside?.reason === "crashes" ? "setRouteAside" : "setRoute";
      const spliced = this.#states.spliced.get(spec.id);
      // If this process dies too, the next one is given the route again.
      this.#child.calls
        .call(command, { ...spec, activeSourceId: activeSourceId ?? spec.activeSourceId, spliced })
        .catch(() => {});
      const slate = this.#slates.get(spec.id);
      if (slate) this.#child.calls.call("setSlate", spec.id, slate).catch(() => {});
    }
    // A client that went away in the middle of a call leaves the snapshot of a route that nobody holds.
    const held = new Set(specs.map(({ id }) => id));
    const removed = [...this.#states.snapshots.keys()].filter((id) => !held.has(id));
    this.#states.apply({ removed, routes: [], events: [] });
    this.#announce();
    void this.#child.ready.then((isUp) => isUp && this.#announce());
  }

  #announce(): void {
    this.onNews?.({ type: "child", pid: this.#child.pid, isUp: this.#child.isUp });
  }
}
