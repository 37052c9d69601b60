import { setTimeout as delay } from "node:timers/promises";
import type { Caller } from "@patchbay/http-guard";
import type { SrtToolkit } from "@patchbay/srt-toolkit";
import type { TokenStore } from "@patchbay/tokens";
import { SECOND } from "@patchbay/wording";
import type { People } from "../people/people.ts";
import { callerOf } from "../people/user.ts";
import { verifyTokenId } from "../token-access.ts";

const LOOK_AGAIN_MS = 2 * SECOND;
/** A viewer waits no longer for the database, and is then judged by the last answer. */
const PATIENCE_MS = SECOND;
const MOST_KEPT = 10_000;

type Control = SrtToolkit["control"];
/** What the routes of links need of control. */
export type LinkParts = Pick<Control, "playback" | "recordings"> & { links: Pick<Control["links"], "read"> };

interface Parts {
  toolkit: SrtToolkit;
  tokens: TokenStore;
  people: People;
}

interface Verdict {
  isAllowed: boolean;
  at: number;
  asking?: Promise<void>;
}

/** The same links, but one that names its maker works only while the maker may see its route. */
export function whileMakersMay({ toolkit: { control }, tokens, people }: Parts): LinkParts {
  const verdicts = new Map<string, Verdict>();

  async function callerWith(id: string): Promise<Caller | undefined> {
    const own = id.slice(id.indexOf(":") + 1);
    if (id.startsWith("token:")) return (await verifyTokenId(tokens)(own))?.caller;
    const user = own === people.first.user.name ? people.first.user : await people.find(own);
    return user && callerOf(user);
  }

  async function maySee(maker: string, routeId: string): Promise<boolean> {
    // A program that calls the tools itself has callers that only it knows.
    if (!/^(token|person):/.test(maker)) return true;
    const caller = await callerWith(maker);
    return caller?.tags ? (await control.views(caller, routeId)).length > 0 : caller !== undefined;
  }

  async function isAllowed(maker: string, routeId: string): Promise<boolean> {
    const key = `${maker} ${routeId}`;
    const verdict = verdicts.get(key) ?? { isAllowed: true, at: Number.NEGATIVE_INFINITY };
    if (verdicts.size >= MOST_KEPT) verdicts.clear();
    verdicts.set(key, verdict);
    if (performance.now() - verdict.at < LOOK_AGAIN_MS) return verdict.isAllowed;
    verdict.asking ??= maySee(maker, routeId)
      .catch(() => verdict.isAllowed)
      .then(
        (isAllowed) => void Object.assign(verdict, { isAllowed, at: performance.now(), asking: undefined }),
      );
    await Promise.race([verdict.asking, delay(PATIENCE_MS)]);
    return verdict.isAllowed;
  }

  async function read(token: string) {
    const grant = await control.links.read(token);
    const isOrphan =
      grant && grant.kind !== "play" && grant.maker && !(await isAllowed(grant.maker, grant.routeId));
    return isOrphan ? undefined : grant;
  }
  return { playback: control.playback, recordings: control.recordings, links: { read } };
}
