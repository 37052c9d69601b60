import type { Control, Instructions, PROGRAMS } from "@patchbay/srt-control";

export type Program = keyof typeof PROGRAMS;
type ConnectInfo = ReturnType<Control["connectInfo"]>;

export const USUAL_PROGRAMS_NOTE =
  "Where obs is not listed, it takes ffmpeg's URL. For another program's dialect, give program.";

function usualPrograms({ obs, ffmpeg }: ConnectInfo["clients"]): Program[] {
  return obs?.url === ffmpeg?.url ? ["ffmpeg", "vmix_makito"] : ["obs", "ffmpeg", "vmix_makito"];
}

/** Many endpoints' connect info, short enough for a model: what is said of several is said once, under a number. */
export class CrewSheet {
  readonly #numbers = new Map<string, number>();
  readonly #program: Program | undefined;

  constructor(program: Program | undefined) {
    this.#program = program;
  }

  row(route: string, { kind, name, warnings, clients, link_expires_at }: ConnectInfo) {
    const remarks = [...warnings];
    const shown: Partial<Record<Program, Instructions>> = {};
    for (const program of this.#program ? [this.#program] : usualPrograms(clients)) {
      const { url, fields, note } = clients[program] ?? {};
      if (url || fields) shown[program] = { ...(url && { url }), ...(fields && { fields }) };
      if (note) remarks.push(`${program}: ${note}`);
    }
    for (const text of remarks) this.#numbers.set(text, this.#numbers.get(text) ?? this.#numbers.size + 1);
    const numbers = remarks.map((text) => this.#numbers.get(text) as number);
    return {
      route,
      kind,
      name,
      clients: shown,
      ...(link_expires_at && { link_expires_at }),
      remarks: numbers,
    };
  }

  /** By number, the remarks of these rows. */
  remarksOf(rows: { remarks: number[] }[]): Record<number, string> {
    const used = new Set(rows.flatMap(({ remarks }) => remarks));
    return Object.fromEntries(
      [...this.#numbers].flatMap(([text, number]) => (used.has(number) ? [[number, text]] : [])),
    );
  }
}
