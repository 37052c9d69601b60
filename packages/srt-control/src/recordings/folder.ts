import { access } from "node:fs/promises";
import type { Library } from "@patchbay/recordings";

/** Loads the code for recordings when it is first needed, which on many gateways is never. */
export class RecordingsFolder {
  readonly #root: string;
  #library: Library | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  /** The first recording makes the folder. */
  async isUnused(): Promise<boolean> {
    return !this.#library && (await access(this.#root).catch((error) => error.code)) === "ENOENT";
  }

  async library(): Promise<Library> {
    const { Library } = await import("@patchbay/recordings");
    this.#library ??= new Library(this.#root);
    return this.#library;
  }
}
