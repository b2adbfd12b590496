// The debugger's buttons and its command line. Each button is a command of `relive debug`.

import { Runner, Stopped } from "../core/runner";
import { button, h, messageOf } from "../dom";
import type { Bench } from "./bench";
import { MachineState } from "./machine";
import type { Halt, Reply } from "./state";

/** With the keys of the terminal's debugger. */
const BUTTONS = [
  { label: "Back", line: "back", key: "F2", purpose: "Undo one instruction" },
  { label: "Step", line: "step", key: "F7", purpose: "Execute one instruction" },
  { label: "Over", line: "next", key: "F8", purpose: "Step, with a whole subroutine as one" },
  { label: "Arc", line: "arc", key: "F3", purpose: "Run until the next arc is counted" },
  { label: "Root move", line: "root", key: "F4", purpose: "Run to the position's next move" },
];
const BREAKPOINT_KEY = "F9";
const WELCOME = "Step through the search, or click in the margin to set a breakpoint and Run.";
/** Milliseconds that Stop waits for a slice to end, before it gives the machine up. */
const PATIENCE = 500;
const NOTICEABLE = 150;
/** A held key must not pile steps up. */
const MAX_WAITING = 8;

export class Debugger {
  private readonly runner = new Runner();
  private readonly machine = new MachineState();
  private readonly reply = h(
    "pre",
    { class: "reply activity", role: "status", tabindex: 0 },
    "Starting…",
  );
  private readonly go = button("Run", () => this.runOrStop(), {
    class: "primary",
    title: "Run to a breakpoint or the end (F5)",
  });
  private readonly line = h("input", {
    "aria-label": "Debugger command",
    placeholder: "A command: watch, poke, help",
    spellcheck: "false",
    autocapitalize: "off",
  });
  /** Whether the worker's search is that of the listing, level and position as they are now. */
  private isOpen = false;
  private edits = 0;
  private halt?: Halt;
  private queue = Promise.resolve();
  private waiting = 0;
  private isRunning = false;
  private isStopping = false;
  private lastTyped = "step";
  readonly element: HTMLElement;

  constructor(private readonly bench: Bench) {
    const steps = BUTTONS.map(({ label, line, key, purpose }) =>
      button(label, () => this.obey(line), {
        title: `${purpose} (${key})`,
        "aria-keyshortcuts": key,
      }),
    );
    const onsubmit = (event: SubmitEvent) => {
      event.preventDefault();
      this.lastTyped = this.line.value.trim() || this.lastTyped;
      this.line.value = "";
      this.obey(this.lastTyped);
    };
    this.machine.place.onchange = () => this.obey("");
    this.element = h(
      "div",
      { class: "debugger" },
      h(
        "div",
        { class: "strip" },
        this.go,
        h("div", { class: "segmented" }, ...steps),
        button("Restart", () => this.restart()),
      ),
      this.reply,
      this.machine.element,
      h(
        "form",
        { class: "strip", onsubmit },
        this.line,
        button("Breakpoint", () => bench.editor.toggleBreakpoint(), {
          title: `Set or remove one at the cursor (${BREAKPOINT_KEY})`,
        }),
      ),
    );
    bench.onBreakpoints = () => void (this.isOpen && this.sendBreakpoints().catch(() => {}));
  }

  /** Whether it was one of the debugger's keys. */
  press(key: string): boolean {
    const line = BUTTONS.find((step) => step.key === key)?.line;
    if (line) this.obey(line);
    else if (key === "F5") this.runOrStop();
    else if (key === BREAKPOINT_KEY) this.bench.editor.toggleBreakpoint();
    else if (key === "Escape" && this.waiting) this.stop();
    else return false;
    return true;
  }

  /** The listing has changed, so the next command starts the search again. */
  outdate(): void {
    this.edits++;
    if (!this.isOpen) return;
    this.isOpen = false;
    this.stop();
    this.machine.element.classList.add("stale");
    this.say("The next step starts the search again, with the listing as it is now.");
    // The editor is in the middle of a change.
    queueMicrotask(() => this.bench.editor.pointAt(undefined));
  }

  /** Shows the first instruction of the search. */
  restart(): void {
    this.stop();
    this.edits++;
    this.isOpen = false;
    this.obey("");
  }

  /** When the commands in hand are done. */
  settled(): Promise<void> {
    return this.queue;
  }

  stop(): void {
    if (!this.waiting) return;
    this.isStopping = true;
    const timer = setTimeout(() => this.runner.stop(), PATIENCE);
    this.queue = this.queue.then(() => {
      clearTimeout(timer);
      this.isStopping = false;
    });
  }

  private runOrStop(): void {
    if (this.isRunning) {
      this.stop();
    } else {
      if (this.halt?.hasEnded) this.obey("restart");
      this.obey("continue");
    }
  }

  private obey(line: string): void {
    if (this.waiting >= MAX_WAITING) return;
    this.waiting++;
    this.queue = this.queue.then(async () => {
      const slow = line ? setTimeout(() => this.showRunning(true), NOTICEABLE) : undefined;
      try {
        if (!this.isStopping) await this.perform(line);
      } catch (error) {
        if (error instanceof Stopped) this.isOpen = false;
        this.say(messageOf(error), error instanceof Stopped ? "" : "bad");
      }
      clearTimeout(slow);
      this.showRunning(false);
      this.waiting--;
    });
  }

  private async perform(line: string): Promise<void> {
    await this.open();
    if (!line) return this.look();
    let reply: Reply | null = await this.runner.call("debug_command", [line]);
    while (!reply) {
      if (!this.isStopping) this.say("Running. Stop or Esc interrupts it.");
      await this.look(false);
      reply = await this.runner.call("debug_go_on", [!this.isStopping]);
    }
    if (!this.isOpen) return;
    this.say(reply.text, reply.isTable ? "table" : "");
    await this.look();
  }

  private async open(): Promise<void> {
    const { bench } = this;
    if (this.isOpen) return;
    this.halt = undefined;
    // The reader may type on while it starts.
    for (let edits: number | undefined; edits !== this.edits; ) {
      edits = this.edits;
      await bench.ready();
      await this.runner.call("debug_start", [bench.spec(), bench.position]);
    }
    this.isOpen = true;
    this.machine.forget();
    this.say(WELCOME);
    await this.sendBreakpoints();
  }

  private async sendBreakpoints(): Promise<void> {
    const addresses = this.bench.editor.breakpoints(this.halt?.breakpoints ?? []);
    await this.runner.call("debug_break_at", [Uint32Array.from(addresses)]);
  }

  /** While it runs, the editor is left where the reader has it. */
  private async look(hasPaused = true): Promise<void> {
    const halt: Halt = await this.runner.call("debug_state", [this.machine.place.value]);
    if (!this.isOpen) return;
    const { editor } = this.bench;
    this.halt = halt;
    this.machine.element.classList.remove("stale");
    this.machine.show(halt);
    if (hasPaused && halt.disassembly) editor.showDisassembly(halt.disassembly);
    if (hasPaused) editor.showBreakpoints(halt.breakpoints);
    editor.pointAt(hasPaused && !halt.hasEnded ? halt.pc : undefined);
  }

  private showRunning(isRunning: boolean): void {
    this.isRunning = isRunning;
    this.go.textContent = isRunning ? "Stop" : "Run";
  }

  private say(text: string, kind = ""): void {
    this.reply.className = `reply ${kind}`;
    if (this.reply.textContent !== text) this.reply.textContent = text;
  }
}
