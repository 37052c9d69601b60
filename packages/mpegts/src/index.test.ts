import { expect, test } from "vitest";
import * as mpegts from "./index.ts";

test("the public names", () => {
  expect(Object.keys(mpegts).sort()).toMatchInlineSnapshot(`
    [
      "AAC_RATES",
      "Analyzer",
      "Demuxer",
      "Feed",
      "FileCutter",
      "Framer",
      "Loop",
      "MAX_CHUNK_BYTES",
      "Muxer",
      "NULL_PID",
      "PACKET_BYTES",
      "PlayerFeed",
      "ProgramFilter",
      "SYNC_BYTE",
      "Splicer",
      "TICKS_PER_MS",
      "Trailers",
      "WIDE_PACKET_BYTES",
      "kindOf",
      "pidAt",
      "planSplice",
      "withoutTrailers",
    ]
  `);
});
