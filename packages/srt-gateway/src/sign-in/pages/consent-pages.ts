import type { Context } from "hono";
import { html } from "hono/html";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { User } from "../../people/user.ts";
import type { Asker } from "../clients/metadata.ts";
import { page } from "./layout.ts";

const SCOPES: Record<User["role"], [label: string, meaning: string]> = {
  read: ["Read", "See routes, pictures, history and recordings. It changes nothing."],
  operate: ["Operate", "Also start and stop routes and switch sources. It can take a feed off air."],
  admin: [
    "Admin",
    "Also create, change and delete routes, send video to any address, and reveal passphrases.",
  ],
};

interface Step {
  asker: Asker;
  /** The path of this sign-in. */
  page: string;
  status?: ContentfulStatusCode;
  error?: string;
}

function whoAsks({ name, destination, isOnDevice, publisher }: Asker) {
  const caution = isOnDevice
    ? "This is a program on your device, and any program can take any name. Go on only if you have just asked one to connect."
    : "Anyone can take any name. Go on only if you trust this site, and have just asked it to connect.";
  return html`<dl>
      <dt>It calls itself</dt><dd><bdi>${name}</bdi></dd>
      ${publisher && html`<dt>Described by</dt><dd>${publisher}</dd>`}
      <dt>Access goes to</dt><dd><strong>${destination}</strong><small>${caution}</small></dd>
    </dl>`;
}

const alert = (error?: string) => error && html`<p class="error" role="alert">${error}</p>`;

export function passwordPage(c: Context, step: Step & { name?: string }) {
  const content = html`${whoAsks(step.asker)}${alert(step.error)}
    <form method="post" action="${step.page}">
      <label class="field" for="user">Username</label>
      <input id="user" name="user" value="${step.name}" autocomplete="username" autocapitalize="none" spellcheck="false" required autofocus>
      <label class="field" for="password">Password</label>
      <input id="password" name="password" type="password" autocomplete="current-password" required>
      <div class="buttons">
        <button>Sign in</button>
        <button form="deny">Cancel</button>
      </div>
    </form>
    <form id="deny" method="post" action="${step.page}/deny"></form>`;
  return page(c, step.status ?? 200, "Sign in to connect an assistant", content);
}

export function consentPage(c: Context, step: Step & { user: User; scopes: readonly User["role"][] }) {
  const { name, tags } = step.user;
  const choices = step.scopes.map((scope) => {
    const [label, meaning] = SCOPES[scope];
    return html`<label class="choice">
        <input type="radio" name="scope" value="${scope}" ${scope === "read" && "checked"}>
        <span><strong>${label}</strong> <small>${meaning}</small></span>
      </label>`;
  });
  const reach = tags ? `only on your routes (tags: ${tags.join(", ") || "none"})` : "on every route";
  const content = html`${whoAsks(step.asker)}${alert(step.error)}
    <form method="post" action="${step.page}/allow">
      <fieldset><legend>What it may do</legend>${choices}</fieldset>
      <p class="note">It acts for <strong><bdi>${name}</bdi></strong>, ${reach}. You can revoke it at any time, among the tokens in the console.</p>
      <div class="buttons">
        <button>Allow</button>
        <button formaction="${step.page}/deny">Deny</button>
      </div>
    </form>`;
  return page(c, step.status ?? 200, "Allow this assistant?", content);
}
