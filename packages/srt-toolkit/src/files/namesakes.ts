import { createHash } from "node:crypto";
import { groupBy } from "@patchbay/srt-control";
import { folded } from "../define/names.ts";
import type { RawRecord } from "../define/raw-input.ts";

/** HydraSRT's export has no ids, so routes that share a name are given ones that follow from their order. */
export function tellNamesakesApart(routes: RawRecord[]): void {
  for (const [name, alike] of groupBy(routes, ({ name }) => folded(String(name)))) {
    if (alike.length === 1) continue;
    for (const [index, route] of alike.entries()) {
      const digest = createHash("sha256").update(`${index} ${name}`).digest("hex");
      route.id ??= digest.replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
    }
  }
}
