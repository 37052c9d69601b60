/** A word, a number or a character of a script that has no spaces, with whatever follows it. */
const WORD = /(?:\p{sc=Han}|\p{sc=Hiragana}|\p{sc=Katakana}|\p{N}+|[^\P{L}\p{sc=Han}]+|^)[^\p{L}\p{N}]*/gu;

export interface NamePart {
  text: string;
  /** Whether this is where the name differs from one that begins as it does. */
  isTelling: boolean;
}

/** Splits each name into what tells it from the others, and what may be cut short where there is no room. */
export function nameParts(names: string[]): Map<string, NamePart[]> {
  const split = names.map((name) => [name, name.match(WORD) ?? []] as const);
  const followers = new Map<string, Set<string>>();
  const before = (words: string[], index: number) => words.slice(0, index).join("").trim();
  for (const [, words] of split) {
    for (const [index, word] of [...words, ""].entries()) {
      const start = before(words, index);
      followers.set(start, (followers.get(start) ?? new Set()).add(word.trim()));
    }
  }
  return new Map(
    split.map(([name, words]) => {
      const parts: NamePart[] = [];
      for (const [index, text] of words.entries()) {
        const isTelling = (followers.get(before(words, index))?.size ?? 0) > 1;
        const last = parts.at(-1);
        if (last?.isTelling === isTelling) last.text += text;
        else parts.push({ text, isTelling });
      }
      return [name, parts];
    }),
  );
}
