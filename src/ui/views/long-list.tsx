import { useSignal } from "@preact/signals";
import type { ComponentChild } from "preact";

const AT_A_TIME = 100;

/** A list that draws its first items, and more on request, so that thousands do not hold the page up. */
export function LongList<Item>({
  items,
  children,
}: {
  items: Item[];
  children(item: Item, i: number): ComponentChild;
}) {
  const shown = useSignal(AT_A_TIME);
  const rest = items.length - shown.value;
  return (
    <ul>
      {items.slice(0, shown.value).map(children)}
      {rest > 0 && (
        <li key="/more">
          <button type="button" class="place-link" onClick={() => (shown.value += AT_A_TIME)}>
            Show more ({rest.toLocaleString("en")} left)
          </button>
        </li>
      )}
    </ul>
  );
}
