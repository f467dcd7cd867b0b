// Files that are picked, or dropped anywhere on the page.

import { element } from "./dom.js";
import type { App } from "./wasm/playground.js";

const MOST_MEBIBYTES = 32;
const MOST_FILES = 256;

export function acceptFiles(app: App): void {
  const picker = element("picker", HTMLInputElement);
  picker.addEventListener("change", () => {
    void open(app, [...(picker.files ?? [])]);
    // Otherwise picking the same file again would be no change.
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  // Captured, since eframe would take the files by name alone.
  const drop = (event: DragEvent) => {
    event.preventDefault();
    event.stopPropagation();
    void open(app, [...(event.dataTransfer?.files ?? [])]);
  };
  addEventListener("drop", drop, { capture: true });
}

async function open(app: App, files: File[]): Promise<void> {
  if (files.length === 0) return;
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > MOST_MEBIBYTES * 2 ** 20 || files.length > MOST_FILES) {
    app.showProblem(`A browser opens at most ${MOST_FILES} files, of ${MOST_MEBIBYTES} MiB in all.`);
    return;
  }
  const contents: Uint8Array[] = [];
  for (const file of files) {
    const bytes = await file.arrayBuffer().catch(() => undefined);
    if (!bytes) {
      app.showProblem(`Cannot read ${file.name}. If it is a folder, open the files in it.`);
      return;
    }
    contents.push(new Uint8Array(bytes));
  }
  app.openFiles(files.map(({ name }) => name), contents);
}
