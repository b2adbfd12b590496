// Telling the reader something, from any view.

import { button, type Child, h, icon } from "./dom";

const TOAST_MILLISECONDS = 4000;
const KEPT_ANNOUNCEMENTS = 10;

/** For a screen reader alone. */
export function announce(text: string): void {
  const log = document.querySelector(".announcements");
  log?.append(h("p", {}, text));
  if (log && log.childElementCount > KEPT_ANNOUNCEMENTS) log.firstChild?.remove();
}

/** A short message that goes away. */
export function toast(text: string): void {
  const element = h("p", { class: "toast" }, text);
  document.querySelector(".toasts")?.append(element);
  setTimeout(() => element.remove(), TOAST_MILLISECONDS);
}

/** A message that stays until it is closed. */
export function warn(text: string): void {
  const cross = icon("M6 6l12 12M18 6L6 18");
  const close = button(cross, () => remove(), { "aria-label": "Close", class: "flat" });
  const remove = banner(text, text, close);
}

const banners = new Map<string, HTMLElement>();

/** Shows one banner for each key, and gives the function that removes it. */
export function banner(key: string, text: string, ...actions: Child[]): () => void {
  const remove = () => {
    banners.get(key)?.remove();
    banners.delete(key);
  };
  if (banners.get(key)?.firstChild?.textContent !== text) {
    remove();
    const element = h("div", { class: "banner" }, h("span", {}, text), ...actions);
    banners.set(key, element);
    document.querySelector(".banners")?.append(element);
  }
  return remove;
}
