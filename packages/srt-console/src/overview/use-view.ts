import { useSearchParams } from "wouter";

const CHOICES = ["name", "tag", "health", "order", "layout"] as const;

export type View = Record<(typeof CHOICES)[number], string>;

/** What the overview shows. It lives in the address, so that a wall's view can be bookmarked. */
export function useView(): [View, (changes: Partial<View>) => void] {
  const [params, setParams] = useSearchParams();
  const view = Object.fromEntries(CHOICES.map((choice) => [choice, params.get(choice) ?? ""])) as View;

  function setView(changes: Partial<View>) {
    const chosen = Object.entries({ ...view, ...changes }).filter(([, value]) => value);
    setParams(chosen, { replace: true });
  }
  return [view, setView];
}
