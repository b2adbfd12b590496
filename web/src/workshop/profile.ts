// Where the time of a search goes, routine by routine.

import { Activity } from "../activity";
import { Runner, Stopped } from "../core/runner";
import { button, h, messageOf, show } from "../dom";
import { grouped } from "../programs";
import type { Bench } from "./bench";
import type { Profile } from "./state";

export class Profiler {
  private readonly runner = new Runner();
  private readonly activity = new Activity(this.runner);
  private readonly result = h("div", { "aria-live": "polite" });
  readonly element = h(
    "div",
    { class: "profiler" },
    h(
      "div",
      { class: "strip" },
      button("Profile the search", () => this.measure(), { class: "primary" }),
      h("small", {}, "A routine's time is its own, without that of those it calls."),
    ),
    this.activity.element,
    this.result,
  );

  constructor(private readonly bench: Bench) {}

  outdate(): void {
    this.runner.stop();
    this.result.classList.add("stale");
  }

  private async measure(): Promise<void> {
    const { bench } = this;
    if (this.runner.isBusy) return;
    try {
      await bench.ready();
      const work = this.runner.call("debug_profile", [bench.spec(), bench.position]);
      const profile: Profile = await this.activity.during("Counting every cycle", work);
      show(this.result, h("p", {}, profile.total), this.table(profile));
    } catch (error) {
      if (error instanceof Stopped) return;
      show(this.result, h("p", { class: "bad" }, messageOf(error)));
    }
    this.result.classList.remove("stale");
  }

  private table({ routines, unit }: Profile): HTMLElement {
    const { editor } = this.bench;
    const total = routines.reduce((sum, { cycles }) => sum + cycles, 0);
    const labels = this.bench.subject.file ? editor.labels() : undefined;
    const visit = (name: string) => editor.goTo(editor.labels().get(name) ?? 1);
    const rows = routines.map(({ name, cycles, entries }) => {
      const share = `${((100 * cycles) / total).toFixed(1)}%`;
      return h(
        "tr",
        {},
        h("td", {}, labels?.has(name) ? button(name, () => visit(name), { class: "flat" }) : name),
        h("td", { class: "figure share", style: `--share: ${share}` }, share),
        h("td", { class: "figure" }, grouped(cycles)),
        h("td", { class: "figure" }, grouped(entries)),
      );
    });
    const figures = ["share", unit, "entries"].map((name) => h("th", { class: "figure" }, name));
    const heading = h("thead", {}, h("tr", {}, h("th", {}, "routine"), ...figures));
    return h("table", {}, heading, h("tbody", {}, ...rows));
  }
}
