import { hash } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { html, raw } from "hono/html";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { STYLE } from "./style.ts";

export type Html = ReturnType<typeof html>;

const HEADERS = {
  // No form-action: browsers hold a form's redirects to it, and those end wherever the client sends them.
  "Content-Security-Policy": `default-src 'none'; style-src 'sha256-${hash("sha256", STYLE, "base64")}'; img-src data:; base-uri 'none'; frame-ancestors 'none'`,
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

/** A whole page, with no script. The `html` tag escapes all that is put into it. */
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
  </head>
  <body><main><p class="brand">Patchbay</p><h1>${title}</h1>${content}</main></body>
</html>`,
    status,
  );
}
