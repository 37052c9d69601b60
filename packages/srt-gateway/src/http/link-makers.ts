import { setTimeout as delay } from "node:timers/promises";
import type { Caller } from "@patchbay/http-guard";
import type { SrtToolkit } from "@patchbay/srt-toolkit";
import type { TokenStore } from "@patchbay/tokens";
import { HOUR, SECOND } from "@patchbay/wording";
import type { People } from "../people/people.ts";
import { callerOf } from "../people/user.ts";
import { verifyTokenId } from "../token-access.ts";

const LOOK_AGAIN_MS = 2 * SECOND;
/** A viewer waits no longer for the database, and is then judged by the last answer. */
const PATIENCE_MS = SECOND;
const MOST_KEPT = 10_000;
/** Of a preview or a download link, whose expiry so tells when it was made. */
const LINK_LIFE_MS = HOUR;
const NEVER = Number.POSITIVE_INFINITY;

type Control = SrtToolkit["control"];
/** What the routes of links need of control. */
export type LinkParts = Pick<Control, "playback" | "recordings"> & { links: Pick<Control["links"], "read"> };

interface Parts {
  toolkit: SrtToolkit;
  tokens: TokenStore;
  people: People;
}

interface Verdict {
  /** Links that were made before this time are refused. */
  since: number;
  at: number;
  asking?: Promise<void>;
}

/** The same links, but one that names its maker works only while the maker may see its route, and is unchanged. */
export function whileMakersMay({ toolkit: { control }, tokens, people }: Parts): LinkParts {
  const verdicts = new Map<string, Verdict>();

  async function callerWith(id: string): Promise<(Caller & { changedAt?: string | null }) | undefined> {
    const own = id.slice(id.indexOf(":") + 1);
    if (id.startsWith("token:")) return (await verifyTokenId(tokens)(own))?.caller;
    const user = own === people.first.user.name ? people.first.user : await people.find(own);
    return user && { ...callerOf(user), changedAt: user.updated_at };
  }

  async function allowedSince(maker: string, routeId: string): Promise<number> {
    // A program that calls the tools itself has callers that only it knows.
    if (!/^(token|person):/.test(maker)) return 0;
    const caller = await callerWith(maker);
    if (!caller || (caller.tags && (await control.views(caller, routeId)).length === 0)) return NEVER;
    // The change may have been a new password, after a theft of the old one.
    return caller.changedAt ? Date.parse(caller.changedAt) : 0;
  }

  async function lastVerdict(maker: string, routeId: string): Promise<number> {
    const key = `${maker} ${routeId}`;
    const verdict = verdicts.get(key) ?? { since: 0, at: Number.NEGATIVE_INFINITY };
    if (verdicts.size >= MOST_KEPT) verdicts.clear();
    verdicts.set(key, verdict);
    if (performance.now() - verdict.at < LOOK_AGAIN_MS) return verdict.since;
    verdict.asking ??= allowedSince(maker, routeId)
      .catch(() => verdict.since)
      .then((since) => void Object.assign(verdict, { since, at: performance.now(), asking: undefined }));
    await Promise.race([verdict.asking, delay(PATIENCE_MS)]);
    return verdict.since;
  }

  async function read(token: string) {
    const grant = await control.links.read(token);
    if (!grant || grant.kind === "play" || !grant.maker) return grant;
    return grant.expiresAt - LINK_LIFE_MS < (await lastVerdict(grant.maker, grant.routeId))
      ? undefined
      : grant;
  }
  return { playback: control.playback, recordings: control.recordings, links: { read } };
}
