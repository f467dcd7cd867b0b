// Web Audio, which a browser allows only after the user has touched the page.

import { element } from "./dom.js";
import { PROCESSOR, type Recording, type Sound } from "./messages.js";

type Send = (message: Recording | Sound) => void;

const hint = element("sound-hint", HTMLElement);
const { audioSession } = navigator as { audioSession?: { type: string } };

export class Speaker {
  #context: AudioContext | undefined;
  #send: Send | undefined;
  #problem: string | undefined;
  /** Those that came before the synthesiser did, by instrument. */
  readonly #waiting = new Map<number, Recording>();

  /** Starts or resumes the sound. Call it during every gesture. */
  wake(): void {
    hint.hidden = true;
    const started = this.#context ? this.#context.resume() : this.#start();
    started.catch((error: unknown) => (this.#problem = `No sound: ${String(error)}`));
  }

  load(recording: Recording): void {
    if (this.#send) this.#send(recording);
    else this.#waiting.set(recording.instrument, recording);
  }

  /** Returns why it cannot be heard, if so. */
  play(sound: Sound): string | undefined {
    // iOS mutes any other kind with its ring switch. It stops the user's music, so only a scene with
    // sound asks for it.
    if (audioSession && audioSession.type !== "playback") audioSession.type = "playback";
    hint.hidden = this.#context !== undefined || this.#problem !== undefined;
    if (this.#context?.state === "running") this.#send?.(sound);
    return this.#problem;
  }

  async #start(): Promise<void> {
    const context = (this.#context = new AudioContext({ latencyHint: "interactive" }));
    const wasm = await (await fetch(new URL("wasm/synth_bg.wasm", import.meta.url))).arrayBuffer();
    this.#send = await ("audioWorklet" in context ? onAudioThread : onThisThread)(context, wasm);
    this.#waiting.forEach((recording) => this.load(recording));
    this.#waiting.clear();
  }
}

async function onAudioThread(context: AudioContext, wasm: ArrayBuffer): Promise<Send> {
  await context.audioWorklet.addModule(new URL("worklet.js", import.meta.url));
  const options = { numberOfInputs: 0, outputChannelCount: [2], processorOptions: { wasm } };
  const node = new AudioWorkletNode(context, PROCESSOR, options);
  node.connect(context.destination);
  return (message) => node.port.postMessage(message);
}

/* eslint-disable @typescript-eslint/no-deprecated -- Over plain HTTP there are no worklets. */
async function onThisThread(context: AudioContext, wasm: ArrayBuffer): Promise<Send> {
  const { Performer } = await import("./performer.js");
  const performer = new Performer(wasm, context.sampleRate);
  const node = context.createScriptProcessor(2048, 0, 2);
  node.onaudioprocess = ({ outputBuffer }) => {
    performer.render(outputBuffer.getChannelData(0), outputBuffer.getChannelData(1));
  };
  node.connect(context.destination);
  return (message) => performer.receive(message);
}
