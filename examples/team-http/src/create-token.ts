import { TokenError } from "@patchbay/tokens";
import { recordAudit } from "./audit.ts";
import { tokens } from "./database.ts";

const [name = "", ...scopes] = process.argv.slice(2);

try {
  const created = await tokens.create({ name, scope: scopes.join(" ") || undefined });
  await recordAudit("command line", `create token ${created.name}`);
  console.log(created.token);
} catch (error) {
  if (!(error instanceof TokenError)) throw error;
  console.error(`${error.message}\nUsage: npm run token NAME [read] [write] [admin]`);
  process.exitCode = 1;
}
