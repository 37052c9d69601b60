import type { DisplayBlock } from "./blocks.ts";

const REQUIRED_TEXT: Record<DisplayBlock["type"], string[]> = {
  text: ["text"],
  markdown: ["markdown"],
  code: ["code"],
  json: [],
  image: ["mimeType", "data"],
  audio: ["mimeType", "data"],
  link: ["url"],
  resource: ["uri", "text"],
};

/** Throws for what the type checker would catch, and for binary data that is not base64. */
export function assertBlock(block: DisplayBlock): void {
  const missing = REQUIRED_TEXT[block.type]?.find((field) => typeof Reflect.get(block, field) !== "string");
  if (missing)
    throw new TypeError(`The ${missing} of a display block of type ${block.type} must be a string.`);
  if ((block.type === "image" || block.type === "audio") && /[^A-Za-z\d+/=\s]/.test(block.data)) {
    throw new TypeError(`The data of an ${block.type} block must be bare base64, not a URL.`);
  }
}
