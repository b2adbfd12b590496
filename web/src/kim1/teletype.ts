// The teletype: a roll of paper, and the keys that a modern keyboard lacks.

import { button, download, h } from "../dom";
import { keyboard } from "./keyboard";

const KEYS = { RETURN: "Enter", "LINE FEED": "ArrowUp", RUBOUT: "Backspace", BREAK: "Escape" };
const LINES_READ_OUT = 2;

export class Teletype {
  private readonly paper = h("pre", { class: "paper", tabindex: 0, "aria-label": "Paper" });
  readonly field: HTMLElement;
  readonly element: HTMLElement;

  constructor(type: (keys: string[]) => void) {
    this.field = keyboard("Type or paste here", this.paper, type);
    const keys = Object.entries(KEYS).map(([legend, key]) =>
      button(legend, () => type([key]), { title: `Or press ${key.replace("Arrow", "")}` }),
    );
    const tear = button("Download the paper", () => download("paper.txt", this.paper.textContent));
    this.element = h(
      "section",
      { class: "teletype", "aria-label": "Teletype", hidden: true },
      this.paper,
      this.field,
      h("div", { class: "strip" }, ...keys, tear),
    );
  }

  show(text: string | null): void {
    this.element.hidden = text === null;
    if (text === null || text === this.paper.textContent) return;
    this.paper.textContent = text;
    this.paper.scrollTop = this.paper.scrollHeight;
  }

  lastLines(): string {
    return this.paper.textContent.trimEnd().split("\n").slice(-LINES_READ_OUT).join(". ");
  }
}
