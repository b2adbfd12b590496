// What src/web/game/ gives.

import type { Parameters } from "../router";

export type Side = "white" | "black";

export interface Position {
  fen: string;
  turn: Side;
  isCheck: boolean;
  /** In pawns. */
  whiteLead: number;
  comment: string | null;
  /** The move that led here. */
  move: { number: number; san: string; uci: string; spoken: string } | null;
}

export interface Option {
  name: string;
  help: string;
  value: string | null;
  choices: string[] | null;
  range: [number, number] | null;
}

export interface Opponent {
  /** The name with its options. */
  program: string;
  name: string;
  title: string;
  /** The reader's listing or patch, by their paths. */
  files: string[];
  summary: string;
  edition: string;
  remark: string;
  level: string | null;
  options: Option[];
}

export interface Notice {
  kind: "plain" | "refusal" | "warning";
  text: string;
}

export interface GameState {
  opponent: Opponent;
  player: Side;
  bottom: Side;
  speed: string;
  /** A multiple of the machine's own speed; null for no limit. */
  pace: number | null;
  isSelfPlay: boolean;
  isProgramsTurn: boolean;
  isUsualStart: boolean;
  positions: [Position, ...Position[]];
  destinations: Record<string, string[]>;
  promotions: string[];
  verdict: { result: string; reason: string } | null;
  path: string | null;
}

export interface Sample {
  machineSeconds: number | null;
  realSeconds: number;
  arcs: number;
  depth: number | null;
  score: number | null;
  san: string | null;
  uci: string | null;
  digits: number[] | null;
  reading: string | null;
  address: number | null;
  /** The address with its label. */
  place: string | null;
}

/** What the game needs to know of a search that has ended. */
export interface Decision {
  outcome: string;
  note: string | null;
  arbiter: boolean;
  last: Sample;
}

export interface Finding extends Decision {
  isFromBook: boolean;
  meaning: string | null;
}

export function opposite(side: Side): Side {
  return side === "white" ? "black" : "white";
}

export function latest({ positions }: GameState): Position {
  return positions.at(-1) ?? positions[0];
}

/** A move as an address spells it. */
export function bare(san: string): string {
  return san.replace(/[+#]$/, "");
}

/** The game's first plies, as the parameters of an address. */
export function lineOf(state: GameState, plies = state.positions.length): Parameters {
  const moves = state.positions.slice(1, plies + 1).map(({ move }) => bare(move?.san ?? ""));
  return {
    program: state.opponent.program,
    fen: state.isUsualStart ? undefined : state.positions[0].fen,
    moves: moves.join(" "),
  };
}
