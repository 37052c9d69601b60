type Cell = string | number | null;

/**
 * Where a spreadsheet could start a formula: at the start of a cell, or after what it may take for the end of
 * one, since it splits at semicolons in many countries.
 */
const BEFORE_A_FORMULA = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

function field(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  return `"${cell.replace(BEFORE_A_FORMULA, "$1'").replaceAll('"', '""')}"`;
}

/** RFC 4180. Without the byte order mark, Excel would not read it as UTF-8. */
export const toCsv = (rows: Cell[][]): string =>
  `\uFEFF${rows.map((row) => `${row.map(field).join(",")}\r\n`).join("")}`;
