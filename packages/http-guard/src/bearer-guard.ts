import type { MiddlewareHandler } from "hono";

/** The least that is known of a caller. A `verify` may add to it, as with a token's claims. */
export interface Caller {
  id: string;
  name: string;
  scopes: readonly string[];
  /** What the caller is limited to, in the server's own terms. Absent for no limit. */
  tags?: readonly string[];
}

export interface Verified<Who extends Caller = Caller> {
  caller: Who;
  /** Aborts when the credential is revoked or expires. */
  signal?: AbortSignal;
}

/** Tells who holds a secret; undefined for one that is not valid. */
export type Verify<Who extends Caller = Caller> = (secret: string) => Promise<Verified<Who> | undefined>;

export interface BearerGuardOptions<Who extends Caller = Caller> {
  verify: Verify<Who>;
  /** The status of a refusal: 401, which MCP requires, unless set. */
  status?: 401 | 403;
}

export interface BearerEnv<Who extends Caller = Caller> {
  Variables: { caller: Who; revoked: AbortSignal | undefined };
}

const BEARER = /^Bearer[ \t]+(\S.*)$/i;
const UNEXPANDED_VARIABLE =
  "The client sent a variable's name in place of the token. Set that variable where the client starts.";

/** The token in an Authorization header. */
export function bearerToken(header: string | null | undefined): string | undefined {
  return BEARER.exec(header ?? "")?.[1];
}

/** Admits requests whose bearer token `verify` accepts, and sets `c.var.caller` and `c.var.revoked`. */
export function bearerGuard<Who extends Caller = Caller>({
  verify,
  status = 401,
}: BearerGuardOptions<Who>): MiddlewareHandler<BearerEnv<Who>> {
  return async (c, next) => {
    const secret = bearerToken(c.req.header("authorization"));
    const verified = secret === undefined ? undefined : await verify(secret);
    if (!verified) return c.json(refusal(secret), status, { "WWW-Authenticate": "Bearer" });
    c.set("caller", verified.caller);
    c.set("revoked", verified.signal);
    return next();
  };
}

function refusal(secret: string | undefined): { error: string; error_description?: string } {
  if (secret === undefined) return { error: "Authorization header missing" };
  if (secret.startsWith("$")) return { error: "Unauthorized", error_description: UNEXPANDED_VARIABLE };
  return { error: "Unauthorized" };
}
