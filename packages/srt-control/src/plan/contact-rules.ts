// The ways in which one of a caller's own endpoints can touch a hidden one. No answer says anything of the latter.
import { isIP } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import type { Address } from "@patchbay/srt-engine";
import { linkType } from "../kinds/kinds.ts";
import type { Mistake } from "../model/control-error.ts";
import { UNSEEN } from "../model/sight.ts";
import { canonicalHost, isGroup } from "../network/hosts.ts";
import type { Placed } from "./plan.ts";
import { PORT_IN_USE } from "./ports.ts";
import { listenerOf, whyNotShared } from "./sharing.ts";

type Why = Omit<Mistake, "endpointId">;
/** Whether a host is this machine, or another node. */
export type IsOurs = (host: string) => boolean;

const isSameHost = (one: Address, other: Address) => canonicalHost(one.host) === canonicalHost(other.host);
const isName = (host: string) => !isIP(canonicalHost(host));
const taken = (port: number, more = ""): Why => ({
  field: "bind",
  message: PORT_IN_USE,
  hint: `port ${port} is used by ${UNSEEN}. Choose another${more}`,
});
const offLimits = (field: string, more = ""): Why => ({
  field,
  message: "is not yours to use",
  hint: `it may lead to ${UNSEEN}${more}`,
});

export function samePort(own: Placed, hidden: Placed): Why | false {
  const [mine, theirs] = [own.claim, hidden.claim];
  if (!mine || mine.port !== theirs?.port) return false;
  if (isGroup(mine.host) && isGroup(theirs.host)) return isSameHost(mine, theirs) && taken(mine.port);
  if (!listenerOf(own) || !listenerOf(hidden)) return taken(mine.port);
  if (!areApart(listenerOf(own)?.streamId, listenerOf(hidden)?.streamId))
    return taken(
      mine.port,
      ". SRT listeners can share a port if each has a streamid that is unlike the others",
    );
  return (
    whyNotShared(own, hidden) !== undefined &&
    taken(mine.port, ". Listeners that share a port need the same address, TOS, TTL and key length")
  );
}

const pairsOf = (id: string) => (id.startsWith("#!::") ? id.slice(4).split(",") : undefined);
const keyOf = (pair: string) => pair.split("=")[0];
/** Some callers send an id with the URL's escapes still in it. */
const spellingsOf = (id: string) => (id.includes("%") ? [id, percentDecode(id)] : [id]);

/** Whether no caller could be meant for both. A keyed id may come among other pairs, so two must differ in a value. */
function areApart(mine: string | undefined, theirs: string | undefined): boolean {
  function differ(one: string, another: string): boolean {
    const [own, other] = [pairsOf(one), pairsOf(another)];
    if (!own || !other) return one !== another;
    return own.some(
      (pair) =>
        !other.includes(pair) && other.some((rival) => keyOf(rival) === keyOf(pair) && !own.includes(rival)),
    );
  }
  if (!mine || !theirs) return false;
  return spellingsOf(mine).every((one) => spellingsOf(theirs).every((another) => differ(one, another)));
}

/** A socket that is bound to no group may still hear one on its port. */
const hears = (claim: Address, target: Address, isOurs: IsOurs) =>
  claim.port === target.port &&
  (isGroup(target.host) ? !isGroup(claim.host) || isSameHost(claim, target) : isOurs(target.host));

const BY_ADDRESS = ", since a name can stand for any machine. Give the host's IP address";

export function aimsAtHidden({ target }: Placed, { claim }: Placed, isOurs: IsOurs): Why | false {
  if (!target || claim?.port !== target.port) return false;
  // The address may be a floating one that no node has at the moment.
  if (isSameHost(claim, target) || hears(claim, target, isOurs)) return offLimits("peerPort");
  return isName(target.host) && offLimits("peerHost", BY_ADDRESS);
}

export function isAimedAt({ claim }: Placed, { target }: Placed, isOurs: IsOurs): Why | false {
  return Boolean(claim && target && hears(claim, target, isOurs)) && taken(claim?.port ?? 0);
}

/** Two callers of one server are apart if their stream ids are. Datagrams that go to one receiver mix. */
export function sameFarEnd(own: Placed, hidden: Placed, isOurs: IsOurs): Why | false {
  const [mine, theirs] = [own.target, hidden.target];
  if (!mine || mine.port !== theirs?.port) return false;
  const isSame = isSameHost(mine, theirs) || (isOurs(mine.host) && isOurs(theirs.host));
  const [a, b] = [own.spec, hidden.spec];
  const isCalling = a.protocol === "srt" && b.protocol === "srt";
  if (isCalling && areApart(a.streamId, b.streamId)) return false;
  if (isSame) return offLimits("peerPort");
  return !linkType(own.endpoint.link.type).connects && isName(mine.host) && offLimits("peerHost", BY_ADDRESS);
}

/** A key is a secret, so two that are equal are one stream unless their servers are plainly two. */
export function sameStream(own: Placed, hidden: Placed, isOurs: IsOurs): Why | false {
  const [mine, theirs] = [own.target, hidden.target];
  const isApart = mine
    ? !isName(mine.host) && (theirs ? !isSameHost(mine, theirs) && !isOurs(mine.host) : !isOurs(mine.host))
    : theirs && !isOurs(theirs.host);
  return !isApart && offLimits(mine ? "location" : "path");
}
