import { Hono } from "hono";
import { consolePage, strictHeaders } from "./console.ts";
import type { LinkParts } from "./link-makers.ts";

const PLAYLIST = "index.m3u8";
const SEGMENT = /^\d{1,16}\.ts$/;
const REFUSED = { error: "This link has expired or has been revoked. Ask for a new one." };

/** What a playback link leads to, under `/play`. The token is the only credential. */
export function playbackRoutes({ links, playback }: LinkParts) {
  const app = new Hono();

  app.use((c, next) => {
    // A cache would outlive a revocation.
    c.header("Cache-Control", "no-store");
    // No cookie is involved, so a player on another site may have what its link allows.
    c.header("Access-Control-Allow-Origin", "*");
    return next();
  });

  app.get("/:token", (c) => c.redirect(`/play/${encodeURIComponent(c.req.param("token"))}/${PLAYLIST}`));

  // A browser that opens the playlist's address gets a player, which says so if the link is no good.
  const page = new Hono().get("*", strictHeaders, (c) => consolePage(c, "play.html"));
  app.get(`/:token/${PLAYLIST}`, (c, next) =>
    c.req.header("accept")?.startsWith("text/html") ? page.fetch(c.req.raw) : next(),
  );

  app.get("/:token/:name", async (c) => {
    const { token, name } = c.req.param();
    const grant = await links.read(token);
    const channel = grant && grant.kind !== "download" && (await playback.open(grant));
    if (!channel) return c.json(REFUSED, 403);
    const { notice, edition } = channel;
    if (name === "status.json") return c.json({ notice, edition });
    const resource = name === PLAYLIST || SEGMENT.test(name) ? await channel.get(name) : undefined;
    // Every viewer is sent the one buffer.
    if (resource)
      return c.body(resource.body as Uint8Array<ArrayBuffer>, 200, { "Content-Type": resource.type });
    if (name !== PLAYLIST) return c.json({ error: "Not found" }, 404);
    return c.json({ error: notice ?? "The stream is starting." }, 503, { "Retry-After": "2" });
  });
  return app;
}
