import type { Direction, Endpoint } from "@patchbay/srt-control";

export interface Seat {
  /** The position that its record gives. */
  given?: number | undefined;
  stored?: Pick<Endpoint, "position"> | undefined;
}

/**
 * The position of each listed endpoint and each that is kept. Sources go in the list's order, around those that are
 * kept. Stored numbers stay wherever they already say so.
 */
export function positionsOf(direction: Direction, listed: Seat[], kept: Seat[]): Map<Seat, number> {
  const fixed = ({ given, stored }: Seat) => given ?? stored?.position;
  const isOrdered = direction === "source" && listed.every(({ given }) => given === undefined);
  const order = isOrdered ? around(kept, listed) : [...kept, ...listed];

  const taken = new Set(order.map(fixed));
  let last = -1;
  const positions = order.map((seat) => {
    let position = fixed(seat) ?? last + 1;
    if (fixed(seat) === undefined) while (taken.has(position)) position++;
    last = Math.max(last, position);
    return position;
  });
  const isRising = positions.every((position, index) => position > (positions[index - 1] ?? -1));
  return new Map(
    order.map((seat, index) => [seat, isOrdered && !isRising ? index : (positions[index] as number)]),
  );
}

/** The listed ones take each other's places, and those that are left over come last. */
function around(kept: Seat[], listed: Seat[]): Seat[] {
  const places = [...kept, ...listed]
    .filter(({ stored }) => stored)
    .sort((a, b) => Number(a.stored?.position) - Number(b.stored?.position));
  const queue = [...listed];
  return [...places.map((seat) => (kept.includes(seat) ? seat : (queue.shift() as Seat))), ...queue];
}
