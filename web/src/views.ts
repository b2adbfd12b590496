// The views, in the order of their tabs. The first is what the page opens on.

import { createOriginals } from "./originals";
import { createPlay } from "./play";
import type { Route } from "./router";
import { createWhy } from "./why";

export const ROUTES: Route[] = [
  { name: "play", title: "Play", create: createPlay },

  { name: "why", title: "Why?", create: createWhy },

  { name: "originals", title: "Originals", create: createOriginals },
];
