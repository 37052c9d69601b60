import { createHash } from "node:crypto";
import type { Resource } from "@patchbay/hls";
import { describeHindrance, PLAYLIST, type PlaybackStatus } from "@patchbay/hls/status";
import type { Engine } from "@patchbay/srt-engine";
import { HOUR } from "@patchbay/wording";
import { formatFindings } from "../kinds/hls/findings.ts";
import { linkLifeMs } from "../kinds/hls/hls.ts";
import type { GrantOf } from "../links/grant.ts";
import type { Links, Signer } from "../links/links.ts";
import type { Endpoint } from "../model/route.ts";
import { liveEndpoint } from "../model/view.ts";
import type { Plan } from "../plan/plan.ts";
import { Previews } from "./previews.ts";
import { SegmentCache } from "./segment-cache.ts";

const PREVIEW_LINK_MS = HOUR;
const NO_SIGNAL = "There is no signal. Playback begins by itself when there is one.";

/** What a valid link leads to now. */
export interface Channel {
  /** What to tell a viewer who sees nothing. */
  notice: string | null;
  /** Changes with a restart, or with the kinds of track, neither of which a player can follow. Null until known. */
  edition: string | null;
  /** The playlist or a segment. */
  get(name: string): Promise<Resource | undefined>;
}

/** A new link to an HLS destination. Undefined for any other endpoint. */
export function playbackLink({ id, routeId, link, linkGeneration: generation = 0 }: Endpoint, sign: Signer) {
  if (link.type !== "hls") return undefined;
  const expiresAt = Math.round(Date.now() + linkLifeMs(link));
  const { url } = sign({ kind: "play", routeId, destinationId: id, generation, expiresAt }, PLAYLIST);
  return { url, expiresAt };
}

function noticeOf(status: PlaybackStatus | undefined, isOnAir: boolean): string | null {
  if (status?.hindrance) return describeHindrance(status.hindrance);
  if (!status || !isOnAir) return NO_SIGNAL;
  return formatFindings(status).find(({ severity }) => severity !== "info")?.summary ?? null;
}

/** A digest, since `packager` may be a secret. */
function editionOf(status: PlaybackStatus | undefined, packager: string | undefined): string | null {
  if (!status?.video && !status?.audio) return null;
  const facts = [packager, status.video, status.audio !== null].join();
  return createHash("sha256").update(facts).digest("base64url").slice(0, 12);
}

/** Serves the holders of playback and preview links, for the routes that this machine runs. It asks no database. */
export function startPlayback({ engine, links, plan }: { engine: Engine; links: Links; plan(): Plan }) {
  const [previews, cache] = [new Previews(engine), new SegmentCache()];

  async function preview(routeId: string): Promise<Channel> {
    const packager = engine.snapshot(routeId) && (await previews.watch(routeId));
    const notice = noticeOf(packager?.status, packager?.isFed === true);
    return {
      notice,
      edition: editionOf(packager?.status, packager?.id),
      get: async (name) => packager?.get(name),
    };
  }

  return {
    /** Undefined once the link has been revoked, or while its destination is disabled. */
    async open(grant: GrantOf<"play" | "preview">): Promise<Channel | undefined> {
      if (grant.kind === "preview") return preview(grant.routeId);
      const { link, enabled, linkGeneration = 0 } = plan().placed.get(grant.destinationId)?.endpoint ?? {};
      if (link?.type !== "hls" || !enabled || linkGeneration !== grant.generation) return undefined;
      const { playback, state } = liveEndpoint(engine.snapshot(grant.routeId), grant.destinationId) ?? {};
      return {
        notice: noticeOf(playback, state === "flowing"),
        edition: editionOf(playback, playback?.origin),
        get: async (name) => playback && cache.get(playback.origin, name),
      };
    },
    /** The path of a link to what a route sends. Nothing is packaged until it is used. */
    async previewPath(routeId: string, maker?: string): Promise<string> {
      const sign = await links.signer();
      return sign({ kind: "preview", routeId, maker, expiresAt: Date.now() + PREVIEW_LINK_MS }, PLAYLIST)
        .path;
    },
    stop: () => previews.stop(),
  };
}
