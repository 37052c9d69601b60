import { HOUR } from "@patchbay/wording";
import type { Names } from "../events/names.ts";
import type { Failures } from "../failures/failures.ts";
import type { NodeMonitor } from "../machine/node-monitor.ts";
import { Averager } from "../metrics/averager.ts";
import type { MetricsRecorder } from "../metrics/metrics-recorder.ts";
import type { Measurement, Sample } from "../metrics/metrics-store.ts";
import type { HistoryDb, Status } from "../storage/tables.ts";
import { bucketOfAtLeast, bucketsOver } from "./buckets.ts";
import { type Range, rangeMeta } from "./range.ts";

/** A route of a caller who is limited to some, as it is now. */
export interface OwnRoute {
  id: string;
  createdAt: number;
  status: Status;
}

type Period = Pick<Range, "from" | "to">;

/** What queries read from. */
export interface Records {
  db: HistoryDb;
  names: Pick<Names, "routes" | "lookUp">;
  metrics: Pick<MetricsRecorder, "store" | "read" | "failure">;
  /** Set where these routes are the only ones. The rest already holds nothing else. */
  own?: ReadonlyMap<string, OwnRoute>;
  failures: Failures;
  node: Pick<NodeMonitor, "id" | "databasePath">;
  /** Empty for a single gateway. */
  nodeName: string;
  breaks?: ((range: Period, routeId: string | null) => Promise<Map<string, Period[]>>) | undefined;
}

/** For a result's `meta`: a history that is not being written must not read as a quiet night. */
export const warningOf = ({ failures: { worst } }: Records): { warning?: string } =>
  worst ? { warning: `The history may be incomplete. ${worst.message}` } : {};

/** An owner's bucket averages, oldest first, and the `meta` that describes them. */
export async function readSeries(
  { metrics }: Records,
  { owner, measurements, entities }: { owner: string; measurements: Measurement[]; entities?: string[] },
  range: Range,
  maxPoints: number,
) {
  const buckets = bucketsOver(range, maxPoints, metrics.store.resolutionAt(range.from));
  const samples = await metrics.read({ owner, entities, ...buckets });
  const warning = metrics.failure && {
    warning: `New metrics are not being stored. ${metrics.failure.message}`,
  };
  return {
    samples: samples
      .filter(
        ({ measurement, entity }) =>
          measurements.includes(measurement) && (entities?.includes(entity) ?? true),
      )
      .map(rounded)
      .sort((a, b) => a.at - b.at),
    meta: { ...rangeMeta(range), bucket_ms: buckets.bucketMs, ...warning },
  };
}

export type Series = Awaited<ReturnType<typeof readSeries>>;

/** Averages a series' buckets into ones of at least this length. */
export function widen({ samples, meta }: Series, ms: number): Series {
  const bucket_ms = bucketOfAtLeast(ms, Math.max(HOUR, meta.bucket_ms));
  const wider = new Averager(bucket_ms);
  for (const sample of samples) wider.add(sample);
  return { samples: wider.averages().map(rounded), meta: { ...meta, bucket_ms } };
}

function rounded(sample: Sample): Sample {
  const values = { ...sample.values };
  for (const field in values) values[field] = Math.round(Number(values[field]) * 1000) / 1000;
  return { ...sample, values };
}
