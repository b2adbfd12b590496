// The card that lay beside each machine: its keys, and what they do.

import { h } from "../dom";

type Guide = [keys: string, effect: string][];

const GUIDES: Record<string, Guide> = {
  monitor: [
    ["AD", "Digits go to the address. Type m"],
    ["DA", "Digits go to the data. Type v"],
    ["+", "The next address"],
    ["GO", "Run from the address shown. Type g"],
    ["ST", "Stop the program. Type s"],
    ["PC", "The address at which it stopped. Type p"],
    ["RS", "Reset; memory is kept. Type r"],
  ],
  teletype: [
    ["0200 Space", "Open that address"],
    ["A9.", "Store the byte, and open the next address"],
    ["Enter ↑", "The next address, the previous one"],
    ["G", "Run from the open address"],
    ["L", "Load the paper tape that you then paste"],
    ["Q", "Punch up to the address in 17F7 and 17F8"],
  ],
  microchess: [
    ["C", "A new game; it has White"],
    ["E", "Exchange sides"],
    ["6343 F", "Your move: two squares, numbered as on the board"],
    ["PC", "Its move, which takes a minute at period speed. Type p"],
  ],
  chessmate: [
    ["E2E4 ENTER", "Your move. Its reply appears"],
    ["F8 ENTER", "Level 8, of 1 to 8"],
    ["H ENTER", "It takes White; with A, Black"],
    ["G ENTER", "It moves now"],
    ["CLEAR", "Start the entry again. Type Backspace"],
    ["NEW GAME", "Type n"],
  ],
  "challenger-7": [
    ["E2E4 EN", "Your move: each key is a file or a rank"],
    ["LV", "Show the level, then step it. Type l"],
    ["CB", "Before the first move: it takes White. Type s"],
    ["DM PB", "It changes sides, and moves. Type m, p"],
    ["PV", "Step through the men. Type v"],
    ["CL", "Start the entry again. Type Backspace"],
    ["RE", "A new game. Type r"],
  ],
  sargon: [
    ["y w 2", "A game, your colour and its look-ahead"],
    ["e2-e4", "Your move, with no Enter. Castle with the king"],
  ],
  sargon2: [
    ["n g n", "No bell, a game, and no printer"],
    ["w 2 y", "Your colour, its level, and a board after each move"],
    ["e2e4", "Your move, with no Enter. Castle with the king"],
  ],
  "8080-chess": [
    ["w Enter", "Your colour. You always sit at ranks 1 and 2"],
    ["e2e4 Enter", "Your move. A second Enter confirms it"],
    ["^CL ^CR", "Castle to the left, or to the right"],
    ["^D34", "Level 34"],
    ["^YOU", "It moves now"],
  ],
};

export function guide(name: string): HTMLElement | undefined {
  const rows = GUIDES[name]?.flatMap(([keys, effect]) => [h("dt", {}, keys), h("dd", {}, effect)]);
  return rows && h("dl", { class: "guide", "aria-label": "Its keys" }, ...rows);
}
