// The subject in the editor: keeping it on the disk, and assembling it as it changes.

import { Runner, Stopped } from "../core/runner";
import { button, h, messageOf, show } from "../dom";
import * as files from "../files";
import { Editor } from "./editor";
import { type Subject, specOf, textOf, usualLevel } from "./listings";
import type { Check, Fault } from "./state";

/** Milliseconds of no typing, after which the listing is saved and assembled. */
const PAUSE = 350;

export class Bench {
  readonly editor = new Editor({
    edited: () => this.edited(),
    breakpointsChanged: () => this.onBreakpoints(),
  });
  readonly verdict = h("div", { class: "verdict", role: "status", tabindex: -1 });
  level = "";
  position = "startpos";
  /** The text has changed, or another subject lies here. */
  onChange = () => {};
  onBreakpoints = () => {};
  private readonly runner = new Runner();
  /** The file's text when it was last read or written. */
  private stored = "";
  private timer?: number;
  private checking: Promise<boolean> = Promise.resolve(true);

  constructor(public subject: Subject) {
    this.open(subject);
    files.watch((changes) => {
      const { file } = this.subject;
      if (file && changes.some(([path]) => path === files.resolve(file))) this.follow(file);
    });
    for (const name of ["pagehide", "blur"]) addEventListener(name, () => this.save());
  }

  open(subject: Subject): void {
    this.save();
    const { program, file } = subject;
    if (program.name !== this.subject.program.name || !this.level) this.level = usualLevel(program);
    this.stored = file ? textOf(program, file) : "";
    this.subject = subject;
    this.editor.open(file, this.stored);
    this.onChange();
    this.check();
  }

  spec(isUnedited = false): string {
    return specOf(this.subject, this.level, isUnedited);
  }

  /** Saves the listing, and throws unless it can run. */
  async ready(): Promise<void> {
    const { program, file } = this.subject;
    if (file && !files.read(file)) this.write(file);
    if (this.timer !== undefined) this.settle();
    for (let awaited: unknown; awaited !== this.checking; ) {
      awaited = this.checking;
      if (!(await awaited) && awaited === this.checking) {
        throw new Error(
          `Mend the errors below the listing first, so that ${program.title} can run.`,
        );
      }
    }
  }

  save(): void {
    const { file } = this.subject;
    if (file && this.isUnsaved()) this.write(file);
  }

  private isUnsaved(): boolean {
    return this.timer !== undefined && this.editor.text !== this.stored.replace(/\r\n?/g, "\n");
  }

  private write(file: string): void {
    const base = this.stored;
    this.stored = this.editor.text;
    files.write(file, this.stored, base);
  }

  private edited(): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.settle(), PAUSE);
    this.onChange();
  }

  private settle(): void {
    this.save();
    this.check();
  }

  /** Another tab, or a lesson's command, has written the file. */
  private follow(file: string): void {
    const text = files.readText(file);
    // If both have changed it, storage keeps the other's text when ours is saved.
    if (text === undefined || text === this.stored || this.isUnsaved()) return;
    this.stored = text;
    this.editor.replace(text);
  }

  private check(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.checking = this.assemble();
  }

  private async assemble(): Promise<boolean> {
    const { subject, editor } = this;
    if (!subject.file) {
      show(this.verdict, h("p", {}, "An original has no source. This is its code in memory."));
      return true;
    }
    const text = editor.text;
    const isCurrent = () => subject === this.subject && text === editor.text;
    try {
      const check: Check = await this.runner.call("listing_check", [
        subject.program.name,
        subject.file,
      ]);
      if (isCurrent()) this.tell(check);
      return !check.faults.some(({ severity }) => severity === "error");
    } catch (error) {
      if (isCurrent() && !(error instanceof Stopped)) {
        show(this.verdict, h("p", { class: "bad" }, messageOf(error)));
      }
      return false;
    }
  }

  private tell(check: Check): void {
    const { faults, changed, assembly } = check;
    this.editor.showCheck(check);
    const visit = (line: number) => {
      this.editor.goTo(line);
      this.editor.focus();
    };
    const told = ({ line, message, severity }: Fault) => {
      const kind = { class: severity === "error" ? "bad" : "caution" };
      const place = line !== null && button(`Line ${line}`, () => visit(line), { class: "flat" });
      return h("p", kind, place, message);
    };
    const blocks = changed.filter((line) => !changed.includes(line - 1));
    let visits = 0;
    const difference = blocks.length
      ? button(
          `${changed.length} ${changed.length === 1 ? "line differs" : "lines differ"} from the replica`,
          () => visit(blocks[visits++ % blocks.length] ?? 1),
          { class: "flat", title: "Go to the next change" },
        )
      : h("span", { class: "quiet" }, "The same as the replica");
    const isSound = assembly && faults.every(({ severity }) => severity === "warning");
    const summary = h("span", { class: "good", title: assembly?.summary }, "✓ Assembled");
    show(this.verdict, isSound && h("p", {}, summary, difference), ...faults.map(told));
  }
}
