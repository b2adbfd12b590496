// The programs that the core knows, and how their figures are written.

import { core } from "./core";

export interface ProgramInfo {
  name: string;
  title: string;
  credit: string;
  about: string;
  /** Null for a reconstruction. */
  machine: {
    name: string;
    hertz: number;
    /** Its name among the originals. */
    original: string;
    isImported: boolean;
    /** The replica's file name, if it has one. */
    listing: string | null;
    hasDigits: boolean;
    controls: "keypad" | "console" | null;
  } | null;
  levelOption: string;
  /** Weakest first, with the mean machine seconds of a move. */
  levels: { value: string; seconds: number }[];
}

export const SPEEDS = { authentic: "Period speed", "10x": "10×", max: "Full speed" };

export function programs(): ProgramInfo[] {
  return core.programs();
}

/** False while it needs an original that is not imported. */
export function canRun({ machine }: ProgramInfo): boolean {
  return !machine || machine.isImported || machine.listing !== null;
}

export function grouped(count: number): string {
  return Math.round(count).toLocaleString("en-US");
}

export function duration(seconds: number): string {
  const whole = Math.floor(seconds);
  if (seconds < 10) return `${seconds.toFixed(seconds > 0 && seconds < 0.01 ? 3 : 2)} s`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  if (seconds < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor(whole / 60) % 60} min`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
