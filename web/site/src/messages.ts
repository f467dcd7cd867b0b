// What the page posts to the audio thread.

export const PROCESSOR = "impel-synth";

export interface Recording {
  readonly instrument: number;
  readonly samples: Float32Array;
  readonly rate: number;
  readonly pitch: number;
}

/** One frame's sound. */
export interface Sound {
  /** For each note: time, pitch, loudness, pan, length, instrument, and the number of its drone or -1. */
  readonly notes: Float64Array;
  /** Volume, echo, echo time, reverb and reverb time. */
  readonly effects: Float32Array;
  readonly time: number;
  readonly speed: number;
  readonly hasJumped: boolean;
  readonly volume: number;
}
