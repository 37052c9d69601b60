import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@patchbay/test-support";
import { DATABASES, freshPostgres } from "@patchbay/test-support/postgres";
import { expect, onTestFinished, test, vi } from "vitest";
import { dataPaths } from "../../src/storage/data-folder.ts";
import { restoreToPostgres } from "../../src/storage/postgres-backup.ts";
import { startTestGateway } from "../gateway.ts";
import { logIn } from "../rest-client.ts";
import { oauthByHand } from "../sign-in/oauth-by-hand.ts";

// N.db is a backup that format N wrote, and N.json what the tools then answered. Neither is ever changed.
// 1-odd holds what later versions refuse to store, and lists the findings that they give for it.
const FOLDER = import.meta.dirname;
const FORMATS = readdirSync(FOLDER).flatMap((file) => /^(\d+[\w-]*)\.db$/.exec(file)?.[1] ?? []);

const CASES = FORMATS.flatMap((format) => DATABASES.map((kind) => [format, kind]));

test.each(CASES)("format %s opens whole on %s", async (format, kind) => {
  const saved = JSON.parse(readFileSync(join(FOLDER, `${format}.json`), "utf8"));
  // Otherwise its history would be past its retention.
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(saved.savedAt) });
  onTestFinished(() => void vi.useRealTimers());
  const dataDir = temporaryFolder();
  const file = join(FOLDER, `${format}.db`);
  const databaseUrl = kind === "SQLite" ? undefined : await freshPostgres();
  if (databaseUrl) await restoreToPostgres(databaseUrl, dataPaths({ dataDir }), file, "a test");
  else copyFileSync(file, join(dataDir, "patchbay.db"));

  const gateway = await startTestGateway({ dataDir, databaseUrl, signIn: "people" in saved });
  const mcp = await gateway.connect({ token: saved.token });
  expect((await gateway.tokens.list()).filter(({ client }) => !client)).toMatchObject(saved.tokens);
  for (const { tool, args, data } of saved.reads)
    expect(await mcp.data(tool, args), tool).toMatchObject(data);
  expect(gateway.toolkit.engine.snapshot(saved.running)?.sources).toHaveLength(1);
  for (const { route_id, code, count } of saved.findings ?? []) {
    const { findings } = await mcp.data("get_route_health", { route_id });
    expect(
      findings.filter((finding) => finding.code === code),
      code,
    ).toHaveLength(count);
  }
  const { endpoints } = await mcp.data("get_connect_info", { route_id: saved.secret.route_id, reveal: true });
  expect(endpoints[0].clients.vmix_makito.fields.passphrase).toBe(saved.secret.passphrase);

  for (const { user, token, sees, grant } of saved.people ?? []) {
    const { password, ...rights } = user;
    const rest = await logIn(gateway.url, password, user.name);
    expect((await rest("GET", "/api/me")).body.data).toMatchObject(rights);
    const secrets = [token];
    // The way into PostgreSQL is a restore, which ends grants.
    if (!databaseUrl) secrets.push((await oauthByHand(gateway.url).refresh(grant)).access_token ?? "none");
    for (const secret of secrets) {
      const routes = await (await gateway.connect({ token: secret })).data("list_routes");
      expect(routes.map(({ name }) => name)).toEqual(sees);
    }
  }
});
