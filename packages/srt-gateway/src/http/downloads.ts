import { Readable } from "node:stream";
import { Hono } from "hono";
import type { LinkParts } from "./link-makers.ts";

/** The one range that a header asks for. Any other header is ignored, as RFC 9110 allows. */
function rangeOf(header: string | undefined, bytes: number) {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/i.exec(header?.trim() ?? "") ?? [];
  if ((!first && !last) || (first && last && Number(last) < Number(first))) return undefined;
  const start = first ? Number(first) : Math.max(bytes - Number(last), 0);
  const end = first && last ? Math.min(Number(last), bytes - 1) : bytes - 1;
  return start <= end ? { start, end } : "unsatisfiable";
}

/** What a download link leads to, under `/recordings`. The token names the file; the last part only names the copy. */
export function downloadRoutes({ links, recordings }: LinkParts) {
  return new Hono().get("/:token/:name", async (c) => {
    c.header("Cache-Control", "no-store");
    const grant = await links.read(c.req.param("token"));
    if (grant?.kind !== "download")
      return c.json(
        { error: "This link has expired, was revoked, or is not whole. list_recordings gives a new one." },
        403,
      );
    const file = await recordings.open(grant);
    if (!file) return c.json({ error: "This recording has been deleted." }, 404);

    // A file only ever grows, so any part of it stays valid, and a download can always be resumed.
    const range = rangeOf(c.req.header("range"), file.bytes);
    if (range === "unsatisfiable") {
      await file.close();
      return c.body(null, 416, { "Content-Range": `bytes */${file.bytes}` });
    }
    const { start, end } = range ?? { start: 0, end: file.bytes - 1 };
    const headers = {
      "Content-Type": "video/mp2t",
      "Content-Length": String(end + 1 - start),
      "Content-Disposition": "attachment",
      "Accept-Ranges": "bytes",
      "X-Content-Type-Options": "nosniff",
      ETag: `"${grant.name}"`,
      ...(range && { "Content-Range": `bytes ${start}-${end}/${file.bytes}` }),
    };
    const status = range ? 206 : 200;
    if (c.req.method === "HEAD" || c.req.raw.signal.aborted) {
      await file.close();
      return c.body(null, status, headers);
    }
    const stream = file.read(start, end);
    c.req.raw.signal.addEventListener("abort", () => stream.destroy());
    return c.body(Readable.toWeb(stream) as ReadableStream, status, headers);
  });
}
