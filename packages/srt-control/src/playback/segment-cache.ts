import type { Resource } from "@patchbay/hls";
import { PLAYLIST } from "@patchbay/hls/status";

/** Viewers at the live edge all ask for a segment within a few seconds. */
const KEPT_MS = { playlist: 250, segment: 8000 };
/** Longer than a packager waits for its first segments. */
const TIMEOUT_MS = 12_000;

/** Fetches each piece from the packager once, however many viewers ask for it. */
export class SegmentCache {
  readonly #recent = new Map<string, Promise<Resource | undefined>>();

  get(origin: string, name: string): Promise<Resource | undefined> {
    const url = origin + name;
    const recent = this.#recent.get(url);
    if (recent) return recent;
    const fetching = fetchResource(url).catch(() => undefined);
    this.#recent.set(url, fetching);
    void fetching.then((resource) => {
      const keptMs = resource && name !== PLAYLIST ? KEPT_MS.segment : KEPT_MS.playlist;
      setTimeout(() => this.#recent.delete(url), keptMs).unref();
    });
    return fetching;
  }
}

async function fetchResource(url: string): Promise<Resource | undefined> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const body = Buffer.from(await response.arrayBuffer());
  return response.ok ? { type: String(response.headers.get("content-type")), body } : undefined;
}
