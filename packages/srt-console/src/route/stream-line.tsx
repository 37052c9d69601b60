import { Text } from "@mantine/core";
import { bitrate } from "@patchbay/wording";
import type { SourceHealth } from "../api/types.ts";

/** What a source's transport stream carries. */
export function StreamLine({ stream }: { stream: NonNullable<SourceHealth["stream"]> }) {
  return stream.programs.map(({ number, streams }) => (
    <Text key={number} size="sm" c="dimmed" className="figures">
      Program {number}:{" "}
      {streams
        .map(({ codec, pid, bitrate_bps }) => `${codec} on PID ${pid}, ${bitrate(bitrate_bps)}`)
        .join(" · ")}
    </Text>
  ));
}
