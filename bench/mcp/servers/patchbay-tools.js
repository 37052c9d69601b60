import { defineTool, ToolRegistry } from "@patchbay/tool-registry";
import { TOOLS } from "../tools.js";

export const source = new ToolRegistry(
  TOOLS.map(({ name, description, schema, run }) =>
    defineTool({ name, description, inputJsonSchema: schema, handler: (args) => ({ data: run(args) }) }),
  ),
);
