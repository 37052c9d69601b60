import { randomInt } from "node:crypto";
import { type RawRecord, without } from "../define/raw-input.ts";

/** What an endpoint leaves to the gateway. */
export interface Wishes {
  /** `shared` is one port for all that ask for it in a call. */
  port?: { field: "localport" | "port" | "url"; isShared: boolean };
  passphrase?: boolean;
  streamid?: boolean;
  /** The application before an RTMP key, such as `/live/`. */
  path?: string;
}

// Letters and digits mean the same in every program's URLs. These leave out the ones that are misread when typed in.
const LOWER = "abcdefghjkmnpqrstuvwxyz23456789";
const MIXED = `${LOWER}ABCDEFGHJKLMNPQRSTUVWXYZ`;

const random = (letters: string, length: number) =>
  Array.from({ length }, () => letters[randomInt(letters.length)]).join("");

/** Of 138 bits, and short enough for encoders that take 32 characters. */
export const newKey = (): string => random(MIXED, 24);

/** It begins with the names, for whoever reads an encoder's settings. The rest, of 79 bits, cannot be guessed. */
export function newStreamId(...names: (string | null | undefined)[]): string {
  const words = names
    .join(" ")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return [words?.join("-").slice(0, 15).replace(/-$/, ""), random(LOWER, 16)].filter(Boolean).join("-");
}

const URL_PORT = /^([^/]*\/\/[^/?]*:)(auto|shared)(?=$|[/?"'\s])/i;
const URL_SECRET = /(?<=[?&])(?:srt_)?(passphrase|streamid)=auto(?:&|(?=["'\s]*$))/gi;
const wordIn = (value: unknown) => (typeof value === "string" ? value.trim().toLowerCase() : "");

export const withPort = (url: string, port: number): string =>
  url.replace(URL_PORT, (_, start) => `${start}${port}`);

/** Takes out of an endpoint's record what it leaves to the gateway. A URL keeps its word in place of the port. */
export function readWishes(given: RawRecord): { record: RawRecord; wishes: Wishes } {
  const wishes: Wishes = {};
  const taken: string[] = [];
  for (const field of ["localport", "port"] as const) {
    if (!["auto", "shared"].includes(wordIn(given[field])) || wishes.port) continue;
    wishes.port = { field, isShared: wordIn(given[field]) === "shared" };
    taken.push(field);
  }
  for (const field of ["passphrase", "streamid"] as const) {
    if (wordIn(given[field]) !== "auto") continue;
    wishes[field] = true;
    taken.push(field);
  }
  const path = typeof given.path === "string" && /^(.*\/)?auto$/i.exec(given.path.trim());
  if (path) {
    wishes.path = path[1] ?? "/live/";
    taken.push("path");
  }

  const record = without(given, taken);
  if (typeof record.url === "string") {
    const word = URL_PORT.exec(record.url)?.[2];
    if (word) wishes.port = { field: "url", isShared: wordIn(word) === "shared" };
    record.url = record.url.replace(URL_SECRET, (_, field) => {
      wishes[wordIn(field) as "passphrase" | "streamid"] = true;
      return "";
    });
  }
  // Only their ids tell the listeners on a port apart.
  if (wishes.port?.isShared && !record.streamid && !/[?&](srt_)?streamid=/i.test(String(record.url)))
    wishes.streamid = true;
  return { record, wishes };
}
