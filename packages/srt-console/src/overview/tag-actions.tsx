import { capitalised, count, firstFew } from "@patchbay/wording";
import { Play, Square } from "lucide-react";
import { change, read } from "../api/tools.ts";
import { plainWords } from "../plain-words.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { LineList } from "../ui/line-list.tsx";
import { notify } from "../ui/notify.ts";

const DONE = { start: "started", stop: "stopped" } as const;
const MOST_NAMED = 10;
type Action = keyof typeof DONE;

interface Outcome {
  counts: Record<string, number>;
  routes: { name: string; result: string; reason?: string; problem?: string }[];
  /** Only a dry run has them. */
  interruptions: string[];
}

const troublesOf = ({ routes }: Outcome) =>
  routes.flatMap(({ name, result, reason, problem }) => {
    if (result === "skipped") return plainWords(`${JSON.stringify(name)} is skipped. ${reason}`);
    return problem ? plainWords(`${JSON.stringify(name)}: ${problem}`) : [];
  });

function questionOf(action: Action, tag: string, plan: Outcome) {
  const total = plan.counts[DONE[action]] ?? 0;
  const named = plan.routes.filter(({ result }) => result === DONE[action]).map(({ name }) => `"${name}"`);
  const onAir = plan.interruptions.length > 0 ? " It interrupts what is in use:" : "";
  return {
    title: `${capitalised(action)} ${count(total, "route")} tagged "${tag}"?`,
    question: `This will ${action} ${firstFew(named, MOST_NAMED, total)}.${onAir}`,
    lines: [
      ...plan.interruptions.map((line) => plainWords(line.replace(/: stop it\.$/, ""))),
      ...troublesOf(plan),
    ],
    action: capitalised(action),
    isHarmless: action === "start",
  };
}

/** Asks once, from a dry run. The gateway's own question is put only if other things are in use by then. */
async function controlTag(action: Action, tag: string) {
  const tryOut = () => read<Outcome>("control_routes", { action, tag, dry_run: true });
  let outcome = await tryOut();
  if (outcome.counts[DONE[action]]) {
    await confirm(questionOf(action, tag, outcome));
    const agreed = new Set(outcome.interruptions);
    const isAgreed = async () => (await tryOut()).interruptions.every((one) => agreed.has(one));
    outcome = await change<Outcome>("control_routes", { action, tag }, undefined, isAgreed);
  }
  const [total, troubles] = [outcome.counts[DONE[action]], troublesOf(outcome)];
  notify({
    title: total ? `${capitalised(DONE[action])} ${count(total, "route")}` : `Nothing to ${action}`,
    message: <LineList lines={troubles} />,
    ...(troubles.length > 0 && { color: "yellow", autoClose: false }),
  });
}

/** They act on every route of the tag, whatever else the wall is filtered by, so the question names the routes. */
export function TagActions({ tag }: { tag: string }) {
  return (
    <>
      <ActionButton
        tool="control_routes"
        leftSection={<Play size={14} />}
        action={() => controlTag("start", tag)}
      >
        Start all
      </ActionButton>
      <ActionButton
        tool="control_routes"
        leftSection={<Square size={14} />}
        action={() => controlTag("stop", tag)}
      >
        Stop all
      </ActionButton>
    </>
  );
}
