import { createHash, createHmac, randomBytes } from "node:crypto";
import querystring from "node:querystring";
import { setTimeout as delay } from "node:timers/promises";
import type { Logger } from "@patchbay/srt-toolkit";
import { DAY } from "@patchbay/wording";
import pLimit from "p-limit";
import pRetry, { AbortError, type RetryContext } from "p-retry";
import { codeOf } from "../errors.ts";

const SECRET_PREFIX = "whsec_";
const MAX_WAITING = 500;
const RETRIES = 5;
const LONGEST_PAUSE_FACTOR = 30;
/** Longer than fetch's 10 s for connecting, so that a network that is down is told from a receiver that is slow. */
const TIMEOUT_MS = 15_000;
/** The receiver has not seen the alert, and would not see the next one either. */
const AWAY =
  /^(HTTP (429|503)|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT|.*CERT.*)$/;
const LAST_CHANCE_MS = 2000;

export interface WebhookOptions {
  url: string;
  secret: string;
  logger: Pick<Logger, "warn">;
  /** The pause before the first retry, which then doubles. */
  retryMs?: number;
}

type Outcome = "delivered" | "given_up" | "stopped";

export interface Webhook {
  /** Queues a message. They are posted one at a time, so a recovery never overtakes its outage. */
  send(message: object): Promise<Outcome>;
  /** Gives what is still waiting two seconds. */
  stop(): Promise<void>;
}

export const createWebhookSecret = () => SECRET_PREFIX + randomBytes(32).toString("base64");

/** Posts JSON, signed as Standard Webhooks specifies. The URL is a secret: no log or error holds it. */
export function createWebhook({ url, secret, logger, retryMs = 1000 }: WebhookOptions): Webhook {
  const target = parseTarget(url);
  const key = secret.startsWith(SECRET_PREFIX)
    ? Buffer.from(secret.slice(SECRET_PREFIX.length), "base64")
    : secret;
  const stopping = new AbortController();
  const waiting: { alert: object; settle(outcome: Outcome): void }[] = [];
  const inTurn = pLimit(1);

  async function post(id: string, body: string): Promise<void> {
    const timestamp = Math.floor(Date.now() / 1000);
    const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
    const headers = {
      ...target.headers,
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": String(timestamp),
      "webhook-signature": `v1,${signature}`,
    };
    const { status } = await request(target.url, { method: "POST", headers, body }, stopping.signal);
    if (status < 300) return;
    const mayPass = status >= 500 || status === 408 || status === 429;
    throw mayPass ? new Error(`HTTP ${status}`) : new AbortError(`HTTP ${status}`);
  }

  async function deliver(alert: object): Promise<Outcome> {
    const body = JSON.stringify(alert);
    // By content, so that an alert which is posted again after a crash is known for a repeat.
    const id = `msg_${createHash("sha256").update(body).digest("hex").slice(0, 32)}`;
    function shouldRetry({ error: { message: reason }, attemptNumber }: RetryContext): boolean {
      // A server's error may be this alert's own, which must not hold up the others.
      const isKept = AWAY.test(reason) || (reason.startsWith("HTTP 5") && waiting.length === 0);
      if (isKept && attemptNumber === RETRIES + 1)
        logger.warn({ reason, alert }, "The webhook has not taken an alert, which is still tried");
      return isKept || attemptNumber <= RETRIES;
    }
    try {
      await pRetry(() => post(id, body), {
        retries: Number.POSITIVE_INFINITY,
        minTimeout: retryMs,
        maxTimeout: LONGEST_PAUSE_FACTOR * retryMs,
        maxRetryTime: DAY,
        shouldRetry,
        signal: stopping.signal,
      });
      return "delivered";
    } catch (error) {
      if (stopping.signal.aborted) return "stopped";
      logger.warn({ reason: (error as Error).message, alert }, "Could not deliver an alert to the webhook");
      return "given_up";
    }
  }

  async function deliverOldest(): Promise<void> {
    const oldest = waiting.shift();
    oldest?.settle(await deliver(oldest.alert));
  }

  return {
    send: (alert) =>
      new Promise((settle) => {
        if (waiting.push({ alert, settle }) <= MAX_WAITING) return void inTurn(deliverOldest);
        const oldest = waiting.shift();
        logger.warn({ alert: oldest?.alert }, "Dropped the oldest alert: too many wait for the webhook");
        oldest?.settle("given_up");
      }),
    async stop() {
      await Promise.race([inTurn(() => {}), delay(LAST_CHANCE_MS, undefined, { ref: false })]);
      stopping.abort(new Error("the gateway is stopping"));
      await inTurn(() => {});
    },
  };
}

async function request(url: URL, init: RequestInit, stopping: AbortSignal): Promise<Response> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await fetch(url, {
      ...init,
      redirect: "manual",
      signal: AbortSignal.any([stopping, timeout]),
    });
    await response.body?.cancel();
    return response;
  } catch (error) {
    // Only the code is kept: the messages of network errors name the address.
    throw new Error(timeout.aborted ? "no answer" : (codeOf((error as Error).cause) ?? "the request failed"));
  }
}

function parseTarget(text: string): { url: URL; headers: Record<string, string> } {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:") {
    throw new Error(
      "The webhook (--webhook or PATCHBAY_WEBHOOK_URL) must be a URL that starts with https:// or http://.",
    );
  }
  if (!url.username && !url.password) return { url, headers: {} };
  // fetch refuses a URL that holds credentials.
  const credentials = Buffer.from(querystring.unescape(`${url.username}:${url.password}`)).toString("base64");
  url.username = "";
  url.password = "";
  return { url, headers: { authorization: `Basic ${credentials}` } };
}
