// Panes of which one is shown, with a row of tabs that the arrow keys move along.

import { button, h } from "../dom";

export class Tabs<Name extends string> {
  readonly bar: HTMLElement;
  private readonly tabs: [Name, HTMLButtonElement][];

  constructor(
    label: string,
    private readonly panes: Record<Name, HTMLElement>,
    public chosen: NoInfer<Name>,
    private readonly changed: () => void,
  ) {
    this.tabs = (Object.keys(panes) as Name[]).map((name) => {
      Object.assign(panes[name], { role: "tabpanel", ariaLabel: name });
      return [name, button(name, () => this.pick(name), { role: "tab" })];
    });
    const onkeydown = ({ key }: KeyboardEvent) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const at = this.tabs.findIndex(([name]) => name === this.chosen);
      const next = step && this.tabs.at((at + step) % this.tabs.length);
      if (!next) return;
      this.pick(next[0]);
      next[1].focus();
    };
    const attributes = { class: "tabs", role: "tablist", "aria-label": label, onkeydown };
    this.bar = h("div", attributes, ...this.tabs.map(([, tab]) => tab));
    this.choose(chosen);
  }

  /** Any letter case will do, and an unknown name changes nothing. */
  choose(wanted: string | null): void {
    const isWanted = ([name]: [Name, unknown]) => name.toLowerCase() === wanted?.toLowerCase();
    this.chosen = this.tabs.find(isWanted)?.[0] ?? this.chosen;
    for (const [name, tab] of this.tabs) {
      const isChosen = name === this.chosen;
      Object.assign(tab, { ariaSelected: String(isChosen), tabIndex: isChosen ? 0 : -1 });
      this.panes[name].hidden = !isChosen;
    }
  }

  private pick(name: Name): void {
    this.choose(name);
    this.changed();
  }
}
