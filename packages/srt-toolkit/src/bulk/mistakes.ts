import { ControlError, InvalidError, type Mistake, MOST_MISTAKES } from "@patchbay/srt-control";
import { under } from "./read-list.ts";

/** Gathers what is wrong with a list, each under its path, such as `routes.3.sources.0.latency`. */
export class Mistakes {
  readonly all: Mistake[];
  /** By the id of a route or an endpoint. */
  readonly #paths = new Map<string | undefined, string>();

  constructor(known: Mistake[]) {
    this.all = [...known];
  }

  add(mistakes: Mistake[], path?: string): void {
    this.all.push(...(path ? under(path, mistakes) : mistakes));
  }

  /** Says where in the list a route or an endpoint is, for the checks that know only its id. */
  place(id: string, path: string): void {
    this.#paths.set(id, path);
  }

  /** Gives another id the same place, and returns it. */
  renamed(id: string, newId: string): string {
    const path = this.#paths.get(id);
    if (path) this.place(newId, path);
    return newId;
  }

  /** Runs a step for one route, and keeps its refusal for later. */
  noting<Result>(path: string, step: () => Result): Result | undefined {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof ControlError)) throw error;
      this.add(this.#located(error, path));
      return undefined;
    }
  }

  /** What to throw for a failed call: the checks' refusal, together with the mistakes that were found before them. */
  refusal(error: unknown): unknown {
    if (!(error instanceof ControlError)) return error;
    const isAboutList =
      error instanceof InvalidError || (error.code !== "protected" && this.#paths.has(error.routeId));
    if (!isAboutList && this.all.length === 0) return error;
    const all = [...this.all, ...(isAboutList ? this.#located(error) : [])];
    // One in the defaults is found in every route.
    const distinct = new Map(all.map((one) => [`${one.field} ${one.message}`, one]));
    const told = [...distinct.values()];
    if (told.length <= MOST_MISTAKES) return new InvalidError(...told);
    const more = { field: "routes", message: `have ${told.length - MOST_MISTAKES + 1} more mistakes` };
    return new InvalidError(...told.slice(0, MOST_MISTAKES - 1), more);
  }

  #located(error: ControlError, fallback?: string): Mistake[] {
    const ofRoute = this.#paths.get(error.routeId) ?? fallback;
    if (!(error instanceof InvalidError)) return [{ field: String(ofRoute), message: error.message }];
    return error.all.flatMap((mistake) => {
      const path = this.#paths.get(mistake.endpointId) ?? this.#paths.get(mistake.routeId) ?? ofRoute;
      return path ? under(path, [mistake]) : mistake;
    });
  }
}
