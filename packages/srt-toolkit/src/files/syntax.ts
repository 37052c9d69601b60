import { type ErrorCode, LineCounter, parseDocument } from "yaml";
import { FileError } from "./file-error.ts";

const QUOTE_IT = "If it is text, put it in quotes.";
const INDENTED = "Check its indentation, and that a colon and a space follow each field's name.";
const UNCLOSED = "A quote, bracket, comma or colon is missing here or above, or the file is cut short.";

/** The library's own messages quote the source, which may hold a passphrase. */
const WORDS: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: "This line is indented with a tab. YAML takes only spaces.",
  BAD_INDENT: `This line does not line up with its neighbours, or a bracket above is not closed. ${INDENTED}`,
  BLOCK_AS_IMPLICIT_KEY: `A value runs into a field here. ${INDENTED} Put a value that holds ": " in quotes.`,
  MULTILINE_IMPLICIT_KEY: `A field's name runs over two lines here. ${INDENTED}`,
  MISSING_CHAR: UNCLOSED,
  BAD_DQ_ESCAPE: "A backslash in double quotes starts an escape. Write it twice, or use single quotes.",
  BAD_SCALAR_START: `A value starts with a sign that YAML keeps for itself. ${QUOTE_IT}`,
  TAG_RESOLVE_FAILED: `A value starts with "!", which makes it a YAML tag. ${QUOTE_IT}`,
  MULTIPLE_DOCS: 'A second document starts here. Remove the "---", and list all routes under one "routes:".',
  RESOURCE_EXHAUSTION: "This is nested too deeply.",
};
const OTHERWISE =
  "This is not valid YAML or JSON. Check its indentation and commas, and put a value with signs in it in quotes.";

/** What comes along when a file is pasted from a page or a chat, and the library takes for something else. */
const PASTED: [RegExp, string][] = [
  [/^\s*```/, "This is a Markdown code fence. Remove it, and the one that closes it."],
  [/^\s*\/[/*]/, 'A comment starts with "#" here, in JSON too.'],
  [/(^|[:-]) *\u00a0/, "This line has a no-break space. Type a plain one in its place."],
];

/** Parses YAML, of which JSON is a part. Every value stays text, since only its field knows what `0123` or `no` is. */
export function parseSyntax(file: string, text: string) {
  const lineCounter = new LineCounter();
  // The library's check for repeated keys takes quadratic time.
  const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, lineCounter } as const;
  const { contents, errors, warnings } = parseDocument(text, options);
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const isTag = ({ code }: { code: ErrorCode }) => code === "TAG_RESOLVE_FAILED";
  // What follows the first error is mostly its echo.
  const [first] = [...errors, ...warnings.filter(isTag)].sort((a, b) => a.pos[0] - b.pos[0]);
  if (!first) return { contents, lineAt };
  const line = lineAt(Math.min(first.pos[0], text.trimEnd().length));
  const source = text.split("\n", line).at(-1) ?? "";
  const pasted = PASTED.find(([pattern]) => pattern.test(source))?.[1];
  throw new FileError(file, [{ line, message: pasted ?? WORDS[first.code] ?? OTHERWISE }]);
}
