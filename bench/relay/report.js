export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share + 0.5)];
}

export const median = (values) => percentile(values, 0.5);

/** Prints a Markdown table row by row, because each row takes a while. */
export function table(title, columns) {
  const row = (cells) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n${title}\n`);
  row(columns);
  row(columns.map(() => "---"));
  return row;
}
