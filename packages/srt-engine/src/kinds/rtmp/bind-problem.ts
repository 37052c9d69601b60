import { hostAndPort } from "../../addresses.ts";
import type { Problem } from "../../snapshot.ts";
import type { Address } from "../../spec.ts";

export function bindProblem(error: unknown, local: Address): Problem {
  const { code } = error as NodeJS.ErrnoException;
  return code === "EADDRINUSE"
    ? { code: "port_in_use", message: `TCP port ${hostAndPort(local)} is already in use.` }
    : { code: "bind_failed", message: `Cannot open TCP port ${hostAndPort(local)}: ${code}.` };
}
