// What can lie on the bench: a listing of the reader's, or an original, which has no source.

import { core } from "../core";
import * as files from "../files";
import { type ProgramInfo, programs } from "../programs";
import { workFiles } from "../uploads";

export interface Subject {
  program: ProgramInfo;
  /** Absent for an original. */
  file?: string;
}

let replicas: ProgramInfo[] | undefined;

export function withReplicas(): ProgramInfo[] {
  replicas ??= programs().filter(({ machine }) => machine?.listing);
  return replicas;
}

export function endingOf(file: string): string {
  return /\.[^.]*$/.exec(file.toLowerCase())?.[0] ?? "";
}

/** Each replica is for another processor, so a listing's ending tells its program. */
export function programOf(file: string): ProgramInfo | undefined {
  return withReplicas().find(({ machine }) => endingOf(machine?.listing ?? "") === endingOf(file));
}

/** The reader's first copy of a replica. */
export function usualFile({ machine }: ProgramInfo): string {
  return `my-${machine?.listing}`;
}

export function subjects(): Subject[] {
  const listings = [...new Set([...withReplicas().map(usualFile), ...workFiles()])];
  const originals = programs().filter(({ machine }) => machine?.isImported);
  return [
    ...listings.flatMap((file) => {
      const program = programOf(file);
      return program ? [{ program, file }] : [];
    }),
    ...originals.map((program) => ({ program })),
  ];
}

/** A copy that is not there yet is made. */
export function textOf(program: ProgramInfo, file: string): string {
  if (!files.read(file)) files.write(file, core.replica_source(program.name));
  return files.readText(file) ?? "";
}

/** The PROGRAM that runs it. With `isUnedited`, the one that it is measured against. */
export function specOf({ program, file }: Subject, level: string, isUnedited = false): string {
  const source = !file ? "edition=original" : isUnedited ? "edition=replica" : `listing=${file}`;
  return `${program.name}:${program.levelOption}=${level},${source}`;
}

/** A level at which 300 problems take a class no more than minutes. */
export function usualLevel({ levels, machine }: ProgramInfo): string {
  const MOST_CYCLES = 5e8;
  const quick = levels.filter(({ seconds }) => seconds * (machine?.hertz ?? 0) <= MOST_CYCLES);
  return (quick.slice(0, 3).at(-1) ?? levels[0])?.value ?? "";
}
