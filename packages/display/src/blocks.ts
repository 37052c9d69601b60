/** One piece of a result, meant for a person or a model to read. Binary data is base64. */
export type DisplayBlock =
  | { type: "text"; text: string }
  | { type: "markdown"; markdown: string }
  | { type: "code"; language?: string; code: string }
  | { type: "json"; value: unknown }
  | { type: "image"; mimeType: string; data: string }
  | { type: "audio"; mimeType: string; data: string }
  | { type: "link"; url: string; title?: string }
  | { type: "resource"; uri: string; mimeType?: string; text: string };
