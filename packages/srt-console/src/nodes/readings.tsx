import { SimpleGrid, Text } from "@mantine/core";
import { bitrate } from "@patchbay/wording";
import { size } from "../format.ts";
import classes from "./meter.module.css";
import type { Machine } from "./node.ts";

function Meter({ name, percent, note }: { name: string; percent: number; note?: string }) {
  const tone = percent >= 95 ? "bad" : percent >= 80 ? "warning" : "good";
  return (
    <div data-tone={tone}>
      <Text size="xs" c="dimmed" truncate title={name}>
        {name}
      </Text>
      <Text size="lg" fw={600} className="figures">
        {Math.round(percent)} %{" "}
        <Text span size="xs" c="dimmed">
          {note}
        </Text>
      </Text>
      <div className={classes.meter}>
        <div style={{ width: `${percent}%` }} />
      </div>
    </div>
  );
}

/** How busy a machine is. */
export function Readings({ node }: { node: Machine }) {
  const {
    cpu,
    ram,
    la,
    storage,
    network_in_bytes_per_sec: bytesIn,
    network_out_bytes_per_sec: bytesOut,
  } = node;
  if (cpu === null || ram === null) return null;
  return (
    <>
      <SimpleGrid cols={{ base: 2, xs: 3 }}>
        <Meter name="CPU" percent={cpu} />
        <Meter name="Memory" percent={ram} />
        {Object.values(storage).map(({ mountpoint, used_percent, free_bytes }) => (
          <Meter
            key={mountpoint}
            name={`Disk ${mountpoint}`}
            percent={used_percent}
            note={`${size(free_bytes)} free`}
          />
        ))}
      </SimpleGrid>
      <Text size="sm" c="dimmed" className="figures">
        Network {bitrate((bytesIn ?? 0) * 8)} in, {bitrate((bytesOut ?? 0) * 8)} out
        <br />
        Load {la}
      </Text>
    </>
  );
}
