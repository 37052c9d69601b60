import type { Condition } from "@patchbay/srt-toolkit";
import { plainWords } from "../plain-words.ts";
import { Notice } from "../ui/notice.tsx";

/** What is wrong with the gateway as a whole. */
export function Conditions({ conditions }: { conditions: Condition[] }) {
  return conditions.map(({ severity, message, fix }) => (
    <Notice key={message} tone={severity === "error" ? "bad" : "warning"}>
      {plainWords(`${message} ${fix}`)}
    </Notice>
  ));
}
