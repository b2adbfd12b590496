// What the view asks of each kind of machine, and the parts that they all have.

import { type Child, h } from "../dom";
import type { ProgramInfo } from "../programs";
import { href } from "../router";
import type { Power } from "./power";
import type { Frame } from "./state";

/** The name in an address of a KIM-1 with nothing loaded. */
export const MONITOR = "monitor";

/** What an address asks for. */
export interface Choice {
  /** A PROGRAM, or `MONITOR`. */
  program: string;
  /** Absent for `MONITOR`. */
  info?: ProgramInfo;
  /** The reader's colour, or empty. */
  side: string;
  ram: string;
}

export interface Desk {
  readonly element: HTMLElement;
  readonly power: Pick<Power<Frame>, "setSpeed" | "pause" | "resume" | "cut">;
  switchOn(): Promise<void>;
  /** Takes a key, named as in a `KeyboardEvent`. False if it is none of this machine's. */
  type(key: string): boolean;
  /** Takes a file of the working folder as a tape. */
  load?(tape: string): Promise<void>;
  /** The file that holds its memory for the next visit. */
  readonly keptAs?: string;
}

/** A message of the core. Where a terminal would import an original, the page has a view. */
export function inPageTerms(message: string): Child[] {
  const [before, ...after] = message.split(/`?relive roms (?:download|import(?: [A-Z.]+)?)`?/);
  const link = () => h("a", { href: href("originals") }, "Originals");
  return [before, ...after.flatMap((text) => [link(), text])];
}

/** Calls `draw` only with a value that differs from the last, as most of a frame does not. */
export function onChange<T>(draw: (value: T) => void): (value: T) => void {
  let drawn: string | undefined;
  return (value) => {
    const text = JSON.stringify([value]);
    if (text !== drawn) draw(value);
    drawn = text;
  };
}
