import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { rateLimit } from "./clients/rate-limit.ts";
import { problemPage } from "./pages/problem-page.ts";
import type { Bridge } from "./provider/bridge.ts";
import { CONSENT_PATH, PATHS } from "./provider/protocol.ts";
import { authorizationQuery, tokenForm } from "./provider/requests.ts";
import type { PublicUrl } from "./public-url.ts";

const MAX_BODY_BYTES = 8192;
const PER_MINUTE = 30;

interface OAuthParts {
  bridge: Bridge;
  publicUrl: PublicUrl;
  addressOf(c: Context): string;
}

type Problem = { error: string; error_description?: string };

const problem = (error: string, error_description: string): Problem => ({ error, error_description });
const tooMany = (seconds: number) => `Too many requests from this address. Try again in ${seconds} s.`;

/** The endpoints of OAuth itself: what is bounded and tidied here, the library then decides. */
export function oauthRoutes({ bridge, publicUrl, addressOf }: OAuthParts): Hono {
  const app = new Hono();
  const registrations = rateLimit(PER_MINUTE);
  const namesOnlyUs = (params: URLSearchParams) =>
    params.getAll("resource").every((resource) => resource === "" || publicUrl.isResource(resource));
  const foreignResource = problem("invalid_target", `The resource must be ${publicUrl.issuer}/mcp.`);
  const tooLarge = problem("invalid_request", `The body must be at most ${MAX_BODY_BYTES} bytes.`);

  app.post("/oauth/*", bodyLimit({ maxSize: MAX_BODY_BYTES, onError: (c) => c.json(tooLarge, 413) }));

  app.post(PATHS.registration, async (c) => {
    const address = addressOf(c);
    const wait = registrations(address);
    if (wait) return c.json(problem("too_many_requests", tooMany(wait)), 429, { "Retry-After": `${wait}` });
    return bridge.ask(c, { url: PATHS.registration, body: await c.req.text(), address });
  });

  for (const url of [PATHS.token, PATHS.revocation]) {
    app.post(url, async (c) => {
      const form = new URLSearchParams(await c.req.text());
      if (!namesOnlyUs(form)) return c.json(foreignResource, 400);
      return bridge.ask(c, { url, body: tokenForm(form).toString() });
    });
  }

  function pageLimit(perMinute: number): MiddlewareHandler {
    const secondsToWait = rateLimit(perMinute);
    return async (c, next) => {
      const wait = secondsToWait(addressOf(c));
      if (wait === 0) return next();
      c.header("Retry-After", `${wait}`);
      return problemPage(c, 429, tooMany(wait));
    };
  }
  // Any later step may fetch the client's document again.
  const laterSteps = pageLimit(8 * PER_MINUTE);
  app.use(`${CONSENT_PATH}/*`, laterSteps);

  app.get(PATHS.authorization, pageLimit(PER_MINUTE), async (c) => {
    const address = addressOf(c);
    const query = new URL(c.req.url).searchParams;
    if (!namesOnlyUs(query)) return refused(c, foreignResource);

    const answer = await bridge.ask(c, {
      url: `${PATHS.authorization}?${authorizationQuery(query)}`,
      address,
    });
    const location = answer.headers.get("location");
    if (location?.startsWith(`${CONSENT_PATH}/`)) return answer;
    // Anyone can register any address, so the browser is sent to none that a person has not seen.
    return refused(c, location ? problemIn(new URL(location)) : ((await answer.json()) as Problem));
  });

  app.get(`${PATHS.authorization}/:uid{[\\w-]+}`, laterSteps, async (c) => {
    const answer = await bridge.ask(c, { url: c.req.path, address: addressOf(c) });
    return answer.headers.has("location") ? answer : problemPage(c, 400);
  });
  return app;
}

function problemIn({ search, hash }: URL): Problem {
  const params = new URLSearchParams(`${search}&${hash.slice(1)}`);
  return problem(params.get("error") ?? "", params.get("error_description") ?? "");
}

function refused(c: Context, { error, error_description }: Problem) {
  const advice =
    error !== "invalid_client"
      ? "The assistant sent a request that the gateway cannot accept."
      : URL.canParse(c.req.query("client_id") ?? "")
        ? "The gateway could not use the document that describes this assistant. It must be at a public HTTPS address that the gateway can reach."
        : "The gateway does not know this assistant. Remove the connection in the assistant, and add it again.";
  return problemPage(c, 400, advice, `${error}: ${error_description}`);
}
