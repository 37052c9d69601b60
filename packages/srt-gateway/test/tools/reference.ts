import { advertisedSchemas } from "@patchbay/tool-registry";

const INTRODUCTION = `# Tool reference

This page is generated from the tools' definitions, and a test keeps it current.

\`/mcp\` lists HydraSRT's 43 tools. \`/mcp?toolsets=all\` adds the other toolsets, and \`/mcp?toolsets=routes,sources\` narrows the list. A token sees only the tools of its scope or a lower one: \`read\`, then \`operate\`, then \`admin\`.

A result is \`{"data": ...}\`, with \`meta\` for a page. A failure is \`{"error": "message"}\` or \`{"errors": {"field": ["message"]}}\`, with \`hints\` by field where the message is one of HydraSRT's terse ones. [Routes and endpoints](routes.md) explains how the fields work together.`;

function typeOf({ type, items, enum: choices }) {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(", ");
  return type === "array" ? `list of ${items.type}s` : type;
}

/** A record whose fields are described on another tool is not spelt out again. */
function rowsOf({ properties = {}, required = [] }, prefix = "") {
  return Object.entries(properties).flatMap(([name, field]) => {
    const row = `| \`${prefix}${name}\`${required.includes(name) ? " (required)" : ""} | ${typeOf(field)} | ${field.description ?? ""} |`;
    return field.type === "object" && !field.description ? [row, ...rowsOf(field, `${name}.`)] : [row];
  });
}

function section(tool) {
  const rows = rowsOf(advertisedSchemas(tool).inputSchema);
  const table =
    rows.length > 0
      ? ["| Argument | Type | Meaning |", "|---|---|---|", ...rows].join("\n")
      : "No arguments.";
  const description = tool.description.replace(/\{".*?\}(?=\.|$)/g, "`$&`");
  return `### ${tool.name}\n\nScope \`${tool.scopes[0]}\`. ${description}\n\n${table}`;
}

/** The text of docs/gateway/tools.md. */
export function toolReference(tools) {
  const toolsets = [...new Set(tools.map(({ toolset }) => toolset))].map((name) => ({
    name,
    members: tools.filter(({ toolset }) => toolset === name),
  }));
  const links = ({ members }) => members.map(({ name }) => `[${name}](#${name})`).join(", ");
  const contents = [
    "| Toolset | Tools |",
    "|---|---|",
    ...toolsets.map((toolset) => `| \`${toolset.name}\` | ${links(toolset)} |`),
  ];
  const body = toolsets.flatMap(({ name, members }) => [`## Toolset ${name}`, ...members.map(section)]);
  return `${[INTRODUCTION, contents.join("\n"), ...body].join("\n\n")}\n`;
}
