// The machines as their owners had them: `#/kim1?program=microchess&side=white`, or
// `#/kim1?program=monitor&ram=2000-9FFF` for a plain KIM-1.

import "./kim1.css";

import { button, type Child, dialog, h, messageOf, show } from "../dom";
import * as files from "../files";
import { warn } from "../notices";
import { programs, SPEEDS } from "../programs";
import { go, href, remember, type View } from "../router";
import { upload } from "../uploads";
import { ConsoleDesk } from "./console";
import { type Choice, type Desk, inPageTerms, MONITOR } from "./desk";
import { PanelDesk } from "./panel";

/** With the flags by which messages name them. */
const MEMORIES = {
  bare: "1K (--bare)",
  "": "5K",
  "2000-9FFF": "37K (--ram 2000-9FFF)",
  "1400-16FF,2000-FFFF": "62K (--ram 1400-16FF, 2000-FFFF)",
};
const SIDES = { "": "Either", white: "White", black: "Black" };

export function createMachines(root: HTMLElement): View {
  return new Machines(root);
}

function choiceOf(given: URLSearchParams): Choice {
  const all = programs().filter(({ machine }) => machine?.controls);
  const program = given.get("program") || (all[0]?.name ?? MONITOR);
  const info = all.find(({ name }) => name === program.split(":")[0]);
  if (!info && program !== MONITOR) warn(`“${program.slice(0, 40)}” has no keypad or console.`);
  if (!info) return { program: MONITOR, side: "", ram: given.get("ram") ?? "" };
  const side = info.machine?.controls === "keypad" && given.get("side");
  return { program, info, side: side === "white" || side === "black" ? side : "", ram: "" };
}

function addressOf({ program, side, ram }: Choice) {
  return { program, side, ram };
}

function menu(
  label: string,
  options: Record<string, string>,
  value: string,
  choose: (value: string) => void,
): HTMLElement {
  const listed = Object.entries({ ...options, [value]: options[value] ?? value });
  const select = h("select", {}, ...listed.map(([value, text]) => h("option", { value }, text)));
  select.value = value;
  select.name = label;
  select.onchange = () => choose(select.value);
  return h("label", { class: "field" }, h("span", {}, label), select);
}

class Machines implements View {
  private readonly menus = h("div", { class: "menus" });
  private readonly place = h("div");
  private readonly speeds = Object.entries(SPEEDS).map(([speed, label]) =>
    button(label, () => this.setSpeed(speed), { value: speed }),
  );
  /** A machine stays as it is, with its clock stopped, while another is in use. */
  private readonly desks = new Map<string, Desk>();
  private desk?: Desk;
  private choice?: Choice;
  private speed = "";

  constructor(private readonly root: HTMLElement) {
    const speeds = h(
      "div",
      { class: "segmented", role: "group", "aria-label": "Speed" },
      ...this.speeds,
    );
    const restart = button("Switch off and on", () => this.askToRestart());
    show(
      root,
      h("h1", { class: "unseen" }, "The KIM-1 and the other machines"),
      h("div", { class: "switches" }, this.menus, h("div", { class: "strip" }, speeds, restart)),
      this.place,
    );
    this.setSpeed("authentic");
    addEventListener("keydown", (event) => this.press(event));
    root.addEventListener("drop", ({ dataTransfer }) => {
      const [file, { desk }] = [dataTransfer?.files[0], this];
      if (!file || !desk?.load) return;
      upload(file)
        .then((tape) => desk.load?.(tape))
        .catch((error) => warn(messageOf(error)));
    });
  }

  open(given: URLSearchParams): void {
    const choice = choiceOf(given);
    const address = href("kim1", addressOf(choice));
    this.close();
    this.choice = choice;
    this.showMenus(choice);
    remember("kim1", addressOf(choice));
    this.desk = this.desks.get(address);
    if (!this.desk) return void this.switchOn(choice, address);
    show(this.place, this.desk.element);
    this.setSpeed(this.speed);
    this.desk.power.resume();
  }

  close(): void {
    this.desk?.power.pause();
  }

  private async switchOn(choice: Choice, address: string): Promise<void> {
    const { program, info } = choice;
    if (info?.machine && !info.machine.isImported) {
      const { listing, controls } = info.machine;
      if (!listing || controls === "console") return this.explain(info.about, missing(info.title));
    }
    const speed = () => this.speed;
    const desk =
      info?.machine?.controls === "console"
        ? new ConsoleDesk(program, info, speed)
        : new PanelDesk(choice, speed);
    this.desk = desk;
    this.desks.set(address, desk);
    show(this.place, show(desk.element, h("p", { class: "activity quiet" }, "Switching on…")));
    try {
      await desk.switchOn();
      if (desk === this.desk && !this.root.hidden) desk.power.resume();
    } catch (error) {
      desk.power.cut();
      if (this.desks.get(address) === desk) this.desks.delete(address);
      if (desk !== this.desk) return;
      this.desk = undefined;
      this.explain("This machine cannot start.", inPageTerms(messageOf(error)));
    }
  }

  private explain(first: string, second: Child[]): void {
    show(this.place, h("div", { class: "card absent" }, h("p", {}, first), h("p", {}, ...second)));
  }

  private showMenus({ program, info, side, ram }: Choice): void {
    const machines = programs().flatMap(({ name, title, machine }) => {
      if (!machine?.controls) return [];
      const isAlone = machine.controls === "keypad" && !machine.listing;
      return [[name, isAlone ? title : `${title} on the ${machine.name}`]];
    });
    machines.splice(1, 0, [MONITOR, "A plain KIM-1, with a teletype"]);
    const focused = this.menus.querySelector<HTMLSelectElement>(":focus")?.name;
    show(
      this.menus,
      menu("Machine", Object.fromEntries(machines), program, (program) => go("kim1", { program })),
      !info && menu("Memory", MEMORIES, ram, (ram) => go("kim1", { program, ram })),
      info?.machine?.controls === "keypad" &&
        menu("You play", SIDES, side, (side) => go("kim1", { program, side })),
    );
    this.menus.querySelector<HTMLElement>(`[name="${focused}"]`)?.focus();
  }

  private setSpeed(speed: string): void {
    this.speed = speed;
    for (const choice of this.speeds) choice.ariaPressed = String(choice.value === speed);
    this.desk?.power.setSpeed(speed);
  }

  private askToRestart(): void {
    const { desk, choice } = this;
    if (!choice) return;
    const restart = () => {
      const address = href("kim1", addressOf(choice));
      desk?.power.cut();
      if (desk?.keptAs) files.remove(desk.keptAs);
      this.desks.delete(address);
      void this.switchOn(choice, address);
    };
    if (!desk?.keptAs) return void restart();
    const box = dialog(
      "Switch off and on?",
      h("p", {}, "All that you have keyed in will be lost, unless you have saved it on a tape."),
      h(
        "footer",
        {},
        button("Leave it on", () => box.close(), { autofocus: true }),
        button("Switch off", () => {
          box.close();
          restart();
        }),
      ),
    );
  }

  /** The keyboard is the machine's, but for fields and for the keys that work a button. */
  private press(event: KeyboardEvent): void {
    const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
    if (this.root.hidden || ctrlKey || metaKey || altKey || repeat) return;
    const others = `dialog, input, textarea, select${/^( |Enter)$/.test(key) ? ", a, button" : ""}`;
    if (target instanceof Element && target.closest(others)) return;
    if (this.desk?.type(key)) event.preventDefault();
  }
}

function missing(title: string): Child[] {
  const link = h("a", { href: href("originals") }, "Import it under Originals");
  return [`This is the original ${title}, which is not part of relive. `, link, "."];
}
