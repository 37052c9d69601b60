import { temporaryFolder } from "@patchbay/test-support";
import { openDatabase } from "@patchbay/test-support/postgres";
import { applyRoutesFile } from "../src/files/apply.ts";
import { secretsOf } from "../src/files/export.ts";
import { parseRoutes } from "../src/files/routes-file.ts";
import { flatOf } from "../src/hydra/endpoint.ts";
import { migrateSrtDatabase, scopesFor } from "../src/index.ts";
import { exportStoredRoutes, storedRoutes, storedTools } from "../src/stored-files.ts";

/** A database that no gateway runs on. */
export async function machine(db = undefined) {
  db ??= await openDatabase();
  await migrateSrtDatabase(db);
  const tools = storedTools(db, { recordingsDir: temporaryFolder() });
  const caller = { id: "test", name: "test", scopes: scopesFor("admin") };
  const call = (args) => tools.invoke("apply_routes", args, { caller });
  const stored = () => storedRoutes(db);
  const apply = async (text, options = {}) =>
    applyRoutesFile(parseRoutes("f", typeof text === "string" ? text : JSON.stringify(text, null, 1)), {
      ...{ call, stored: await stored() },
      ...options,
    });
  const secrets = async () =>
    Object.fromEntries(
      secretsOf(await stored()).map(({ name, endpoint, field }) => {
        const value = flatOf(endpoint)[field];
        return [
          name,
          /path|location/.test(field) ? value.replace(/^(rtmps?:..[^/]*)?\/((live2?|a)\/)?/, "") : value,
        ];
      }),
    );
  return { apply, stored, secrets, exported: (options?) => exportStoredRoutes(db, options) };
}
