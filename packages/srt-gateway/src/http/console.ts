import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, Hono } from "hono";
import { compress } from "hono/compress";
import { NONCE, secureHeaders } from "hono/secure-headers";

const FILES = join(
  dirname(createRequire(import.meta.url).resolve("@patchbay/srt-console/package.json")),
  "dist",
);
const PAGES = ["/", "/routes/*", "/recordings", "/availability", "/nodes", "/settings/*"];
/** Only programs go here, and they get JSON whatever they accept. */
const FOR_PROGRAMS = /^\/(api|mcp|assets|play|\.well-known)(\/|$)/;

export const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    // The component library writes its theme into style elements.
    styleSrc: ["'self'", NONCE],
    // Thumbnails arrive inside a tool's result.
    imgSrc: ["'self'", "data:"],
    // The player feeds its video through a blob.
    mediaSrc: ["'self'", "blob:"],
    fontSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
  xFrameOptions: "DENY",
  // Under the default, no-referrer, a browser may post with "Origin: null", which the Origin check refuses.
  referrerPolicy: "same-origin",
  // TLS is a proxy's business, and browsers complain of the other two on plain HTTP.
  strictTransportSecurity: false,
  crossOriginOpenerPolicy: false,
  originAgentCluster: false,
});

/** Answers with one of the console's pages. It goes behind `strictHeaders`. */
export async function consolePage(c: Context, file: "index.html" | "play.html") {
  const page = await readFile(join(FILES, file), "utf8");
  c.header("Cache-Control", "no-store");
  return c.html(page.replace("{{nonce}}", c.get("secureHeadersNonce") ?? ""));
}

/** A browser that opens an unknown address gets the console, which says so. */
export async function notFound(c: Context): Promise<Response> {
  const isBrowsing = c.req.method === "GET" && c.req.header("accept")?.includes("text/html");
  if (!isBrowsing || FOR_PROGRAMS.test(c.req.path)) return c.json({ error: "Not found" }, 404);
  await strictHeaders(c, async () => {
    c.status(404);
    c.res = await consolePage(c, "index.html");
  });
  return c.res;
}

/** The web console's files. They are public: all that it shows comes from `/api`, under the login. */
export function consoleRoutes() {
  const app = new Hono();

  app.on("GET", PAGES, strictHeaders, (c) => consolePage(c, "index.html"));

  app.get(
    "/assets/*",
    strictHeaders,
    compress(),
    serveStatic({
      root: FILES,
      // Each file's name holds a hash of its content.
      onFound: (_path, c) => c.header("Cache-Control", "public, max-age=31536000, immutable"),
    }),
  );
  return app;
}
