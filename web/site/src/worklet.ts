// Runs on the audio thread.

import "./worklet-scope.js";

import { PROCESSOR, type Recording, type Sound } from "./messages.js";
import { Performer } from "./performer.js";

class Processor extends AudioWorkletProcessor {
  readonly #performer: Performer;

  constructor({ processorOptions }: { processorOptions: { wasm: ArrayBuffer } }) {
    super();
    this.#performer = new Performer(processorOptions.wasm, sampleRate);
    this.port.onmessage = ({ data }: MessageEvent<Recording | Sound>) => this.#performer.receive(data);
  }

  process(_inputs: unknown, [channels]: [[Float32Array, Float32Array]]): boolean {
    this.#performer.render(...channels);
    return true;
  }
}

registerProcessor(PROCESSOR, Processor);
