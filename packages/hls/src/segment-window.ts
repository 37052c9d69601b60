import { PLAYLIST } from "./status.ts";

/** A player stays three segments behind, and needs the rest when it has been held up. */
const KEPT = { ms: 30_000, segments: 7, bytes: 128_000_000 };
/** A player that has just read the playlist may still ask for these. */
const UNLISTED_SEGMENTS = 2;
const MIN_LISTED_SEGMENTS = 3;

export interface Segment {
  bytes: Buffer;
  durationMs: number;
  startedAt: number;
  isBreak: boolean;
}

export interface Resource {
  type: string;
  body: Buffer;
}

/** The latest segments of a live stream, in bounded memory, and their playlist (RFC 8216). */
export class SegmentWindow {
  readonly #segments: (Segment & { number: number; breaks: number })[] = [];
  /** From the clock, so that the numbers still rise for a player after a restart. */
  #next = Math.floor(Date.now() / 1000);
  #breaks = 0;
  #hasSlid = false;

  get count(): number {
    return this.#segments.length;
  }

  add(segment: Segment): void {
    const segments = this.#segments;
    if (segment.isBreak && segments.length > 0) this.#breaks++;
    segments.push({ ...segment, number: this.#next++, breaks: this.#breaks });
    const total = (of: (one: Segment) => number) => segments.reduce((sum, one) => sum + of(one), 0);
    while (
      total(({ bytes }) => bytes.length) > KEPT.bytes ||
      (segments.length > KEPT.segments && total(({ durationMs }) => durationMs) > KEPT.ms)
    ) {
      segments.shift();
      this.#hasSlid = true;
    }
  }

  /** The playlist, or a segment by the name that it has there. */
  get(name: string): Resource | undefined {
    if (name === PLAYLIST) return this.#playlist();
    const segment = this.#segments.find(({ number }) => name === `${number}.ts`);
    return segment && { type: "video/mp2t", body: segment.bytes };
  }

  #playlist(): Resource | undefined {
    const unlisted = Math.min(UNLISTED_SEGMENTS, this.count - MIN_LISTED_SEGMENTS);
    const listed = this.#segments.slice(this.#hasSlid ? Math.max(unlisted, 0) : 0);
    const [first] = listed;
    if (!first) return undefined;
    const lines = [
      "#EXTM3U",
      "#EXT-X-VERSION:3",
      `#EXT-X-TARGETDURATION:${Math.max(1, ...listed.map(({ durationMs }) => Math.round(durationMs / 1000)))}`,
      `#EXT-X-MEDIA-SEQUENCE:${first.number}`,
      `#EXT-X-DISCONTINUITY-SEQUENCE:${first.breaks}`,
      ...listed.flatMap((segment) => [
        ...(segment.isBreak && segment !== first ? ["#EXT-X-DISCONTINUITY"] : []),
        `#EXT-X-PROGRAM-DATE-TIME:${new Date(segment.startedAt).toISOString()}`,
        `#EXTINF:${(segment.durationMs / 1000).toFixed(3)},`,
        `${segment.number}.ts`,
      ]),
    ];
    return { type: "application/vnd.apple.mpegurl", body: Buffer.from(`${lines.join("\n")}\n`) };
  }
}
