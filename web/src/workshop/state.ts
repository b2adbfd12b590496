// What src/web/listing.rs and src/web/debugger.rs tell the Workshop.

export interface Fault {
  /** Null for a fault of the whole listing. */
  line: number | null;
  message: string;
  severity: "error" | "warning";
}

/** Bytes that a line puts into memory. A macro's call has many. */
export interface Place {
  line: number;
  address: number;
  isInstruction: boolean;
}

export interface Check {
  faults: Fault[];
  /** The lines that differ from the replica's. */
  changed: number[];
  /** Null if it does not assemble. */
  assembly: { summary: string; places: Place[]; symbols: Record<string, number> } | null;
}

/** A search at one instant. */
export interface Halt {
  pc: number;
  hasEnded: boolean;
  registers: [name: string, value: string][];
  flags: string | null;
  /** The first field of a FEN. */
  board: string;
  counts: string;
  breakpoints: number[];
  /** A string says why the place was not found. */
  memory: { start: number; bytes: [value: number, name: string | null][] } | string;
  /** The code around the program counter, for an edition with no source. */
  disassembly: { address: number; text: string }[] | null;
}

export interface Reply {
  text: string;
  /** Its columns must not wrap. */
  isTable: boolean;
}

export interface Profile {
  routines: { name: string; cycles: number; entries: number }[];
  unit: string;
  total: string;
}

export function hex(value: number, digits = 4): string {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}
