// Loads the playground, and connects it to the browser.

import { element } from "./dom.js";
import { markRunning, wasCutOff } from "./drafts.js";
import { acceptFiles } from "./files.js";
import { fetchModule, hideSplash, showFailure } from "./loading.js";
import { offerDrafts } from "./offer.js";
import { Page } from "./page.js";
import instantiate, { type App, hasShortcut, start } from "./wasm/playground.js";

const canvas = element("canvas", HTMLCanvasElement);

async function main(): Promise<void> {
  const module = await fetchModule(new URL("wasm/playground_bg.wasm.xz", import.meta.url));
  await instantiate({ module_or_path: module });

  const page = new Page();
  const draft = page.drafts.restore(page.fragment !== "");
  const app = (page.app = await start(canvas, page, draft?.saved, draft?.unsaved));
  followMotionSetting(app);
  guardWork(app, page);
  acceptFiles(app);
  // A frame may come before the event, and tidy the address. So the link is read from the event.
  addEventListener("hashchange", (event) => app.follow(new URL(event.newURL).hash.slice(1)));
  for (const gesture of ["pointerdown", "pointerup", "touchend", "keydown"]) {
    addEventListener(gesture, () => wakeSound(page), { capture: true });
  }
  canvas.parentElement?.addEventListener("pointerdown", dropFingerPress, { capture: true });
  // Not on the canvas alone: what is typed in a field goes to a hidden input.
  addEventListener("keydown", claimShortcut, { capture: true });
  offerDrafts(page.drafts, false);
  hideSplash();
  canvas.focus();
}

function wakeSound(page: Page): void {
  // Escape and the start of a touch do not count as gestures.
  if (!("userActivation" in navigator) || navigator.userActivation.isActive) page.speaker.wake();
}

function followMotionSetting(app: App): void {
  const setting = matchMedia("(prefers-reduced-motion: reduce)");
  setting.addEventListener("change", () => app.reduceMotion(setting.matches));
  app.reduceMotion(setting.matches);
}

function guardWork(app: App, page: Page): void {
  // Running it again at once would freeze the tab again, with the work inside.
  if (wasCutOff()) {
    app.pause();
    app.showProblem("This tab did not close normally, so the scene is paused.");
  }
  const noteVisibility = () => {
    app.keep();
    markRunning(!document.hidden);
  };
  markRunning(!document.hidden);
  document.addEventListener("visibilitychange", noteVisibility);
  addEventListener("pagehide", () => markRunning(false));
  addEventListener("beforeunload", (event) => {
    app.keep();
    if (page.drafts.isAtRisk) event.preventDefault();
  });
}

/** eframe would take each finger for a press of the mouse, before the touch says which finger it is. */
function dropFingerPress(event: PointerEvent): void {
  if (event.pointerType === "touch" && event.target === canvas) event.stopPropagation();
}

/** Keeps the browser from also acting on the playground's shortcuts. */
function claimShortcut(event: KeyboardEvent): void {
  const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (isCommand && hasShortcut(event.key, event.shiftKey)) event.preventDefault();
}

function stop(cause: string): void {
  showFailure(`The playground has stopped: ${cause}. Reload the page to take up your work.`);
}

canvas.addEventListener("webglcontextlost", () => stop("the browser took away its graphics"));
addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError) stop("it ran out of memory, or met a fault");
});
main().catch((error: unknown) => {
  const cause = error instanceof Error ? error.message : String(error);
  showFailure(`The playground cannot start. It needs WebGL2 and WebAssembly SIMD.\n\n${cause}`);
});
