import { ImpelError } from "./error.js";
import instantiate from "./wasm/impel.js";

type Wasm = string | URL | Response | BufferSource | WebAssembly.Module;

/** What is used of Node. Importing it would make bundlers for the browser complain. */
interface Process {
  getBuiltinModule?: (name: "node:fs/promises") => {
    readFile(path: string | URL): Promise<BufferSource>;
  };
}

let loading: Promise<void> | undefined;
let isLoaded = false;

/**
 * Loads the engine. Later calls do nothing, unless the first failed.
 *
 * @param wasm The file `impel/impel.wasm`, or for `impel/2d` the file `impel/2d/impel.wasm`; or its
 * address, or in Node its path. Without it, a packed copy in the package's code is used.
 */
export function init(wasm?: Wasm): Promise<void> {
  loading ??= (wasm === undefined ? loadOwn() : load(wasm)).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function loadOwn(): Promise<void> {
  const { packed, XzReadableStream } = await import("./wasm/packed.js");
  const letters = atob(packed);
  const bytes = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  await load(await new Response(new XzReadableStream(new Blob([bytes]).stream())).arrayBuffer());
}

async function load(wasm: Wasm): Promise<void> {
  const files = (globalThis as { process?: Process }).process?.getBuiltinModule?.("node:fs/promises");
  const path = pathOf(wasm);
  await instantiate({ module_or_path: files && path ? await files.readFile(path) : wasm });
  isLoaded = true;
}

/** The file that `wasm` would name in Node, which cannot fetch one. */
function pathOf(wasm: Wasm): string | URL | undefined {
  if (wasm instanceof URL) return wasm.protocol === "file:" ? wasm : undefined;
  if (typeof wasm !== "string") return undefined;
  // A scheme of one letter is a Windows drive.
  return /^[a-z]{2,}:/i.test(wasm) ? pathOf(new URL(wasm)) : wasm;
}

export function requireEngine(): void {
  if (!isLoaded) {
    throw new ImpelError("the engine is not loaded: `await init()` first");
  }
}
