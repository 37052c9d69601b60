import { cancelled, requestIdsOf } from "./cut-short.ts";
import { isEventStream } from "./streams.ts";

const JSON_TYPE = "application/json";
const STREAM_TYPE = "text/event-stream";

/** The replies that a client can read. The SDK serves only those that ask for both. */
export type Accepts = "both" | "json" | "stream";

/** A client that names neither type, as curl does, gets JSON. */
export function acceptsOf(request: Request): Accepts {
  const accept = request.headers.get("accept") ?? "";
  if (!accept.includes(STREAM_TYPE)) return "json";
  return accept.includes(JSON_TYPE) ? "both" : "stream";
}

/** The request, less its body, as the SDK wants it. */
export function acceptingBoth({ url, method, headers, signal }: Request): Request {
  const widened = new Headers(headers);
  widened.set("accept", `${JSON_TYPE}, ${STREAM_TYPE}`);
  return new Request(url, { method, headers: widened, signal });
}

/** Waits for the end of a streamed reply, and gives its results as one JSON body. */
export async function asJson(response: Response, body: unknown): Promise<Response> {
  if (!isEventStream(response)) return response;
  const lines = (await response.text()).split("\n");
  const messages = lines
    .filter((line) => line.startsWith("data: "))
    .map((line) => line.slice("data: ".length));
  const headers = headersAs(JSON_TYPE, response);
  // The stream of a cancelled call ends with no result, and a JSON reply cannot.
  const replies =
    messages.length > 0 ? messages : requestIdsOf(body).map((id) => JSON.stringify(cancelled(id)));
  return new Response(Array.isArray(body) ? `[${replies.join(",")}]` : replies.at(-1), { headers });
}

export async function asEventStream(response: Response): Promise<Response> {
  if (response.status !== 200 || response.headers.get("content-type") !== JSON_TYPE) return response;
  const frame = `event: message\ndata: ${await response.text()}\n\n`;
  return new Response(frame, { headers: headersAs(STREAM_TYPE, response) });
}

function headersAs(type: string, response: Response): Headers {
  const headers = new Headers(response.headers);
  headers.set("content-type", type);
  return headers;
}
