import { IncomingMessage, ServerResponse } from "node:http";
import { Socket } from "node:net";
import type { Context } from "hono";
import type { Provider } from "oidc-provider";

const PASSED_HEADERS = ["authorization", "content-type", "cookie"];

interface Asking {
  /** The path and the query. */
  url: string;
  body?: string;
  address?: string;
}

export type Bridge = ReturnType<typeof bridgeTo>;

/**
 * Lets Hono routes call the library, which wants Node's request and response. It is given a request made here,
 * so no header of a caller's or a proxy's can change the URLs that it writes.
 */
export function bridgeTo(provider: Provider) {
  const { host, protocol } = new URL(provider.issuer);
  provider.proxy = true;
  const handle = provider.callback();
  const faults = new WeakMap<IncomingMessage, Error>();
  provider.on("server_error", (ctx, error) => faults.set(ctx.req, error));

  function exchange(c: Context, { url, body = "", address = "" }: Asking) {
    // Hono drops the body of an answer to HEAD by itself.
    const method = c.req.method === "POST" ? "POST" : "GET";
    const request = Object.assign(new IncomingMessage(new Socket()), { method, url });
    request.headers = {
      ...Object.fromEntries(Object.entries(c.req.header()).filter(([name]) => PASSED_HEADERS.includes(name))),
      host,
      accept: "application/json",
      "content-length": String(Buffer.byteLength(body)),
      "x-forwarded-proto": protocol.slice(0, -1),
      "x-forwarded-for": address,
    };
    request.complete = true;
    request.push(body);
    request.push(null);
    return [request, new ServerResponse(request)] as const;
  }

  return {
    /** The library's answer. A fault of the gateway's own, such as the database's, is thrown. */
    async ask(c: Context, asking: Asking): Promise<Response> {
      const [request, response] = exchange(c, asking);
      let body: string | undefined;
      function end(text?: string): void {
        body = text;
      }
      await handle(request, Object.assign(response, { end }));
      if (faults.has(request)) throw faults.get(request);
      const headers = Object.entries(response.getHeaders())
        // Which pages may read an answer is the Host guard's to say.
        .filter(([name]) => !name.startsWith("access-control-"))
        .flatMap(([name, values]) => [values].flat().map((value): [string, string] => [name, String(value)]));
      return new Response(body, { status: response.statusCode, headers });
    },

    /** The sign-in that this browser's cookie names. */
    interaction: (c: Context) => provider.interactionDetails(...exchange(c, { url: c.req.path })),
  };
}
