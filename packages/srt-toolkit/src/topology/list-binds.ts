import type { Address } from "@patchbay/srt-engine";
import type { Kysely } from "kysely";
import { isEnabled } from "../endpoints/schema.ts";
import { endpointSpec, trySpec } from "../endpoints/spec.ts";
import { DEFAULT_MEDIA_BIND, Network } from "../interfaces/network.ts";
import { loadRoutes } from "../routes/store.ts";
import type { Database } from "../storage/tables.ts";
import { FieldError } from "../tools/errors.ts";
import { bindOf } from "./binds.ts";

/** The UDP ports that the stored routes' enabled endpoints bind when they run. */
export async function listBinds<Schema>(
  database: Kysely<Schema>,
  { mediaBind = DEFAULT_MEDIA_BIND }: { mediaBind?: string } = {},
): Promise<(Address & { routeName: string })[]> {
  const db = database as unknown as Database;
  const network = await Network.load(db, { mediaBind });
  return (await loadRoutes(db)).flatMap(({ endpoints, settings }) =>
    endpoints.filter(isEnabled).flatMap((endpoint) => {
      const spec = trySpec(() => endpointSpec(endpoint, network));
      const bind = spec instanceof FieldError ? undefined : bindOf(spec);
      return bind ? [{ ...bind, routeName: settings.name }] : [];
    }),
  );
}
