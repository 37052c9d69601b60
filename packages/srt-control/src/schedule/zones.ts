import { brief } from "@patchbay/wording";
import { BLANK, InvalidError } from "../model/control-error.ts";

function knownAs(name: string): string | undefined {
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

/** A zone's IANA name. Abbreviations are refused: BST would be Bangladesh, and EST would have no summer time. */
export function readZone(typed: string): string {
  const name = typed
    .trim()
    .replace(/\s*\/\s*/g, "/")
    .replace(/\s+/g, "_");
  if (/^utc$/i.test(name)) return "UTC";
  const known = name.includes("/") ? knownAs(name) : undefined;
  // Node knows some zones by an older name, such as Asia/Calcutta.
  if (known) return known.toLowerCase() === name.toLowerCase() ? known : name;
  const city = `/${name.split("/").at(-1)}`.toLowerCase();
  const meant = Intl.supportedValuesOf("timeZone").find((zone) => zone.toLowerCase().endsWith(city));
  throw new InvalidError({
    field: "schedule.time_zone",
    message: name ? `${JSON.stringify(brief(typed))} is not the name of a time zone` : BLANK,
    hint: meant
      ? `Did you mean ${meant}?`
      : "Give the zone that the times are in, such as Europe/London, America/New_York or UTC.",
  });
}
