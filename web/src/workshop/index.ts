// The Workshop view: `#/workshop?program=sargon&listing=mine.z80&level=2&fen=wac:3&label=SEARCH`.
// An address names a listing and never holds its text, so a link cannot overwrite one.

import "./workshop.css";

import { h, show } from "../dom";
import { warn } from "../notices";
import { capitalised } from "../programs";
import { remember, type View } from "../router";
import { Bench } from "./bench";
import { Debugger } from "./debugger";
import { type Subject, subjects } from "./listings";
import { Profiler } from "./profile";
import { Tabs } from "./tabs";
import { Toolbar } from "./toolbar";
import { Trials } from "./trials";

export function createWorkshop(root: HTMLElement): View {
  let workshop: Workshop | undefined;
  return {
    open(parameters) {
      const subject = find(parameters, workshop?.bench.subject);
      workshop ??= new Workshop(root, subject);
      workshop.open(subject, parameters);
    },
    close: () => workshop?.close(),
  };
}

function find(given: URLSearchParams, present?: Subject): Subject {
  const [name, file] = [given.get("program"), given.get("listing")];
  const all = subjects();
  const ofProgram = all.filter(({ program }) => program.name === name);
  const named = file
    ? all.find((subject) => subject.file === file)
    : ofProgram.find((subject) => !subject.file === (given.get("edition") === "original"));
  const found = named ?? ofProgram[0] ?? present ?? all[0];
  if (!found) throw new Error("no program has a listing");
  if (!named && (file || !ofProgram.length) && (file ?? name)) {
    const missing = (file ?? name ?? "").slice(0, 60);
    warn(
      `There is no listing “${missing}” in this browser, so ${found.file ?? "another"} is open.`,
    );
  }
  return found;
}

class Workshop {
  readonly bench: Bench;
  private readonly toolbar: Toolbar;
  private readonly debugger: Debugger;
  private readonly trials: Trials;
  private readonly tabs: Tabs<"Debug" | "Profile" | "Try it">;
  private readonly level = h("select");
  private readonly levelName = h("span");
  private readonly position = h("input", { spellcheck: "false", autocapitalize: "off" });

  constructor(root: HTMLElement, subject: Subject) {
    const bench = new Bench(subject);
    const profiler = new Profiler(bench);
    this.bench = bench;
    this.debugger = new Debugger(bench);
    this.trials = new Trials(bench);
    this.toolbar = new Toolbar(bench, (chosen) => {
      bench.open(chosen);
      this.start(true);
    });
    bench.onChange = () => {
      this.debugger.outdate();
      profiler.outdate();
    };
    const panes = {
      Debug: this.debugger.element,
      Profile: profiler.element,
      "Try it": this.trials.element,
    };
    this.tabs = new Tabs("Tools", panes, "Debug", () => this.record());
    const changeSearch = () => {
      bench.level = this.level.value;
      bench.position = this.position.value.trim() || "startpos";
      bench.onChange();
      this.start(true);
    };
    this.level.onchange = this.position.onchange = changeSearch;
    const search = h(
      "div",
      { class: "search-choice" },
      h("label", { class: "field" }, this.levelName, this.level),
      h(
        "label",
        { class: "field" },
        h("span", {}, "Position: a FEN, or wac:1 to wac:300"),
        this.position,
      ),
    );
    const tools = h("div", { class: "panes" }, ...Object.values(panes));
    show(
      root,
      h("h1", { class: "unseen" }, "Workshop"),
      h(
        "section",
        { class: "source", "aria-label": "Listing" },
        this.toolbar.element,
        bench.editor.element,
        bench.verdict,
      ),
      h(
        "section",
        { class: "card instruments", "aria-label": "Tools" },
        search,
        this.tabs.bar,
        tools,
      ),
    );
    addEventListener("keydown", (event) => !root.hidden && this.press(event));
    // CodeMirror would paste the text of a dropped file into the listing.
    const take = (event: DragEvent) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      event.stopPropagation();
      void this.toolbar.bring(file);
    };
    root.addEventListener("drop", take, true);
    root.addEventListener("focusin", ({ target }) => {
      if (target instanceof HTMLInputElement && target.list) this.toolbar.listLabels();
    });
  }

  open(subject: Subject, given: URLSearchParams): void {
    const { bench } = this;
    const before = `${bench.spec()} ${bench.position}`;
    const { program, file } = bench.subject;
    if (subject.file !== file || subject.program.name !== program.name) bench.open(subject);
    const level = subject.program.levels.find(({ value }) => value === given.get("level"));
    bench.level = level?.value ?? bench.level;
    if (given.size) bench.position = given.get("fen") || "startpos";
    this.tabs.choose(given.get("tool") ?? (given.size ? "Debug" : null));
    const label = given.get("label");
    const isNew = !this.level.length || before !== `${bench.spec()} ${bench.position}`;
    if (isNew) this.start(false);
    else this.toolbar.refresh();
    if (label) void this.debugger.settled().then(() => this.toolbar.goTo(label));
    this.record();
  }

  close(): void {
    this.bench.save();
    this.debugger.stop();
  }

  private start(isStep: boolean): void {
    const { subject, level, position } = this.bench;
    const { levels, levelOption } = subject.program;
    show(this.level, ...levels.map(({ value }) => h("option", {}, value))).value = level;
    this.levelName.textContent = capitalised(levelOption);
    this.position.value = position;
    this.toolbar.refresh();
    this.trials.refresh();
    this.debugger.restart();
    this.record(isStep);
  }

  private record(isStep = false): void {
    const { subject, level, position } = this.bench;
    const address = {
      program: subject.program.name,
      listing: subject.file,
      edition: subject.file ? undefined : "original",
      level,
      fen: position === "startpos" ? undefined : position,
      tool: this.tabs.chosen === "Debug" ? undefined : this.tabs.chosen.toLowerCase(),
    };
    remember("workshop", address, { isStep });
  }

  private press(event: KeyboardEvent): void {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey && !event.shiftKey;
    if (!isPlain || document.querySelector("dialog") || !this.debugger.press(event.key)) return;
    event.preventDefault();
    this.tabs.choose("Debug");
  }
}
