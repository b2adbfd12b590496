// Keeps a game moving: passes the player's words to the session, and asks the program in its turn.

import { core, keepFiles } from "../core";
import { Runner } from "../core/runner";
import { messageOf } from "../dom";
import { announce } from "../notices";
import { Search } from "./search";
import { type Decision, type GameState, latest, type Notice } from "./state";

/** After these, a search in hand is still about the position on the board. */
const KEEP_THE_SEARCH = ["flip", "speed", "fen", "help", "save", "hint", "quit"];

export interface GameListener {
  /** `hasAnswered` if the program has just moved. */
  changed(hasAnswered: boolean): void;
  searched(): void;
}

export class Game {
  state: GameState = core.game_state();
  /** The search in hand, or the last one. */
  search?: Search;
  /** The program is to move but did not, and waits to be asked again. */
  isPaused = false;
  notices: Notice[] = [];
  private typedAhead: string[] = [];
  private readonly runner = new Runner();

  /** The core must have a game open. */
  constructor(private readonly listener: GameListener) {}

  get isThinking(): boolean {
    return this.search?.isRunning ?? false;
  }

  /** Does something to the session that may change the position or the opponent, or throws. */
  change(work: () => void): void {
    work();
    this.typedAhead = [];
    this.interrupt();
    this.search = undefined;
    this.update();
  }

  /** Takes a move or a command. Gives its word, or nothing if it was refused. */
  enter(line: string): string | undefined {
    if (this.state.isProgramsTurn && !this.isPaused && core.is_move(line)) {
      this.typedAhead.push(line);
      this.tell("plain", `${this.typedAhead.join(", ")} will be played in your turn.`);
      return "move";
    }
    const word = core.game_enter(line);
    if (word !== "move" && !KEEP_THE_SEARCH.includes(word ?? "")) this.typedAhead = [];
    if (word && !KEEP_THE_SEARCH.includes(word)) this.interrupt();
    if (word === "undo" || word === "new") this.search = undefined;
    this.update(word === "move" ? "player" : undefined);
    if (word === "hint" && !this.isThinking && !this.state.verdict) this.think(true);
    return word;
  }

  /** Plays the best move so far, as soon as there is one. Self-play just stops. */
  hurry(): void {
    if (!this.isThinking) return;
    if (this.state.isSelfPlay) this.stop();
    else this.search?.hurry();
  }

  stop(): void {
    const isHint = this.search?.isHint;
    this.search?.stop();
    if (this.state.isSelfPlay) core.game_enter("auto");
    this.isPaused = !isHint;
    this.typedAhead = [];
    this.update();
    if (this.isPaused) this.tell("plain", "Stopped. Let it think again, or make a move for it.");
  }

  thinkAgain(): void {
    this.isPaused = false;
    this.update();
  }

  tell(kind: Notice["kind"], text: string): void {
    this.notices = [{ kind, text }];
    announce(text);
    this.listener.changed(false);
  }

  private interrupt(): void {
    if (this.isThinking) {
      this.search?.stop();
      this.search = undefined;
    }
    this.isPaused = false;
  }

  private update(mover?: "player" | "program"): void {
    const before = this.state;
    keepFiles();
    this.state = core.game_state();
    const notices: Notice[] = core.game_notices();
    const { verdict, positions, pace, isProgramsTurn } = this.state;
    this.notices = notices;
    this.isPaused &&= isProgramsTurn;
    const hasMoved = mover && positions.length > before.positions.length;
    if (hasMoved) announce(latest(this.state).move?.spoken ?? "");
    // The first notice of a program's move says the same in notation.
    for (const { text } of notices.slice(hasMoved && mover === "program" ? 1 : 0)) announce(text);
    if (verdict && !before.verdict) announce(`${verdict.reason}. ${verdict.result}`);
    this.search?.setPace(pace);
    if (isProgramsTurn && !this.isPaused && !this.isThinking) this.think(false);
    this.listener.changed(mover === "program");
  }

  private think(isHint: boolean): void {
    this.search = new Search(this.runner, this.state, isHint, {
      changed: () => this.listener.searched(),
      found: (decision) => this.accept(decision, isHint),
      failed: (cause) => this.fail(cause),
    });
    this.listener.changed(false);
  }

  private accept({ outcome, note, arbiter, last }: Decision, isHint: boolean): void {
    try {
      core.game_accept(outcome, last.uci, note, arbiter, isHint);
    } catch (error) {
      this.fail(messageOf(error));
      return;
    }
    this.update(isHint ? undefined : "program");
    const waiting = isHint ? undefined : this.typedAhead.shift();
    if (waiting) this.enter(waiting);
  }

  private fail(cause: string): void {
    this.isPaused = this.state.isProgramsTurn;
    this.typedAhead = [];
    this.tell("refusal", `${cause}.`);
  }
}
