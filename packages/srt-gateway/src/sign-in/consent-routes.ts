import type { Logger } from "@patchbay/srt-toolkit";
import { TokenError } from "@patchbay/tokens";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import type { Client, Interaction, InteractionResults, Provider } from "oidc-provider";
import { ALLOWANCE_SPENT } from "../login/allowance.ts";
import type { Door } from "../login/door.ts";
import type { People } from "../people/people.ts";
import { rolesUpTo } from "../people/rights.ts";
import type { User } from "../people/user.ts";
import { type Asker, askerOf } from "./clients/metadata.ts";
import { consentPage, passwordPage } from "./pages/consent-pages.ts";
import { problemPage } from "./pages/problem-page.ts";
import type { Bridge } from "./provider/bridge.ts";
import type { Grants } from "./provider/grants.ts";
import { CONSENT_PATH, RESOURCE } from "./provider/protocol.ts";
import { highestScope } from "./provider/requests.ts";

interface ConsentParts {
  provider: Provider;
  bridge: Bridge;
  grants: Grants;
  people: People;
  door: Door;
  logger: Logger;
}

type Env = { Variables: { interaction: Interaction; client: Client; asker: Asker; user: User | undefined } };

const PAGE = `${CONSENT_PATH}/:uid`;
const pageOf = (c: Context<Env>) => `${CONSENT_PATH}/${c.var.interaction.uid}`;
const formOf = async (c: Context) => new URLSearchParams(await c.req.text());

/** What a person sees: the password first, then the choice of a scope. Each step is stored, for any node to go on. */
export function consentRoutes({ provider, bridge, grants, people, door, logger }: ConsentParts): Hono<Env> {
  const app = new Hono<Env>();

  const offeredTo = (c: Context<Env>, user: User) =>
    rolesUpTo(highestScope(c.var.interaction.params.scope)).filter((it) => rolesUpTo(user.role).includes(it));
  const askPassword = (c: Context<Env>, more = {}) =>
    passwordPage(c, { asker: c.var.asker, page: pageOf(c), ...more });
  const askConsent = (c: Context<Env>, user: User, more = {}) =>
    consentPage(c, { asker: c.var.asker, page: pageOf(c), user, scopes: offeredTo(c, user), ...more });

  async function save(c: Context<Env>, result: InteractionResults, next: string) {
    await Object.assign(c.var.interaction, { result }).persist();
    return c.redirect(next, 303);
  }

  app.use(`${PAGE}/*`, async (c, next) => {
    // A forged form has the wrong origin, no cookie, and no way to know the path.
    if (c.req.method === "POST" && c.req.header("origin") !== provider.issuer)
      return problemPage(c, 403, "This form was not sent from the gateway's own page.");
    const interaction = await bridge.interaction(c);
    const { params, result, returnTo, uid } = interaction;
    const client = await provider.Client.find(String(params.client_id));
    if (!client || uid !== c.req.param("uid")) return problemPage(c, 400);
    // A second click, or the Back button.
    if (result?.consent || result?.error) return c.redirect(returnTo, 303);
    c.set("interaction", interaction);
    c.set("client", client);
    c.set("asker", askerOf(client, String(params.redirect_uri)));
    const user = typeof result?.userId === "string" ? await people.find(result.userId) : undefined;
    // A user who has been changed since may have another password.
    c.set("user", user?.updated_at === result?.asOf ? user : undefined);
    return next();
  });

  app.get(PAGE, (c) => (c.var.user ? askConsent(c, c.var.user) : askPassword(c)));

  /** The console's limit, whose refusal is JSON. */
  const limit: MiddlewareHandler<Env> = async (c, next) => {
    const refusal = await door.limit(c, next);
    if (!refusal) return;
    c.header("Retry-After", refusal.headers.get("retry-after") ?? "");
    return askPassword(c, { status: 429, error: ((await refusal.json()) as { error: string }).error });
  };

  app.post(PAGE, limit, async (c) => {
    const form = await formOf(c);
    const name = form.get("user")?.trim() ?? "";
    const user = await people.authenticate({ user: name, password: form.get("password") ?? "" });
    if (user) return save(c, { userId: user.id, asOf: user.updated_at }, pageOf(c));
    logger.warn({ address: door.addressOf(c) }, "Refused a login");
    return askPassword(c, { status: 401, name, error: "Invalid username or password." });
  });

  app.post(`${PAGE}/deny`, (c) =>
    save(c, { error: "access_denied", error_description: "The user said no." }, c.var.interaction.returnTo),
  );

  app.post(`${PAGE}/allow`, async (c) => {
    const { user, client, asker, interaction } = c.var;
    if (!user) return c.redirect(pageOf(c), 303);
    const chosen = (await formOf(c)).get("scope");
    const scope = offeredTo(c, user).find((offered) => offered === chosen);
    if (!scope) return askConsent(c, user, { status: 403, error: "Choose one of these scopes." });
    if (!door.mayWrite(user)) return askConsent(c, user, { status: 429, error: ALLOWANCE_SPENT });

    const grant = new provider.Grant({ accountId: user.id, clientId: client.clientId });
    try {
      grant.jti = await grants.approve({ user, scope, client, asker });
    } catch (error) {
      if (!(error instanceof TokenError)) throw error;
      return askConsent(c, user, { status: 422, error: `No token could be made: ${error.message}.` });
    }
    grant.addResourceScope(RESOURCE, rolesUpTo(scope).join(" "));
    const result = { login: { accountId: user.id }, consent: { grantId: await grant.save() } };
    return save(c, result, interaction.returnTo);
  });
  return app;
}
