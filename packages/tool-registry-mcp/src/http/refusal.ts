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
export const REVOKED = "The credential was revoked.";

export function revoked(): Response {
  return refusal(401, SERVER_ERROR, REVOKED, { "WWW-Authenticate": "Bearer" });
}
