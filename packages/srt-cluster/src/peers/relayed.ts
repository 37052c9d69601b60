// A client's request, and its answer, as they travel between nodes: the head sealed in one header, the body in pieces.
import type { Seal } from "./seal.ts";

const HEAD = "patchbay-head";
const OWN_TO_A_HOP = ["host", "connection", "keep-alive", "transfer-encoding", "upgrade", "expect", "te"];

function sealed({ headers, body }: Request | Response, firstLine: object, seal: Seal) {
  const passed = [...headers].filter(([name]) => !OWN_TO_A_HOP.includes(name));
  const head = seal
    .close(JSON.stringify({ ...firstLine, headers: passed, hasBody: body !== null }))
    .toString("base64url");
  // The second keeps nginx from holding an event stream back.
  return { headers: { [HEAD]: head, "x-accel-buffering": "no" }, body: body?.pipeThrough(seal.closing()) };
}

function opened<FirstLine>({ headers, body }: Request | Response, seal: Seal) {
  const text = seal.open(Buffer.from(headers.get(HEAD) ?? "", "base64url")).toString();
  const head: FirstLine & { headers: [string, string][]; hasBody: boolean } = JSON.parse(text);
  const plain = head.hasBody ? (body ?? new Blob([]).stream()).pipeThrough(seal.opening()) : null;
  return { ...head, headers: new Headers(head.headers), body: plain };
}

export function sealRequest(request: Request, seal: Seal) {
  return { ...sealed(request, { url: request.url }, seal), duplex: "half" } as const;
}

export function openRequest(request: Request, seal: Seal): Request {
  const { url, headers, body } = opened<{ url: string }>(request, seal);
  headers.set("host", new URL(url).host);
  return new Request(url, { method: request.method, headers, body, duplex: "half", signal: request.signal });
}

export function sealResponse(response: Response, seal: Seal): Response {
  const { headers, body } = sealed(response, { status: response.status }, seal);
  // fetch makes its own use of some statuses, such as 401, so the true one travels only in the head.
  return new Response(body, { status: body ? 200 : 204, headers });
}

export function openResponse(response: Response, seal: Seal): Response {
  const { status, headers, body } = opened<{ status: number }>(response, seal);
  return new Response(body, { status, headers });
}
