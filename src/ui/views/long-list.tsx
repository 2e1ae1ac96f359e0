import { useSignal } from "@preact/signals";
import type { ComponentChild } from "preact";

/** A list that draws its first items, and more on request, so that thousands do not hold the page up. */
export function LongList<Item>({
  items,
  atATime = 100,
  children,
}: {
  items: Item[];
  atATime?: number;
  children(item: Item, i: number): ComponentChild;
}) {
  const shown = useSignal(atATime);
  const rest = items.length - shown.value;
  return (
    <ul>
      {items.slice(0, shown.value).map(children)}
      {rest > 0 && (
        <li key="/more">
          <button type="button" class="place-link" onClick={() => (shown.value += atATime)}>
            Show more ({rest.toLocaleString("en")} left)
          </button>
        </li>
      )}
    </ul>
  );
}
