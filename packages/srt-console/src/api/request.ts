import { attemptAt } from "../attempts.ts";
import { NoAnswer, Refusal } from "../refusal.ts";
import { endSession, session } from "./session.ts";

interface RequestOptions {
  body?: object;
  timeoutMs?: number;
  /** For a POST that changes nothing, and so needs no care when it is repeated. */
  isRead?: boolean;
}

const SIGNED_OUT = { error: "Your session had ended, so that was not done. Try again." };
const SAFE_TO_REPEAT = " This may or may not have been saved. Try again: nothing is made twice.";

/** Calls the gateway's REST API under the login. */
export async function request<Reply>(
  method: string,
  path: string,
  { body, timeoutMs = 30_000, isRead }: RequestOptions = {},
): Promise<Reply> {
  const { token } = session.get();
  if (!token && path !== "/login") throw new Refusal(403, SIGNED_OUT);
  const isSave = ["POST", "PUT"].includes(method) && !isRead;
  const attempt = isSave && token ? attemptAt(path.replace(/\?.*/, "")) : undefined;
  function unanswered(cause?: unknown): never {
    throw new NoAnswer(`The gateway did not answer.${attempt ? SAFE_TO_REPEAT : ""}`, { cause });
  }

  const response = await fetch(`/api${path}`, {
    method,
    headers: {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
      ...(attempt && { "idempotency-key": attempt.key }),
    },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(timeoutMs),
  }).catch(unanswered);
  const { ok, status } = response;
  if (ok) {
    const reply = status === 204 ? undefined : await response.json().catch(unanswered);
    attempt?.settle();
    return reply;
  }

  // A proxy's error page is not JSON.
  const envelope = await response.json().catch(() => (status >= 500 ? unanswered() : {}));
  if (envelope.code === "maybe_saved") attempt?.settle();
  if (status !== 403 || !token || envelope.code === "forbidden") throw new Refusal(status, envelope);
  // A late answer to an earlier login says nothing of the present one.
  if (token === session.get().token) endSession("lapsed");
  throw new Refusal(status, SIGNED_OUT);
}
