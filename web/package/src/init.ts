import { ImpelError } from "./error.js";
import instantiate from "./wasm/impel.js";

type Wasm = string | URL | Response | BufferSource | WebAssembly.Module;

/** What is used of Node. Importing it would make bundlers for the browser complain. */
declare const process: {
  getBuiltinModule(name: "node:fs/promises"): { readFile(path: URL): Promise<BufferSource> };
};

let loading: Promise<void> | undefined;
let isLoaded = false;

/**
 * Loads the engine. Later calls do nothing, unless the first failed.
 *
 * @param wasm The file `impel/impel.wasm` or its address, if it is not beside this module.
 */
export function init(wasm?: Wasm): Promise<void> {
  loading ??= load(wasm ?? new URL("./wasm/impel_bg.wasm", import.meta.url)).catch(
    (error: unknown) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

async function load(wasm: Wasm): Promise<void> {
  const isFile = wasm instanceof URL && wasm.protocol === "file:" && typeof process === "object";
  const source = isFile ? await process.getBuiltinModule("node:fs/promises").readFile(wasm) : wasm;
  await instantiate({ module_or_path: source });
  isLoaded = true;
}

export function requireEngine(): void {
  if (!isLoaded) {
    throw new ImpelError("the engine is not loaded: `await init()` first");
  }
}
