// Loaded only with DATABASE_URL, by the control plane.
import { type ClusterOptions, joinCluster } from "@patchbay/srt-cluster";
import type { Engine } from "@patchbay/srt-engine";
import type { SrtToolkit } from "@patchbay/srt-toolkit";
import { createSecret } from "@patchbay/tokens";
import type { Caller } from "@patchbay/tool-registry";
import type { Condition } from "../conditions/condition.ts";
import type { GatewayOptions } from "../gateway-options.ts";
import { DEFAULT_HOST } from "../http/urls.ts";
import { schemaAge } from "../storage/schema.ts";
import type { Storage } from "../storage/storage.ts";
import { VERSION } from "../version.ts";
import { saveLastKnown } from "./last-known-file.ts";
import { nameOfNode } from "./node-lease.ts";
import { nodeUrl } from "./node-url.ts";
import { inOneVoice } from "./one-voice.ts";

interface Parts {
  storage: Storage;
  engine: Engine;
  holder: string;
  network: ClusterOptions<unknown>["network"];
  port: number;
  conditions(): Condition[];
}

type Fetch<Env> = (request: Request, env: Env) => Response | Promise<Response>;

/** Makes a control plane one of a cluster. */
export async function joinAsNode(options: GatewayOptions, { storage, port, conditions, ...parts }: Parts) {
  const { host = DEFAULT_HOST, logger } = options;
  const [name, url] = [nameOfNode(options), nodeUrl(options.nodeUrl, host, port)];
  const key = await storage.secret("cluster", createSecret);
  const cluster = await joinCluster({
    ...parts,
    db: storage.db,
    name,
    url,
    key,
    version: VERSION,
    logger,
    conditions,
    isSchemaNewer: async () => (await schemaAge(storage.db)) === "newer",
    remember: (known) => saveLastKnown(options, known),
  });

  return {
    name,
    url,
    forToolkit: { ...cluster.forToolkit, conditions: () => [...conditions(), ...cluster.conditions()] },
    start(toolkit: SrtToolkit, alerts: { send(message: object): void } | undefined) {
      const member = cluster.start(toolkit, ({ type, text, data }) =>
        alerts?.send({ type, timestamp: new Date().toISOString(), text, data }),
      );
      return {
        stop: member.stop,
        questions: member.questions,
        isForwarded: (caller?: Caller) => member.isForwarded(caller),
        /** Prometheus scrapes each node, which must not call another's route stopped. */
        forMetrics: {
          ...toolkit,
          catalog: async () => (await toolkit.catalog()).filter(({ id }) => member.has(id)),
        },
        announcing: (announce: (conditions: Condition[]) => void) =>
          inOneVoice(announce, name, member.speaksForAll),
        inFrontOf:
          <Env>(fetch: Fetch<Env>): Fetch<Env> =>
          (request, env) =>
            member.front(request, async (passed) => fetch(passed, env)),
      };
    },
  };
}

export type Member = ReturnType<Awaited<ReturnType<typeof joinAsNode>>["start"]>;
