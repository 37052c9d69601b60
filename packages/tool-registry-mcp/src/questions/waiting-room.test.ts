import { expect, onTestFinished, test } from "vitest";
import { Dialogue } from "./dialogue.ts";
import { WaitingRoom } from "./waiting-room.ts";

test("a server's first two questions, asked at once, both wait for their answers", async () => {
  const room = new WaitingRoom();
  onTestFinished(() => room.close());
  const dialogues = [1, 2].map(() => new Dialogue(async () => {}));
  const transcript = { name: "question", key: "answer", answers: [] };
  const tickets = await Promise.all(dialogues.map((dialogue) => room.put("subject", dialogue, transcript)));
  for (const [index, ticket] of tickets.entries()) {
    expect((await room.take("subject", ticket))?.dialogue).toBe(dialogues[index]);
  }
});
