import Table from "cli-table3";
import { Option } from "commander";

export function tableText(head: string[], rows: string[][]): string {
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  table.push(...rows);
  return table.toString();
}

export function timeText(time: string | null): string {
  return time === null ? "never" : `${time.slice(0, 16).replace("T", " ")} UTC`;
}

export function routesText(tags: string[] | null): string {
  if (tags === null) return "all routes";
  return tags.length === 0 ? "no routes" : `routes tagged ${tags.join(" or ")}`;
}

export const tagsOption = () =>
  new Option("--tags <tags>", "only the routes with one of these tags exist for it, with commas").argParser(
    (names, earlier: string[] = []) => [...earlier, ...names.split(",")],
  );
