import { freeTcpPort } from "@patchbay/test-support";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { receiveWebhooks } from "../../test/webhook-receiver.ts";
import { createWebhook, createWebhookSecret } from "./webhook.ts";

function start(url, secret = createWebhookSecret()) {
  const warnings = [];
  const logger = { warn: (fields, message) => warnings.push({ ...fields, message }) };
  const webhook = createWebhook({ url, secret, logger, retryMs: 1 });
  onTestFinished(() => webhook.stop());
  return { ...webhook, warnings };
}

test.each([
  ["generated", createWebhookSecret(), undefined],
  ["plain", "any text will do", { format: "raw" }],
])("the Standard Webhooks library accepts the signature, with a %s secret", async (_, secret, format) => {
  const { url, requests } = await receiveWebhooks();
  start(url, secret).send({ text: "é" });
  await expect.poll(() => requests).toHaveLength(1);

  const [{ body, headers }] = requests;
  expect(new Webhook(secret, format).verify(body, headers)).toEqual({ text: "é" });
  expect(() => new Webhook(createWebhookSecret()).verify(body, headers)).toThrow("signature");
});

test("a retry keeps its id and its place in the order", async () => {
  const { url, requests } = await receiveWebhooks((count) => [503, 429][count - 1] ?? 200);
  const webhook = start(url);
  webhook.send({ n: 1 });
  webhook.send({ n: 2 });
  await expect.poll(() => requests.map(({ json }) => json.n)).toEqual([1, 1, 1, 2]);
  expect(new Set(requests.map(({ headers }) => headers["webhook-id"])).size).toBe(2);
  expect(webhook.warnings).toEqual([]);
});

test.each([
  [503, [1, 2]],
  [429, [1, 2]],
  [502, [1]],
])("a long run of HTTP %i loses none of the alerts %j", async (status, alerts) => {
  const { url, requests } = await receiveWebhooks((count) => (count <= 12 ? status : 200));
  const webhook = start(url);
  expect(await Promise.all(alerts.map((n) => webhook.send({ n })))).toEqual(alerts.map(() => "delivered"));
  expect(requests.slice(12).map(({ json }) => json.n)).toEqual(alerts);
  expect(webhook.warnings).toMatchObject([
    { reason: `HTTP ${status}`, message: expect.stringContaining("still tried") },
  ]);
});

test.each([
  [500, 6],
  [404, 1],
  [307, 1],
])(
  "an alert that gets HTTP %i makes way after %i tries, and is logged without the URL",
  async (status, tries) => {
    const { url, requests } = await receiveWebhooks((count) => (count <= tries ? status : 200));
    const webhook = start(url);
    expect(await Promise.all([webhook.send({ n: 1 }), webhook.send({ n: 2 })])).toEqual([
      "given_up",
      "delivered",
    ]);
    expect(webhook.warnings).toMatchObject([{ reason: `HTTP ${status}`, alert: { n: 1 } }]);
    expect(requests).toHaveLength(tries + 1);
    expect(JSON.stringify(webhook.warnings)).not.toMatch(/s3cret|127\.0\.0\.1/);
  },
);

test("a webhook that is not there is logged by its error's code alone, and its alerts are kept", async () => {
  const webhook = start(`http://127.0.0.1:${await freeTcpPort()}/s3cret`);
  const outcomes = Promise.all([webhook.send({}), webhook.send({})]);
  await expect
    .poll(() => webhook.warnings)
    .toEqual([{ reason: "ECONNREFUSED", alert: {}, message: expect.any(String) }]);
  await webhook.stop();
  expect(await outcomes).toEqual(["stopped", "stopped"]);
});

test("behind a webhook that hangs, the queue is bounded and stopping gives up", async () => {
  const { url, requests } = await receiveWebhooks(() => undefined);
  const webhook = start(url);
  webhook.send({ n: 0 });
  await expect.poll(() => requests).toHaveLength(1);
  for (let n = 1; n < 503; n++) webhook.send({ n });
  expect(webhook.warnings.map(({ alert }) => alert.n)).toEqual([1, 2]);
  await webhook.stop();
  expect(requests).toHaveLength(1);
});

test("credentials in the URL are sent as basic authentication", async () => {
  const { url, requests } = await receiveWebhooks();
  start(url.replace("//", "//user:p%40ss@")).send({});
  await expect.poll(() => requests[0]?.headers.authorization).toBe(`Basic ${btoa("user:p@ss")}`);
});

test.each(["hooks.example/s3cret", "ftp://hooks.example/s3cret"])(
  "%s is refused without being echoed",
  (url) => {
    expect(() => start(url)).toThrow(/^(?!.*s3cret).*must be a URL/);
  },
);
