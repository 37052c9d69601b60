import { randomBytes } from "node:crypto";
import pLimit from "p-limit";
import { FieldError } from "./user.ts";

const [SHORTEST, LONGEST] = [8, 256];
/** OWASP's figures for Argon2id. */
const COST = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };

const argon2 = () => import("@node-rs/argon2");
/** Hashes run on Node's four worker threads, which files and name look-ups need too. */
const inTurn = pLimit(2);

const unpadded = (bytes: number) => randomBytes(bytes).toString("base64").replaceAll("=", "");
/** Costs what a real hash does to check, and matches nothing. */
const DECOY = `$argon2id$v=19$m=${COST.memoryCost},t=${COST.timeCost},p=${COST.parallelism}$${unpadded(16)}$${unpadded(32)}`;

/** Keyboards differ in how they compose the same letter. */
const normalized = (password: string) => password.normalize("NFKC");

/** Throws a `FieldError` for a password that will not do. */
export async function hashPassword(password: unknown): Promise<string> {
  if (typeof password !== "string" || password.trim() === "")
    throw new FieldError("password", "can't be blank");
  const { length } = [...password];
  if (length < SHORTEST || length > LONGEST)
    throw new FieldError("password", `must be ${SHORTEST} to ${LONGEST} characters long`);
  if (/\p{Cc}/u.test(password))
    throw new FieldError("password", "must be one line, with no control characters");
  return inTurn(async () => (await argon2()).hash(normalized(password), COST));
}

/** With no hash it takes just as long, so the time does not tell which names exist. */
export function passwordMatches(hash: string | undefined, password: string): Promise<boolean> {
  return inTurn(async () => (await argon2()).verify(hash ?? DECOY, normalized(password)));
}
