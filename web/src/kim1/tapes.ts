// Paper tapes, which are files in the working folder.

import { button, type Child, dialog, download, fileButton, h, messageOf } from "../dom";
import * as files from "../files";
import { toast } from "../notices";
import { plainName, upload, workFiles } from "../uploads";

/** Stores a tape beside any other of its name, and gives the name that it has here. */
export function store(name: string, tape: string): string {
  const free = files.freeName(name, (taken) => ![undefined, tape].includes(files.readText(taken)));
  files.write(free, tape);
  return free;
}

/** A dialog that stays open, with the cause, if its work is refused. */
function attempting(
  title: string,
  fill: (attempt: (work: () => Promise<void>) => void) => Child[],
) {
  const refusal = h("p", { class: "bad", role: "alert" });
  const attempt = (work: () => Promise<void>) =>
    work().then(
      () => box.close(),
      (error) => refusal.replaceChildren(messageOf(error)),
    );
  const box = dialog(title, ...fill(attempt), refusal);
}

export function askToLoad(advice: string, load: (name: string) => Promise<void>): void {
  const names = workFiles().filter((name) => /\.(ptp|pap|hex)$/i.test(name));
  attempting("Load a tape", (attempt) => [
    h("p", {}, advice),
    h(
      "div",
      { class: "strip" },
      ...names.map((name) => button(name, () => attempt(() => load(name)))),
    ),
    h(
      "footer",
      {},
      fileButton("Choose a file…", ([file]) => file && attempt(() => upload(file).then(load))),
    ),
  ]);
}

export function askToSave(hasRanges: boolean, punch: (ranges: string) => Promise<string>): void {
  const plain = { spellcheck: "false", autocapitalize: "off" };
  const name = h("input", { ...plain, value: files.freeName("tape.ptp"), required: true });
  const ranges = h("input", { ...plain, placeholder: "All of your RAM" });
  const save = async () => {
    const tape = await punch(ranges.value);
    const stored = store(plainName(name.value.trim().replace(/(\.ptp)?$/i, ".ptp")), tape);
    download(stored, tape);
    toast(`${stored} is downloaded, and kept in this browser.`);
  };
  const field = (label: string, input: Child) =>
    h("label", { class: "field" }, h("span", {}, label), input);
  attempting("Save a tape", (attempt) => {
    const onsubmit = (event: SubmitEvent) => {
      event.preventDefault();
      attempt(save);
    };
    return [
      h(
        "form",
        { class: "punch", onsubmit },
        field("Name", name),
        hasRanges && field("Addresses, such as 0200-03FF", ranges),
        h("footer", {}, h("button", { class: "primary" }, "Save")),
      ),
    ];
  });
}
