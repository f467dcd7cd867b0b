/** A position in a scene or in a data file. Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** Why something was refused, in the command line's words. The world is left as it was. */
export class ImpelError extends Error {
  override readonly name = "ImpelError";
  /** The suggested fix. */
  declare readonly help?: string;
  /** The path of the scene's value that is wrong, such as `force.flock.radius`. */
  declare readonly path?: string;
  /** Where that value is. */
  declare readonly place?: Place;

  constructor(message: string, details: Pick<ImpelError, "help" | "path" | "place"> = {}) {
    super(message);
    Object.assign(this, details);
  }
}
