import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import type { Explanation, Node } from "../api/explanation";

/** Ties a picture to the editor, both ways. */
export interface SourceLink {
  /** The cursor's. */
  line: number;
  onLine: (line: number) => void;
}

export interface PictureProps {
  explanation: Explanation;
  link: SourceLink;
}

/** A literal is already shown in the text of each node that uses it. */
export function isDrawn(node: Node): boolean {
  return node.kind !== "constant" || node.name !== "";
}

/** The attributes that make an element stand for a node's line. */
export function linked(node: Node, link: SourceLink) {
  return {
    role: "button" as const,
    // Lower case, as SVG wants it.
    tabindex: -1,
    "data-line": node.line,
    "aria-current": node.line === link.line,
    onFocus: () => link.onLine(node.line),
  };
}

/** The linked elements, and which of them is on the line or is the next one after it. */
function itemsIn(picture: HTMLElement, line: number) {
  const items = [...picture.querySelectorAll<HTMLElement>("[data-line]")];
  const distances = items.map(({ dataset }) =>
    Number(dataset.line) < line ? Infinity : Number(dataset.line),
  );
  return { items, nearest: distances.indexOf(Math.min(...distances)) };
}

/**
 * The attributes of a scrolling picture of linked elements. It is one stop for Tab, with the arrow
 * keys moving inside it, and it keeps the element of the cursor's line in sight.
 */
export function useLinkedPicture(
  picture: RefObject<HTMLDivElement>,
  { explanation, link }: PictureProps,
) {
  useEffect(() => {
    const box = picture.current!;
    const { items, nearest } = itemsIn(box, link.line);
    const target = items[nearest]?.getBoundingClientRect();
    if (!target || box.contains(document.activeElement)) return;
    // Not scrollIntoView, which on a phone would carry the editor off the screen.
    const { top, bottom, left, right } = box.getBoundingClientRect();
    if (target.top < top || target.bottom > bottom)
      box.scrollTop += target.top - (top + bottom) / 2;
    if (target.left < left || target.right > right)
      box.scrollLeft += (target.left + target.right - left - right) / 2;
  }, [link.line, explanation]);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const { items, nearest } = itemsIn(picture.current!, link.line);
    const focused = items.indexOf(event.target as HTMLElement);
    items[focused < 0 ? nearest : focused + step]?.focus();
  };
  return { ref: picture, role: "group" as const, tabIndex: 0, onKeyDown };
}
