import { execFileSync } from "node:child_process";
import { chownSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { postgresDialect } from "@patchbay/database/postgres";
import { proxyTo, startPostgres } from "@patchbay/test-support/postgres";
import { Kysely, sql } from "kysely";
import { expect, test } from "vitest";

const CERTIFICATE = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=db";
const IS_ENCRYPTED = sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;

async function ask(url, query = IS_ENCRYPTED) {
  const db = new Kysely({ dialect: postgresDialect({ url }) });
  return (await query.execute(db).finally(() => db.destroy())).rows[0]?.ssl;
}

test("a URL that does not speak of TLS gets it wherever the server offers it", async () => {
  const { url, adminUrl, folder } = await startPostgres();
  expect(await ask(url)).toBe(false);

  const cwd = join(folder, "data");
  execFileSync("openssl", `${CERTIFICATE} -keyout server.key -out server.crt`.split(" "), {
    cwd,
    stdio: "pipe",
  });
  const { uid, gid } = statSync(cwd);
  chownSync(join(cwd, "server.key"), uid, gid);
  const reload = () => ask(adminUrl, sql`select pg_reload_conf()`);
  await ask(adminUrl, sql`alter system set ssl = on`);
  await reload();
  await expect.poll(() => ask(url)).toBe(true);
  expect(await ask(`${url}?sslmode=disable`)).toBe(false);
  await expect(ask(`${url}?sslmode=verify-full`)).rejects.toThrow();

  const proxy = await proxyTo(url);
  const db = new Kysely({ dialect: postgresDialect({ url: proxy.url }) });
  await IS_ENCRYPTED.execute(db);
  proxy.hang();
  await db.destroy();

  writeFileSync(join(cwd, "pg_hba.conf"), "hostnossl all all 127.0.0.1/32 scram-sha-256\n");
  await reload();
  await expect.poll(() => ask(url)).toBe(false);
});
