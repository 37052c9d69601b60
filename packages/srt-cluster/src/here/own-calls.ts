import { type Control, freePorts } from "@patchbay/srt-control";
import type { SrtToolkit } from "@patchbay/srt-toolkit";
import { agreeingTo } from "@patchbay/srt-toolkit/tools";
import type { Caller } from "@patchbay/tool-registry";
import type { Calls, Sighting } from "../peers/calls.ts";
import type { OwnRoutes } from "./own-routes.ts";
import type { WarmRoutes } from "./warm-routes.ts";

const forwarded = new WeakSet<Caller>();

/** A call that another node has passed on is answered here, wherever its route is by now. */
export const isForwarded = (caller: Caller | undefined): boolean =>
  caller !== undefined && forwarded.has(caller);

interface Parts {
  toolkit: SrtToolkit;
  control: Control;
  own: OwnRoutes;
  warm: WarmRoutes;
  isEngineAlive(): boolean;
  hasDatabase(): boolean;
  isOutdated(): boolean;
  lately(): string[];
}

/** This node's answers to the others. Only `invoke` needs the database. */
export function ownCalls({
  toolkit,
  control,
  own,
  warm,
  isEngineAlive,
  hasDatabase,
  isOutdated,
  lately,
}: Parts): Calls {
  return {
    hello: async () => ({
      isEngineAlive: isEngineAlive(),
      hasDatabase: hasDatabase(),
      revision: own.config.revision,
      lately: lately(),
    }),

    async look({ routeIds, judge, actor }) {
      const sight = (id: string): Sighting => {
        const [route, live] = [own.config.routes.get(id), warm.engine.snapshot(id)];
        if (!route || !judge) return { live };
        // What is stored is the asking node's to say: it has just read it.
        const { name: _, tags: __, protected: ___, ...summary } = control.summary({ route, live, actor });
        return { live, summary };
      };
      return Object.fromEntries(routeIds.map((id) => [id, sight(id)]));
    },

    follow: ({ share, ...edit }) => own.follow(share, edit),

    async tryPorts({ spec }) {
      const { failures, release } = await control.reconciler.reserve(spec);
      await release();
      return failures;
    },

    freePorts: ({ ports }) => freePorts(ports),

    async warm({ specs, awaited }) {
      // A move that another node has made meanwhile may have brought one here already.
      const opening = specs
        .filter(({ id }) => !own.config.routes.has(id))
        .map(async (spec) =>
          (await warm.open(spec, awaited.includes(spec.id))).map((failure) => ({
            routeId: spec.id,
            ...failure,
          })),
        );
      return (await Promise.all(opening)).flat();
    },

    async cool({ routeIds }) {
      await Promise.all(routeIds.map((id) => warm.close(id)));
      return null;
    },

    async invoke({ tool, args, caller, agreed, isFirst }, signal) {
      if (!caller || !hasDatabase() || isOutdated()) return null;
      if (!isFirst) forwarded.add(caller);
      return toolkit.registry.invoke(tool, args, { caller, signal, ...agreeingTo(agreed) });
    },

    recordings: control.recordings.listHere,
    machine: () => toolkit.history.machine(),
  };
}
