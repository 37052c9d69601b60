import { hash } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { html, raw } from "hono/html";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { STYLE } from "./style.ts";

export type Html = ReturnType<typeof html>;

/** A double click would cut off the first click's way back to the client, and find the sign-in over. */
const SCRIPT = `let sentAt = 0;
addEventListener("submit", (event) => Date.now() - sentAt < 3000 ? event.preventDefault() : (sentAt = Date.now()));`;
const only = (source: string) => `'sha256-${hash("sha256", source, "base64")}'`;

const HEADERS = {
  // No form-action: browsers hold a form's redirects to it, and those end wherever the client sends them.
  "Content-Security-Policy": `default-src 'none'; style-src ${only(STYLE)}; script-src ${only(SCRIPT)}; img-src data:; base-uri 'none'; frame-ancestors 'none'`,
  "X-Frame-Options": "DENY",
  "X-Content-Type-Options": "nosniff",
  // Under no-referrer, a browser posts with "Origin: null".
  "Referrer-Policy": "same-origin",
  "Cache-Control": "no-store",
};

export const pageHeaders: MiddlewareHandler = async (c, next) => {
  await next();
  for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
};

/** A whole page. The `html` tag escapes all that is put into it. */
export function page(c: Context, status: ContentfulStatusCode, title: string, content: Html) {
  return c.html(
    html`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,">
    <title>${title} · Patchbay</title>
    <style>${raw(STYLE)}</style>
    <script>${raw(SCRIPT)}</script>
  </head>
  <body><main><p class="brand">Patchbay</p><h1>${title}</h1>${content}</main></body>
</html>`,
    status,
  );
}
