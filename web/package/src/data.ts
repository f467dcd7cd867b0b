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
export type List = "body" | "spawn" | "spring" | "bend" | "blob" | "force" | "wall" | "emitter" | LogicList;

/** Those that make a scene change. */
export type LogicList = "grid" | "track" | "measure" | "rule";

/** What the pointer did. */
export type Pointing = "move" | "press" | "release";

/** A `[[grid]]` as it is now. */
export interface Grid {
  readonly min: number[];
  readonly max: number[];
  /** How many cells it has along each axis. */
  readonly counts: number[];
  /** Along x first, from the lowest corner. */
  readonly cells: Float32Array;
}

/** The keys of a `[[body]]`. These are the common ones. */
export interface Body extends Table {
  readonly name?: string | undefined;
  readonly group?: string | readonly string[] | undefined;
  readonly position?: Vector | undefined;
  /** In lengths a second. */
  readonly velocity?: Vector | undefined;
  readonly mass?: number | undefined;
  readonly radius?: number | undefined;
  /** The fastest that it may move, whatever pushes it. */
  readonly max_speed?: number | undefined;
  /** The speed that steering aims for; by default `max_speed`. A blow can throw it faster. */
  readonly cruise?: number | undefined;
  /** The point or body that a `seek`, `arrive` or `pursue` with no `target` takes it to. */
  readonly goal?: Vector | BodyKey | undefined;
  /** The bodies that it accepts: all, none, or some groups. Two meet if each accepts the other. */
  readonly collide?: boolean | readonly string[] | undefined;
  /** With `collide`: it stops no body, and raises `cross` as each touch begins and ends. */
  readonly sensor?: boolean | undefined;
  /** A whole number of your own, below 2^64. From 2^53, it is given back as its digits. */
  readonly data?: number | bigint | string | undefined;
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

export interface SnapshotOptions {
  /** What errors call the snapshot. */
  readonly name?: string;
}

/** The bodies that an array is for. With neither key, it is for all of them, in order of id. */
export interface WriteOptions {
  /** The members of this group, in order of id. */
  readonly group?: string;
  /** These bodies, in this order. */
  readonly ids?: readonly number[] | Float64Array;
}

/** Which bodies a query may find. A group or body that does not exist has none to find or to skip. */
export interface Filter {
  /** Only these: a group, a body, or a list of them. */
  readonly group?: BodyKey | readonly BodyKey[] | undefined;
  /** Only what is at most this far from the point, from the middle of the ball or box, or along the ray. */
  readonly range?: number | undefined;
  /** A body to leave out, such as the one that is asking. */
  readonly skip?: BodyKey | undefined;
}

export interface CastOptions extends Filter {
  /** The radius of a ball that is swept along the ray. */
  readonly radius?: number | undefined;
  /** The body that casts it. The ray passes through that, and through the walls that do not stop it. */
  readonly cast_by?: BodyKey | undefined;
  /** Whether it meets only walls and bounds. */
  readonly past_bodies?: boolean | undefined;
  /** Whether it goes on through bounds that wrap. */
  readonly wrapping?: boolean | undefined;
}

/** A body that a search has found. */
export interface Near {
  readonly id: number;
  /** To its surface; negative from inside. */
  readonly distance: number;
}

/** What a ray has met, or a body is touching. */
export interface Found {
  /** A body's id, a wall's name, or `"bounds"`. */
  readonly other: number | string;
  /** Along the ray, or between the two surfaces. */
  readonly distance: number;
  readonly point: number[];
  /** The unit vector out of the other. */
  readonly normal: number[];
}

/** A way round the walls. */
export interface Route {
  /** The line that the body's centre follows, from its start. */
  readonly points: number[][];
  readonly length: number;
  /** Whether it reaches the goal. If no route does, it ends as near to the goal as any can. */
  readonly complete: boolean;
}

/** What one frame came to. */
export interface Tick {
  /** The whole steps that were taken. */
  readonly steps: number;
  /** The seconds that were dropped, because the frame was too long to catch up. */
  readonly skipped: number;
}

/** Something that happened during a step. Later releases may add kinds and fields. */
export type WorldEvent = Hit | Crossing | Break | Arrival | Unreachable | Expiry;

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

/** A body's centre crossed a sensor wall or bounds that wrap or remove, or its touch with a sensor began or ended. */
export interface Crossing extends Happening {
  readonly kind: "cross";
  readonly body: number;
  /** A body's id, a wall's name, or `"bounds"`. */
  readonly other: number | string;
  readonly velocity: number[];
  readonly entering: boolean;
  /** The body's own, since it may be gone. */
  readonly data: number | string;
}

/** A body reached its goal. It does so once for each goal. */
export interface Arrival extends Happening {
  readonly kind: "arrive";
  readonly body: number;
  readonly data: number | string;
}

/** A body has no route to its goal. It says so once for each goal. */
export interface Unreachable extends Happening {
  readonly kind: "unreachable";
  readonly body: number;
  readonly data: number | string;
}

/** A body's lifetime ended, and it is gone. */
export interface Expiry extends Happening {
  readonly kind: "expire";
  readonly body: number;
  readonly velocity: number[];
  readonly data: number | string;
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
