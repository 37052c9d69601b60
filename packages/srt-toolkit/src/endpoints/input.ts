import { FieldError } from "../tools/errors.ts";
import { without } from "../tools/raw-input.ts";

const SERVER_SET = [
  "id",
  "route_id",
  "created_at",
  "updated_at",
  "lock_version",
  "status",
  "state",
  "started_at",
  "stopped_at",
  "last_probe_at",
  "last_failure_at",
];
const RTMP_FIELDS = ["path", "location"];

/** Drops what the server sets, so that a record that was read can be written back. */
export function tidyEndpoint(endpoint: Record<string, unknown>): Record<string, unknown> {
  const schema = typeof endpoint.schema === "string" ? endpoint.schema.trim().toUpperCase() : "";
  if (["RTMP", "NDI", "YOUTUBE"].includes(schema)) {
    throw new FieldError("schema", `is ${schema}, which is not supported yet; use SRT or UDP`);
  }
  for (const field of RTMP_FIELDS) {
    if (endpoint[field]) throw new FieldError(field, "is for RTMP, which is not supported yet");
  }
  return without(endpoint, [...SERVER_SET, ...RTMP_FIELDS]);
}
