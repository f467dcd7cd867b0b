/** Two or three numbers, as the world has dimensions. y points up. */
export type Vector = readonly number[] | Float32Array | Float64Array;

/** Anything that a scene file can hold. */
export type Value = boolean | number | bigint | string | Vector | readonly Value[] | Table;

/** A table of a scene file. A key that is `undefined` or `null` is not given. */
export interface Table {
  readonly [key: string]: Value | null | undefined;
}

/** A body, by id or by name. */
export type BodyKey = number | string;

/** The lists of a scene that {@link World.add} can add to. */
export type List = "body" | "spawn" | "spring" | "bend" | "blob" | "force" | "wall" | "emitter";

/** The keys of a `[[body]]`. These are the common ones. */
export interface Body extends Table {
  readonly name?: string | undefined;
  readonly group?: string | readonly string[] | undefined;
  readonly position?: Vector | undefined;
  /** In lengths a second. */
  readonly velocity?: Vector | undefined;
  readonly mass?: number | undefined;
  readonly radius?: number | undefined;
  /** The fastest that it may move, and the speed that steering aims for. */
  readonly max_speed?: number | undefined;
  /** The most steering force that it may use. */
  readonly max_force?: number | undefined;
  /** Whether it turns to face its velocity. */
  readonly face_velocity?: boolean | undefined;
  /** If true, it ignores forces and keeps its velocity. */
  readonly fixed?: boolean | undefined;
}

/** A body as it is now. */
export interface BodyState extends Body {
  readonly id: number;
  readonly position: number[];
  readonly velocity: number[];
  readonly mass: number;
  readonly radius: number;
  readonly fixed: boolean;
}

/** The keys of a `[[spring]]`. These are the common ones. */
export interface Spring extends Table {
  readonly a: BodyKey;
  readonly b: BodyKey;
  /** Its length at rest; by default, its length now. */
  readonly rest?: number | undefined;
  readonly stiffness?: number | undefined;
  readonly damping?: number | undefined;
}

export interface WorldOptions {
  /** What errors call the scene. */
  readonly name?: string;
  /** The data files that the scene names, by those names. It can reach no others. */
  readonly files?: Readonly<Record<string, string | Uint8Array | ArrayBuffer>>;
}

export interface EditOptions {
  /** Whether the world may start again, for an edit such as a new seed. Otherwise that throws. */
  readonly restart?: boolean;
}

export interface ReadOptions {
  /** Reads only the bodies in this group. */
  readonly group?: string;
}

export interface PositionOptions extends ReadOptions {
  /** How far through the last step, from 0 to 1 (the present). See {@link World.fraction}. */
  readonly fraction?: number;
}

/** What one frame came to. */
export interface Tick {
  /** The whole steps that were taken. */
  readonly steps: number;
  /** The seconds that were dropped, because the frame was too long to catch up. */
  readonly skipped: number;
}

/** Something that happened during a step. Later releases may add kinds and fields. */
export type WorldEvent = Hit | Crossing | Break;

interface Happening {
  /** When, in seconds since the world began. */
  readonly time: number;
  readonly point: number[];
}

/** A body struck a wall, the bounds or another body. */
export interface Hit extends Happening {
  readonly kind: "hit";
  readonly body: number;
  /** A body's id, a wall's name, or `"bounds"`. */
  readonly other: number | string;
  /** How fast they were closing, along the normal. */
  readonly speed: number;
  /** The unit vector from the other towards the body. */
  readonly normal: number[];
  readonly velocity: number[];
  readonly other_velocity: number[];
}

/** A body's centre crossed a sensor, or bounds that wrap or remove. */
export interface Crossing extends Happening {
  readonly kind: "cross";
  readonly body: number;
  /** A wall's name, or `"bounds"`. */
  readonly other: string;
  readonly velocity: number[];
  readonly entering: boolean;
}

/** A spring tore, and is gone. */
export interface Break extends Happening {
  readonly kind: "break";
  readonly spring: number;
  readonly a: number;
  readonly b: number;
  readonly force: number;
}

/** Each force on each body, as `impel explain --json` writes it. */
export interface Explanation {
  readonly step: number;
  readonly bodies: {
    readonly id: number;
    readonly name: string | null;
    /** By name: after each one's weight, and before any cap. */
    readonly forces: Record<string, number[]>;
    /** After the cap. */
    readonly total: number[];
    readonly torque?: number;
  }[];
}

/** The energy and momentum of the bodies that are not fixed. */
export interface Totals {
  readonly kinetic: number;
  /** Stored in springs, bends and blobs. */
  readonly elastic: number;
  readonly potential: number;
  /** The three together. */
  readonly energy: number;
  readonly momentum: number[];
  /** About the origin, in three dimensions. */
  readonly angular_momentum: number[];
}
