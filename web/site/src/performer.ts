import type { Recording, Sound } from "./messages.js";
import { initSync, Synth } from "./wasm/synth.js";

const NOTE_FIELDS = 7;

/** The synthesiser, on whichever thread makes the sound. */
export class Performer {
  readonly #synth: Synth;

  constructor(wasm: ArrayBuffer, sampleRate: number) {
    initSync({ module: wasm });
    this.#synth = new Synth(sampleRate);
  }

  receive(message: Recording | Sound): void {
    if ("samples" in message) {
      this.#synth.load(message.instrument, message.samples, message.rate, message.pitch);
      return;
    }
    const { notes, effects, time, speed, hasJumped, volume } = message;
    for (let at = 0; at < notes.length; at += NOTE_FIELDS) {
      this.#synth.note(...([...notes.subarray(at, at + NOTE_FIELDS)] as Parameters<Synth["note"]>));
    }
    this.#synth.effects(...([...effects] as Parameters<Synth["effects"]>));
    this.#synth.play(time, speed, hasJumped, volume);
  }

  render(left: Float32Array, right: Float32Array): void {
    this.#synth.render(left, right);
  }
}
