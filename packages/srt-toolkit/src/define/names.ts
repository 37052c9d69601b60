import { ControlError } from "@patchbay/srt-control";

/** A name as it is compared: whatever its case, its spaces and the way that its accents were typed. */
export const folded = (text: string): string => text.trim().replace(/\s+/g, " ").normalize().toLowerCase();

/** True of every route where no tag is asked for. */
export const hasTag = ({ tags }: { tags: string[] }, tag: string | undefined): boolean =>
  !tag || tags.some((one) => folded(one) === folded(tag));

export function noSuchTag(tag: string): ControlError {
  return new ControlError("not_found", `No route has the tag ${JSON.stringify(tag.trim())}. See list_tags.`);
}
