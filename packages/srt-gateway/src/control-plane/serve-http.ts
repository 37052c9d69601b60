import { getRequestListener } from "@hono/node-server";
import type { SrtToolkit } from "@patchbay/srt-toolkit";
import { createSecret } from "@patchbay/tokens";
import type { OnStop } from "../closers.ts";
import type { Member } from "../cluster/node.ts";
import type { Condition } from "../conditions/condition.ts";
import type { GatewayOptions } from "../gateway-options.ts";
import { createApp } from "../http/app.ts";
import type { Listener } from "../http/listen.ts";
import { createGatewayMcp } from "../http/mcp.ts";
import { DEFAULT_HOST } from "../http/urls.ts";
import type { Door } from "../login/door.ts";
import { createLogins } from "../login/logins.ts";
import { startMetrics } from "../metrics/metrics.ts";
import { createPeople } from "../people/people.ts";
import type { Refusals } from "../people/refusals.ts";
import type { PublicUrl } from "../sign-in/public-url.ts";
import { dataPaths } from "../storage/data-folder.ts";
import { secretInFile } from "../storage/shared-secret.ts";
import type { Storage } from "../storage/storage.ts";

interface Parts {
  storage: Storage;
  toolkit: SrtToolkit;
  refusals: Refusals;
  door: Door;
  conditions(): Condition[];
  listener: Listener;
  /** In a cluster. */
  member: Member | undefined;
  /** With `signIn`. */
  publicUrl: PublicUrl | undefined;
}

/** Answers on a port that has been taken: MCP, metrics, REST, the console and sign-in. */
export async function serveHttp(options: GatewayOptions, parts: Parts, onStop: OnStop) {
  const { logger, host = DEFAULT_HOST, allowedHosts = [], username = "admin" } = options;
  const { storage, toolkit, refusals, door, conditions, listener, member, publicUrl } = parts;
  const { db, tokens, users } = storage;
  const metrics = startMetrics(member?.forMetrics ?? toolkit);
  onStop(metrics.stop);
  const mcp = createGatewayMcp(toolkit, logger, member?.questions);
  // Requests end first, before the parts that they use.
  onStop(() => Promise.all([listener.close(), mcp.close()]));

  // Generated last, so that the start which may show it is one that succeeds.
  const password = options.password
    ? { secret: options.password, isNew: false }
    : await secretInFile(db, dataPaths(options).password, createSecret);
  const people = createPeople(users, { user: username, password: password.secret });
  const logins = createLogins(db, people);
  await logins.endOutdated().catch((err) => logger.warn({ err }, "Could not check for outdated logins"));
  const signInParts = { storage, toolkit, mcp, people, door, logger };
  const signIn =
    publicUrl && (await import("../sign-in/sign-in.ts")).startSignIn({ ...signInParts, publicUrl });
  onStop(() => signIn?.stop());
  const app = createApp({
    db,
    host,
    allowedHosts,
    people,
    users,
    logins,
    door,
    refusals,
    tokens,
    toolkit,
    mcp,
    metrics,
    conditions,
    logger,
    questions: member?.questions,
    signIn: signIn?.routes,
  });
  listener.serve(getRequestListener(member?.inFrontOf(app.fetch) ?? app.fetch), (err) =>
    logger.error({ err }, "Could not accept a connection"),
  );
  return { username, newPassword: password.isNew ? password.secret : undefined };
}
