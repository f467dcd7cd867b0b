// The card that offers the unsaved work of other tabs and earlier visits.

import { element } from "./dom.js";
import type { Draft, Drafts } from "./drafts.js";

const card = element("drafts", HTMLElement);
const list = element("draft-list", HTMLUListElement);
const closer = element("close-drafts", HTMLButtonElement);

closer.addEventListener("click", close);
card.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") close();
});

function close(): void {
  card.hidden = true;
  element("canvas", HTMLCanvasElement).focus();
}

/** Shows the card if there are drafts. If the user has asked, it shows anyway, and takes the keys. */
export function offerDrafts(drafts: Drafts, isAskedFor: boolean): void {
  const others = drafts.others();
  list.replaceChildren(...others.map(([key, draft]) => row(drafts, key, draft)));
  element("no-drafts", HTMLElement).hidden = others.length > 0;
  card.hidden = others.length === 0 && !isAskedFor;
  // Later, since the playground is in the middle of a frame, and would hear of losing the keys.
  if (isAskedFor) setTimeout(() => (list.querySelector("a") ?? closer).focus());
}

function row(drafts: Drafts, key: string, { title, time }: Draft): HTMLLIElement {
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const link = document.createElement("a");
  link.href = drafts.address(key);
  link.textContent = time > 0 ? `${title}, ${when}` : title;
  const remover = document.createElement("button");
  remover.textContent = "Delete";
  remover.setAttribute("aria-label", `Delete ${link.textContent}`);
  remover.addEventListener("click", () => {
    if (!confirm(`Delete the draft of ${title} for good?`)) return;
    drafts.delete(key);
    offerDrafts(drafts, true);
  });
  const item = document.createElement("li");
  item.append(link, remover);
  return item;
}
