import type { CompleteRequestParams, CompleteResult } from "@modelcontextprotocol/server";
import { type Completer, ToolError } from "@patchbay/tool-registry";
import { type Exchange, plainContext } from "./exchange.ts";
import { findPrompt } from "./prompts.ts";

// The protocol's limit.
const MOST_VALUES = 100;

export async function complete(exchange: Exchange, params: CompleteRequestParams): Promise<CompleteResult> {
  const context = { ...plainContext(exchange), arguments: params.context?.arguments ?? {} };
  const values = (await completerFor(exchange, params)?.(params.argument.value, context)) ?? [];
  const total = values.length;
  return { completion: { values: values.slice(0, MOST_VALUES), total, hasMore: total > MOST_VALUES } };
}

function completerFor(exchange: Exchange, { ref, argument }: CompleteRequestParams): Completer | undefined {
  if (ref.type === "ref/prompt") return findPrompt(exchange, ref.name).arguments?.[argument.name]?.complete;

  const { service, peer } = exchange;
  const template = service.resources?.templates(peer.caller).find((item) => item.uriTemplate === ref.uri);
  if (!template) throw new ToolError(`Unknown resource template: ${ref.uri}`);
  const completers = template.complete ?? {};
  return Object.hasOwn(completers, argument.name) ? completers[argument.name] : undefined;
}
