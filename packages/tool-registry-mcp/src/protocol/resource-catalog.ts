import { unescape as unescapeQuery } from "node:querystring";
import { UriTemplate } from "@modelcontextprotocol/server";
import {
  type Caller,
  hasScopes,
  type Resource,
  type ResourceBody,
  type ResourceTemplate,
  type ToolContext,
} from "@patchbay/tool-registry";

// Matching some templates takes more than linear time.
const LONGEST_URI = 2048;

interface Found {
  mimeType?: string;
  scopes?: readonly string[];
  read(context: ToolContext): ResourceBody | Promise<ResourceBody>;
}

/** Resources and templates, as each caller may see them. */
export class ResourceCatalog {
  readonly #resources = new Map<string, Resource>();
  readonly #templates = new Map<ResourceTemplate, UriTemplate>();

  constructor(items: readonly (Resource | ResourceTemplate)[]) {
    const seen = new Set<string>();
    for (const item of items) {
      const address = "uri" in item ? item.uri : item.uriTemplate;
      if (seen.has(address)) throw new Error(`Two resources have the address "${address}".`);
      if (!/^[a-z][a-z\d+.-]*:/i.test(address)) {
        throw new Error(`The resource address "${address}" needs a scheme, as in notes://today.`);
      }
      seen.add(address);
      if ("uri" in item) this.#resources.set(item.uri, item);
      else this.#templates.set(item, new UriTemplate(item.uriTemplate));
    }
  }

  resources(caller: Caller | undefined): Resource[] {
    return [...this.#resources.values()].filter((resource) => hasScopes(caller, resource));
  }

  templates(caller: Caller | undefined): ResourceTemplate[] {
    return [...this.#templates.keys()].filter((template) => hasScopes(caller, template));
  }

  /** The first match decides, so that a looser template is no way round the scopes of a resource. */
  find(uri: string, caller: Caller | undefined): Found | undefined {
    const found = this.#resources.get(uri) ?? this.#matchTemplate(uri);
    return found && hasScopes(caller, found) ? found : undefined;
  }

  #matchTemplate(uri: string): Found | undefined {
    if (uri.length > LONGEST_URI) return undefined;
    for (const [template, pattern] of this.#templates) {
      const match = pattern.match(uri);
      if (!match) continue;
      const variables = Object.fromEntries(
        Object.entries(match).map(([name, raw]) => [name, unescapeQuery(`${raw}`)]),
      );
      const { mimeType, scopes } = template;
      return { mimeType, scopes, read: (context) => template.read(variables, context) };
    }
    return undefined;
  }
}
