import { Document, isScalar, visit } from "yaml";
import type { RawRecord } from "../define/raw-input.ts";
import { FIRST_LINE, LAST_LINE } from "./frame.ts";

/** Exported routes as a file's text. It reads the same to a YAML 1.1 parser, which takes `off` for false. */
export function toYaml(routes: RawRecord[]): string {
  const document = new Document({ routes }, { aliasDuplicateObjects: false, compat: "yaml-1.1" });
  visit(document, {
    Seq(_, list, parents) {
      list.flow = list.items.every(isScalar);
      const isTop = parents.length === 3;
      if (isTop)
        for (const route of list.items.slice(1)) Object.assign(route as object, { spaceBefore: true });
    },
  });
  const body = document.toString({ lineWidth: 0, flowCollectionPadding: false, blockQuote: false });
  return `${FIRST_LINE}, for patchbay-srt apply. References stand for the secrets.\n${body}${LAST_LINE}\n`;
}
