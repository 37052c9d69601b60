import { expect, test } from "vitest";
import * as engine from "./index.ts";

test("the public names", () => {
  expect(Object.keys(engine).sort()).toMatchInlineSnapshot(`
    [
      "DEFAULT_LATENCY_MS",
      "DEFAULT_MERGE_WINDOW_MS",
      "MAX_RECEIVERS",
      "MERGE_WINDOW_RANGE_MS",
      "PROTOCOL_VERSION",
      "SRT_TUNING_RANGES",
      "UDP_BUFFER_BYTES",
      "attachEngine",
      "checkLibsrt",
      "describeRefusal",
      "describeSwitchReason",
      "endWithParent",
      "hostAndPort",
      "hostEngine",
      "isLoss",
      "isMulticast",
      "listenerPicker",
      "reconnects",
      "sharingObstacle",
      "startEngine",
    ]
  `);
});
