import { type Caller, hasScopes, type Prompt } from "@patchbay/tool-registry";

/** Prompts, as each caller may see them. */
export class PromptCatalog {
  readonly #prompts = new Map<string, Prompt>();

  constructor(prompts: readonly Prompt[]) {
    for (const prompt of prompts) {
      if (this.#prompts.has(prompt.name)) throw new Error(`Two prompts have the name "${prompt.name}".`);
      this.#prompts.set(prompt.name, prompt);
    }
  }

  list(caller: Caller | undefined): Prompt[] {
    return [...this.#prompts.values()].filter((prompt) => hasScopes(caller, prompt));
  }

  find(name: string, caller: Caller | undefined): Prompt | undefined {
    const prompt = this.#prompts.get(name);
    return prompt && hasScopes(caller, prompt) ? prompt : undefined;
  }
}
