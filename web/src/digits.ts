// Seven-segment digits, as red light-emitting diodes.

import { svg } from "./dom";

/** Segments a to g, in a cell of 34 by 56. */
const SEGMENTS = [
  "M8 4l3-3h14l3 3-3 3H11z",
  "M29 5l3 3v16l-3 3-3-3V8z",
  "M29 29l3 3v16l-3 3-3-3V32z",
  "M8 52l3-3h14l3 3-3 3H11z",
  "M7 29l3 3v16l-3 3-3-3V32z",
  "M7 5l3 3v16l-3 3-3-3V8z",
  "M8 28l3-3h14l3 3-3 3H11z",
];
const PITCH = 40;
/** Six digits are an address and a byte, and stand apart. */
const GAP = 16;

/** Bits 0 to 6 of each number are the segments a to g. `reading` is for a screen reader. */
export function digits(lit: ArrayLike<number>, reading: string): SVGElement {
  const left = (index: number) => index * PITCH + (lit.length === 6 && index >= 4 ? GAP : 0);
  const cells = Array.from(lit, (bits, index) =>
    svg(
      "g",
      { transform: `translate(${left(index) + 6} 2) skewX(-6)` },
      ...SEGMENTS.map((d, bit) => svg("path", { d, class: bits & (1 << bit) ? "lit" : undefined })),
    ),
  );
  const viewBox = `0 0 ${left(lit.length - 1) + PITCH + 2} 60`;
  return svg("svg", { class: "digits", viewBox, role: "img", "aria-label": reading }, ...cells);
}
