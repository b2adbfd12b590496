// What src/web/machine/ tells the view.

export interface Key {
  legend: string;
  /** What presses it on the reader's keyboard. */
  letter: string;
}

export interface Patch {
  name: string;
  /** As a script spells them. */
  keys: string;
  pokes: number;
}

/** What does not change while a machine with a keypad is on. */
export interface Case {
  title: string;
  keys: Key[][];
  hasTapes: boolean;
  patches: Patch[];
}

export interface Screen {
  columns: number;
  rows: number;
}

export interface Frame {
  /** Milliseconds until the machine has work again. Null if it has none before the next key. */
  delay: number | null;
  /** Every key has had its effect. */
  isQuiet: boolean;
}

export interface PanelFrame extends Frame {
  digits: number[];
  reading: string;
  meaning: string | null;
  lamps: [legend: string, isLit: boolean][];
  down: string | null;
  pressed: string[];
  status: string;
  isJammed: boolean;
  /** The first field of a FEN. Null on a plain KIM-1. */
  board: string | null;
  squareCodes: [square: string, code: string][] | null;
  /** Null unless the teletype is connected. */
  paper: string | null;
  /** For each patch. */
  pokesMade: number[];
}

export interface ConsoleFrame extends Frame {
  /** Since the last frame, with VT100 codes. */
  printed: string;
  hasEnded: boolean;
  /** The machine's, since the last key. */
  seconds: number;
}
