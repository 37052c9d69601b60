import { expect, test } from "vitest";
import { hidingSecrets } from "./secrets.ts";

const DATABASE = "postgres://reporting:s3cret%2Fword@db.example/shop";

test.each([
  { env: { DATABASE_URL: DATABASE } },
  { env: { DSN: "host=db.example user=reporting password=s3cret/word" } },
  { env: { DB_PASS: "s3cret/word", REGION: "db.example" } },
  { env: { SERVICE_CREDENTIALS: "s3cret/word" } },
  { args: ["server-postgres", DATABASE] },
  { args: ["--api-key=s3cret/word", "--host=db.example"] },
  { args: ["--token", "s3cret/word", "--host", "db.example"] },
  { url: "https://db.example/mcp?user=reporting&apiKey=s3cret%2Fword" },
])("the secret in %j is hidden, and the settings beside it are not", (options) => {
  const hide = hidingSecrets({ prefix: "up", ...options });
  expect(hide({ said: [DATABASE, "Wrong: s3cret/word"] })).toEqual({
    said: ["postgres://reporting:[redacted]@db.example/shop", "Wrong: [redacted]"],
  });
});
