// The views, in the order of their tabs. The first is what the page opens on.

import { createMachines } from "./kim1";
import { createLessons } from "./lessons";
import { createOriginals } from "./originals";
import { createPlay } from "./play";
import type { Route } from "./router";
import { createWhy } from "./why";
import { createWorkshop } from "./workshop";

export const ROUTES: Route[] = [
  { name: "play", title: "Play", create: createPlay },
  { name: "kim1", title: "KIM-1", create: createMachines },
  { name: "why", title: "Why?", create: createWhy },
  { name: "workshop", title: "Workshop", create: createWorkshop },
  { name: "lessons", title: "Lessons", create: createLessons },
  { name: "originals", title: "Originals", create: createOriginals },
];
