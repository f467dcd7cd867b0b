// The globals of an AudioWorklet, which TypeScript does not know.

declare global {
  const sampleRate: number;
  class AudioWorkletProcessor {
    readonly port: MessagePort;
  }
  function registerProcessor(name: string, processor: new (options: never) => unknown): void;
}

// The module's glue makes a TextDecoder as it loads, and a worklet has none. It is needed only for
// the text of errors, which is ASCII.
(globalThis as { TextDecoder?: unknown }).TextDecoder ??= class {
  decode(bytes: Uint8Array = new Uint8Array()): string {
    return String.fromCharCode(...bytes);
  }
};

export {};
