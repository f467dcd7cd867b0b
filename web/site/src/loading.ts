// The splash screen: progress while the playground loads, and the cause if it cannot run.

import { element } from "./dom.js";
import { XzReadableStream } from "./wasm/xz.js";

const progress = element("progress", HTMLProgressElement);
const splash = element("splash", HTMLElement);

/** Fetches a module in xz, and compiles it. The bar counts unpacked bytes, which no header gives. */
export async function fetchModule(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok || !response.body) {
    throw new Error(`the server answered ${response.status} for ${url.pathname}`);
  }
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      progress.value += chunk.length;
      stream.enqueue(chunk);
    },
  });
  const unpacked = new XzReadableStream(response.body).pipeThrough(counter);
  // Compiling as it arrives needs this type.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(unpacked, { headers }));
}

export function hideSplash(): void {
  splash.hidden = true;
}

export function showFailure(message: string): void {
  splash.hidden = false;
  progress.hidden = true;
  element("failure", HTMLElement).textContent = message;
}
