import type { Context } from "hono";
import { html } from "hono/html";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { page } from "./layout.ts";

const OVER =
  "This sign-in has expired, is already finished, or began in another browser. Connect again from the assistant, with cookies allowed.";

export function problemPage(c: Context, status: ContentfulStatusCode, text = OVER, detail?: string) {
  const content = html`<p>${text}</p>${detail && html`<p class="note">${detail}</p>`}`;
  return page(c, status, "Cannot sign in", content);
}
