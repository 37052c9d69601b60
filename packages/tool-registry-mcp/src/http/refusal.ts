/** An HTTP refusal with a JSON-RPC error as its body, which is what clients try to parse. */
export function refusal(
  status: number,
  code: number,
  message: string,
  headers?: Record<string, string>,
): Response {
  return Response.json({ jsonrpc: "2.0", error: { code, message }, id: null }, { status, headers });
}

export const SERVER_ERROR = -32000;
/** As the SDK answers a request that ended before it had a reply. */
export const CLIENT_CLOSED = 499;
export const REVOKED = "The credential was revoked or has expired.";

export function revoked(): Response {
  return refusal(401, SERVER_ERROR, REVOKED, { "WWW-Authenticate": "Bearer" });
}
