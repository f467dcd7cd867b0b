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
 * address, or in Node its path. It is seldom needed.
 */
export function init(wasm?: Wasm): Promise<void> {
  loading ??= (wasm === undefined ? loadOwn() : load(wasm)).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** Some bundlers move this module and leave the engine's file behind, so there is a copy in code. */
async function loadOwn(): Promise<void> {
  try {
    const own = new URL("./wasm/impel_bg.wasm", import.meta.url);
    const isBundled = !new URL(import.meta.url).pathname.endsWith("/init.js");
    // A bundler that takes the file along gives it another name or folder.
    const isLeftBehind = isBundled && own.pathname.endsWith("/wasm/impel_bg.wasm");
    if (!isLeftBehind) {
      await load(own);
      return;
    }
  } catch {
    // If the fault is not in finding the file, the copy meets it too.
  }
  const { gzipped } = await import("./wasm/copy.js");
  const bytes = Uint8Array.from(atob(gzipped), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  await load(await new Response(unpacked).arrayBuffer());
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
