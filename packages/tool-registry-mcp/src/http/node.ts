import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";

export interface NodeBody {
  /** The body, if the framework has already read it. Defaults to `request.body`, where Express puts it. */
  body?: unknown;
}

export interface NodeHeaders {
  /** The request's headers as Node parsed them, which cost much less to read than a `Headers`. */
  headers?: IncomingHttpHeaders;
}

let adapter: Promise<typeof import("@hono/node-server")> | undefined;

/** Loaded late, so that a stdio server never pays for it. It is kept, since each `import()` resolves its name anew. */
export const loadNodeAdapter = () => (adapter ??= import("@hono/node-server"));

/** Serves one request of a Node framework, whether or not that has read the body. */
export async function serveNode(
  fetch: (request: Request) => Response | Promise<Response>,
  request: IncomingMessage & NodeBody,
  response: ServerResponse,
  body: unknown = request.body,
): Promise<void> {
  const { getRequestListener } = await loadNodeAdapter();
  // The adapter reads `rawBody` in place of a stream that is spent.
  if (request.readableEnded) Object.assign(request, { rawBody: bytesOf(body) });
  return getRequestListener(fetch, { overrideGlobalObjects: false })(request, response);
}

function bytesOf(body: unknown): Buffer {
  if (typeof body === "string" || body instanceof Uint8Array) return Buffer.from(body);
  try {
    return Buffer.from(JSON.stringify(body) ?? "");
  } catch {
    // It nests too deep even to be written, so what stands for it is refused for the same reason.
    return Buffer.alloc(10_000, "[");
  }
}
