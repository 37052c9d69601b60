import { ChildGoneError } from "../calls.ts";
import type { Engine, EngineOptions } from "../engine.ts";
import type { Reply, Request } from "../protocol.ts";
import { Supervisor } from "../supervisor/supervisor.ts";
import type { Channel } from "./channel.ts";
import { Outbox } from "./outbox.ts";

export interface EngineHost {
  /**
   * Serves the process that calls `attachEngine` at the channel's other end. Returns the function to call when
   * that one has gone, which must come before the next. Its routes go on; its taps, probes and injections end.
   */
  serve(channel: Channel): () => void;
  /** For when no process is served, or it hangs: one that is hears of these changes only as events. */
  routes: Pick<Engine, "pid" | "isUp" | "specs" | "setRoute" | "removeRoute">;
  /** Whether a source is on air on any route. */
  isOnAir(): boolean;
  /** Resolves, with the reason, if the engine has died and an upgrade keeps this process from starting another. */
  outdated: Promise<string>;
  stop(): Promise<void>;
}

/** Starts an engine whose routes outlast the process that controls them. Rejects when libsrt is missing. */
export async function hostEngine({ logger }: EngineOptions): Promise<EngineHost> {
  const supervisor = await Supervisor.start(logger);
  /** A new client is welcomed only once all that the last one began has ended. */
  let vacant: Promise<unknown> = Promise.resolve();

  async function answer({ id, command, args }: Request): Promise<Reply> {
    try {
      return {
        type: "reply",
        id,
        value: await Reflect.apply(supervisor.call, undefined, [command, ...args]),
      };
    } catch (error) {
      return { type: "reply", id, error: (error as Error).message, isGone: error instanceof ChildGoneError };
    }
  }

  function serve(channel: Channel): () => void {
    const underWay = new Set<Promise<void>>();
    let hasGone = false;
    const welcomed = vacant.then(() => {
      if (hasGone) return;
      const outbox = new Outbox(channel, supervisor.log);
      supervisor.onNews = (news) => outbox.add(news);
      channel.listen((request) => {
        if (hasGone) return;
        const answering = answer(request as Request).then((reply) => {
          underWay.delete(answering);
          if (!hasGone) outbox.add(reply);
        });
        underWay.add(answering);
      });
      channel.send(supervisor.welcome());
    });

    return () => {
      hasGone = true;
      supervisor.onNews = undefined;
      vacant = Promise.allSettled([welcomed, ...underWay, supervisor.call("closeBorrowed")]).then(() => {});
    };
  }

  const outdated = new Promise<string>((resolve) => {
    supervisor.onOutdated = resolve;
  });
  const routes: EngineHost["routes"] = {
    get pid() {
      return supervisor.pid;
    },
    get isUp() {
      return supervisor.isUp;
    },
    specs: () => supervisor.specs(),
    setRoute: (spec) => supervisor.call("setRoute", spec),
    removeRoute: (routeId) => supervisor.call("removeRoute", routeId),
  };
  const isOnAir = () => supervisor.isOnAir();
  return { serve, routes, isOnAir, outdated, stop: () => supervisor.stop() };
}
