// The machine's own panel, and the search as it goes.

import { digits } from "../digits";
import { button, type Child, h, show } from "../dom";
import { duration, grouped, type ProgramInfo } from "../programs";
import type { Search } from "./search";
import type { GameState } from "./state";

const SPEEDS = { authentic: "Period speed", "10x": "10×", max: "Full speed" };
const KEYS_SHOWN = 9;
const CHANGES_SHOWN = 4;

export class MachinePanel {
  private readonly face = h("div", { class: "machine-face" });
  private readonly figures = h("div");
  private readonly speeds = Object.entries(SPEEDS).map(([speed, label]) =>
    button(label, () => this.setSpeed(speed), { value: speed }),
  );
  private readonly speedGroup = h(
    "div",
    { class: "segmented", role: "group", "aria-label": "Speed" },
    ...this.speeds,
  );
  readonly element = h(
    "section",
    { class: "card machine", "aria-label": "The machine and its search" },
    this.face,
    this.figures,
    this.speedGroup,
  );

  constructor(private readonly setSpeed: (speed: string) => void) {}

  show(state: GameState, { machine }: ProgramInfo, search?: Search): void {
    this.face.hidden = this.speedGroup.hidden = !machine;
    for (const speed of this.speeds) speed.ariaPressed = String(speed.value === state.speed);
    if (machine) show(this.face, ...face(machine, search));
    show(this.figures, ...figures(machine?.name, search));
  }
}

function face(machine: NonNullable<ProgramInfo["machine"]>, search?: Search): Child[] {
  const lamp = h("span", { class: search?.isRunning ? "lamp lit" : "lamp" });
  const rate = `${Number((machine.hertz / 1e6).toFixed(2))} million cycles a second`;
  const plate = h("p", { class: "plate", title: rate }, machine.name, lamp);
  if (!machine.hasDigits) {
    const cycles = grouped((search?.machineSeconds ?? 0) * machine.hertz);
    return [plate, h("p", { class: "counter" }, cycles), h("p", {}, "cycles of this search")];
  }
  const { digits: lit, reading } = search?.sample ?? {};
  const idle = search?.isRunning ? "trying moves" : "waiting for a move";
  const keys = (search?.keys ?? []).slice(-KEYS_SHOWN).map((key) => h("kbd", {}, key));
  return [
    plate,
    digits(lit ?? Array(6).fill(0), `The display shows ${reading?.trim() || "nothing"}`),
    h("p", {}, search?.finding?.meaning ?? idle),
    h("p", { class: "keyed", title: "The keys that the operator pressed" }, ...keys),
  ];
}

function figures(machine: string | undefined, search?: Search): Child[] {
  const { sample, finding } = search ?? {};
  const searched = finding?.isFromBook ? undefined : search;
  const figure = (name: string, value: Child, title: string) =>
    h("div", { title }, h("dt", {}, name), h("dd", {}, value || "–"));
  const best = search?.isRunning ? "Best so far" : search?.isHint ? "Hint" : "Move";
  const counts = h(
    "dl",
    { class: "search-figures" },
    figure(best, sample?.san, "The move that it would play"),
    figure("Score", sample?.score?.toString(), "In the program's own units"),
    figure("Depth", searched?.sample?.depth?.toString(), "The look-ahead"),
    figure("Arcs", searched && grouped(sample?.arcs ?? 0), "The moves that it has tried"),
  );
  const period = searched && duration(searched.machineSeconds);
  const real = searched && duration(searched.realSeconds);
  const ratio = searched?.finding ? searched.machineSeconds / searched.realSeconds : 0;
  const times = h(
    "dl",
    { class: "search-figures times" },
    machine && figure("Period time", period, `What the ${machine} would have taken`),
    figure("Real time", real, "What it took here"),
    machine &&
      figure("Faster", ratio >= 2 && ratio < Infinity && `${grouped(ratio)}×`, "The ratio"),
  );
  return [counts, times, changes(search)];
}

function changes(search?: Search): Child {
  const rows = (search?.changes ?? []).slice(-CHANGES_SHOWN).map((sample) => {
    const when = `after ${grouped(sample.arcs)} arcs`;
    return h("li", {}, h("b", {}, sample.san), h("span", {}, sample.score?.toString()), when);
  });
  const absent = search?.finding?.isFromBook
    ? "From its stored opening, with no search."
    : "Each better move that it finds is listed here.";
  return h(
    "ol",
    { class: "changes", "aria-label": "The latest changes of its mind" },
    ...(rows.length && !search?.finding?.isFromBook ? rows : [h("li", { class: "none" }, absent)]),
  );
}
