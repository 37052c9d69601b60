import { expect, test } from "vitest";
import { startHttp, waitingTool } from "../../test/servers.ts";
import { openSession } from "../../test/wire.ts";

test("a client that reads only JSON is told that its call was aborted", async () => {
  const waiting = waitingTool();
  const session = await openSession((await startHttp({ tools: [waiting.tool] })).url);
  const reply = session.post(
    { id: 7, method: "tools/call", params: { name: "wait" } },
    { accept: "application/json" },
  );
  await expect.poll(() => waiting.signals).toHaveLength(1);
  await session.post({ method: "notifications/cancelled", params: { requestId: 7 } });
  expect(await (await reply).json()).toMatchObject({
    id: 7,
    error: { message: "The request was cancelled." },
  });
});
