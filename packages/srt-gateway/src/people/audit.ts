import type { AuditActor } from "@patchbay/srt-history";
import type { TokenChange } from "@patchbay/tokens";

/** What the audit log keeps of a change to a token, whether it came by REST or by the CLI. */
export function tokenAudit(actor: AuditActor, { action, token }: TokenChange) {
  const { id, name, scope, expires_at, tags, client } = token;
  // A grant's expiry moves with each refresh.
  const details = { id, name, scope, ...(client ? { client } : { expires_at }), ...(tags && { tags }) };
  return { actor, action: `${action}_token`, details };
}
