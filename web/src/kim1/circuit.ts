// The KIM-1's circuit board, to the left of its keypad: chips, tracks and two edge connectors.

import { svg } from "../dom";

function row<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Upright, with its pins to the left and right. The large ones are ceramic, with a gold lid. */
function chip(x: number, y: number, pins: number, name = ""): SVGElement {
  const isCeramic = pins === 40;
  const [width, height] = [isCeramic ? 30 : 14, pins * 2.5];
  const legs = row(pins / 2, (pin) => `M-3 ${2.5 + 5 * pin}h${width + 6}`).join("");
  const label = { transform: `translate(${width / 2} ${height / 2}) rotate(-90)`, dy: ".35em" };
  return svg(
    "g",
    { transform: `translate(${x} ${y})`, class: isCeramic ? "ceramic" : "plastic" },
    svg("path", { d: legs, class: "pins" }),
    svg("rect", { width, height, rx: 1 }),
    isCeramic && svg("rect", { x: 4, y: 25, width: 22, height: 50, rx: 2, class: "lid" }),
    svg("text", label, name),
  );
}

function connector(y: number): SVGElement {
  const fingers = row(22, (finger) => `M0 ${y + 7 * finger}h17`).join("");
  return svg("path", { d: fingers, class: "fingers" });
}

function resistor(x: number, y: number): SVGElement {
  return svg(
    "g",
    { transform: `translate(${x} ${y})` },
    svg("path", { d: "M-6 0h26", class: "leads" }),
    svg("rect", { y: -2.5, width: 14, height: 5, rx: 2, fill: "#b98a55" }),
    svg("path", { d: "M3.5-2.5v5m3-5v5m3-5v5", stroke: "#5a2317", "stroke-width": 1.2 }),
  );
}

export function circuit(): SVGElement {
  const tracks = [
    ...row(22, (n) => `M17 ${30 + 7 * n}h${6 + n / 2}l${12 + n} ${12 + (n % 2)}H${200 - n}`),
    ...row(22, (n) => `M17 ${225 + 7 * n}h${18 - n / 2}l14-14H${96 + 3 * n}l16-16H210`),
    ...row(8, (n) => `M${88 + 3 * n} 40V392`),
  ];
  return svg(
    "svg",
    { class: "circuit", viewBox: "0 0 210 400", "aria-hidden": "true" },
    svg("path", { d: tracks.join(""), class: "tracks" }),
    connector(30),
    connector(225),
    chip(48, 52, 40, "6502"),
    chip(48, 166, 40, "6530-003"),
    chip(48, 280, 40, "6530-002"),
    ...row(8, (n) => chip(108 + 25 * (n % 4), 56 + 52 * Math.floor(n / 4), 16, "6102")),
    ...row(4, (n) => chip(108 + 25 * n, 170, 14)),
    ...row(3, (n) => chip(108 + 25 * n, 340, 16)),
    ...row(14, (n) => resistor(114 + 34 * (n % 2), 232 + 13 * Math.floor(n / 2))),
    svg("rect", { x: 182, y: 236, width: 18, height: 40, rx: 8, class: "crystal" }),
    svg("text", { x: 48, y: 33, class: "name" }, "KIM-1"),
    svg("text", { x: 200, y: 33, class: "maker" }, "MOS"),
  );
}
