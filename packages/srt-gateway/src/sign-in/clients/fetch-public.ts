import { Resolver } from "node:dns/promises";
import { once } from "node:events";
import type { ClientRequest, IncomingMessage } from "node:http";
import { get, type RequestOptions } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { isLoopback } from "@patchbay/http-guard";
import { isPublicAddress } from "./public-address.ts";

const MAX_BYTES = 32 * 1024;
const TIMEOUT_MS = 5000;

/** The outside world, in one object so that a test can stand in for it. */
export const INTERNET = {
  /** Not `dns.lookup`, whose few threads a slow name would take from the database and the webhook. */
  async resolve(name: string, signal: AbortSignal): Promise<string[]> {
    const resolver = new Resolver({ timeout: 1500, tries: 2 });
    signal.addEventListener("abort", () => resolver.cancel());
    const answers = await Promise.allSettled([resolver.resolve4(name), resolver.resolve6(name)]);
    return answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
  },
  includes: (address: string) => isPublicAddress(address),
  get: (url: URL, options: RequestOptions): ClientRequest => get(url, options),
};

/** Gets a small document from a URL that a stranger chose. It follows no redirect, and throws for any answer but 200. */
export async function fetchPublic(text: string, timeoutMs = TIMEOUT_MS): Promise<Response> {
  const url = new URL(text);
  if (url.protocol !== "https:" || url.username || url.password)
    throw new Error("The URL must start with https://, and hold no user or password.");
  const signal = AbortSignal.timeout(timeoutMs);
  const lookup = answering(await publicAddressesOf(url, signal));
  const headers = { accept: "application/json", "user-agent": "Patchbay" };
  const request = INTERNET.get(url, { agent: false, lookup, signal, headers });
  // A failure after the headers also ends the body, which reports it.
  request.on("error", () => {});
  try {
    const [response] = (await once(request, "response", { signal })) as [IncomingMessage];
    if (response.statusCode !== 200) throw new Error(`${url.host} answered ${response.statusCode}, not 200.`);
    const caching = { "cache-control": response.headers["cache-control"] ?? "" };
    return new Response(await bodyOf(response), { headers: caching });
  } catch (cause) {
    throw signal.aborted ? new Error(`${url.host} took longer than ${timeoutMs} ms.`, { cause }) : cause;
  } finally {
    request.destroy();
  }
}

async function publicAddressesOf({ hostname }: URL, signal: AbortSignal): Promise<[string, ...string[]]> {
  const name = hostname.replace(/^\[|\]$/g, "");
  const found = isIP(name) ? [name] : isLoopback(name) ? [] : await INTERNET.resolve(name, signal);
  const [first, ...others] = found.filter((address) => INTERNET.includes(address));
  if (first === undefined) throw new Error(`${hostname} has no public address.`);
  return [first, ...others];
}

/** The connection goes to the addresses that were checked, so a second DNS answer cannot differ. */
function answering(addresses: [string, ...string[]]): LookupFunction {
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_name, options, done) =>
    process.nextTick(() => (options.all ? done(null, all) : done(null, addresses[0], isIP(addresses[0]))));
}

async function bodyOf(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error(`The document is larger than ${MAX_BYTES} bytes.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
