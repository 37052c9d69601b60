import { DATABASES, openDatabase } from "@patchbay/test-support/postgres";
import { openTokenStore } from "@patchbay/tokens";
import { expect, onTestFinished, test } from "vitest";
import { SIGN_IN_MIGRATIONS } from "../../storage/sign-in-table.ts";
import { createRecords } from "./records.ts";

test.each(DATABASES)("on %s, records are bounded, spent once and swept", async (kind) => {
  const db = await openDatabase(kind);
  const tokens = await openTokenStore({ db });
  onTestFinished(tokens.close);
  await SIGN_IN_MIGRATIONS["0001_records"].up(db);
  const records = createRecords(db, { ofStrangers: 5, ofOneGrant: 3 });
  let seconds = 600;
  const save = (kind, id, more) => records.save(kind, id, { payload: {}, seconds: seconds++, ...more });
  const has = (kind, ids) => Promise.all(ids.map(async (id) => (await records.find(kind, id)) !== undefined));
  const count = async () => (await db.selectFrom("sign_in_records").select("hash").execute()).length;

  // A flood from one address displaces only itself.
  await save("Client", "approved", { stranger: "flood" });
  await save("Client", "approved", {});
  await save("Client", "waiting", { stranger: "honest" });
  for (let n = 0; n < 10; n++) await save("Client", `flood ${n}`, { stranger: "flood" });
  await save("Client", "new", { stranger: "newcomer" });
  expect(await has("Client", ["approved", "waiting", "new", "flood 0"])).toEqual([true, true, true, false]);
  expect(await count()).toBe(6);
  // One from many addresses, all at once, still leaves the client in use.
  await Promise.all([..."abcdefgh"].map((stranger) => save("Client", stranger, { stranger })));
  expect(await has("Client", ["approved"])).toEqual([true]);
  expect(await count()).toBeLessThanOrEqual(6);
  await db.deleteFrom("sign_in_records").execute();

  const { id: tokenId } = await tokens.create({ name: "grant" });
  for (const id of "1234") await save("RefreshToken", id, { tokenId });
  expect(await has("RefreshToken", [..."1234"])).toEqual([false, true, true, true]);
  const firsts = await Promise.all([1, 2, 3].map(() => records.consume("RefreshToken", "4")));
  expect(firsts.filter(Boolean)).toHaveLength(1);
  expect(await records.consume("RefreshToken", "3")).toBe(false);

  await save("Interaction", "old", { seconds: -1 });
  expect([await has("Interaction", ["old"]), await count()]).toEqual([[false], 4]);
  await records.sweep();
  expect(await count()).toBe(3);
  await tokens.revoke(tokenId);
  expect(await count()).toBe(0);
});
