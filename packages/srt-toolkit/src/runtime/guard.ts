import { type ToolContext, ToolError } from "@patchbay/tool-registry";
import type { Interruption } from "./interruptions.ts";

const nameOf = ({ route }: Interruption) => JSON.stringify(route.settings.name);

/** Refuses what would interrupt a protected route, and returns what to ask the user about the rest. */
export function questionAbout(interruptions: Interruption[], context: ToolContext): string | undefined {
  const forbidden = interruptions.find(({ route }) => route.settings.protected);
  if (forbidden) {
    throw new ToolError(
      `Route ${nameOf(forbidden)} is protected, and this would ${forbidden.effect}. ` +
        "Only a person can clear the protection, in the console or with patchbay-srt unprotect.",
      { code: "protected" },
    );
  }
  const noticed = interruptions.filter(({ onAir }) => onAir);
  if (noticed.length === 0 || !context.canConfirm) return undefined;
  return `${noticed.map((one) => `Route ${nameOf(one)} is on air. This will ${one.effect}.`).join(" ")} Go ahead?`;
}

export async function requireConsent(question: string, context: ToolContext): Promise<void> {
  if (await context.confirm(question)) return;
  throw new ToolError("The user did not confirm, so nothing was changed.", { code: "declined" });
}

/** The on-air guard, for an act that changes nothing stored. */
export async function guard(interruption: Interruption, context: ToolContext): Promise<void> {
  const question = questionAbout([interruption], context);
  if (question) await requireConsent(question, context);
}
