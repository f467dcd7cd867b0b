//! The sizes past which the engine refuses.

/// The most bodies in one world.
pub const BODIES: usize = 10_000_000;
/// The most springs in one world; bends and blobs count too.
pub const SPRINGS: usize = 50_000_000;
/// The most wall segments in one world.
pub const WALL_SEGMENTS: usize = 1_000_000;
/// The most tiles along each side of a map.
pub const TILES: usize = 4_096;
/// The most forces in one world.
pub const FORCES: usize = 10_000;
/// The most substeps in a step.
pub const SUBSTEPS: u32 = 1_000;
/// The most steps per second.
pub const RATE: f64 = 1_000_000.0;
/// The deepest nesting in a formula or a file.
pub const NESTING: usize = 64;
/// The largest part of any position or velocity.
pub const MAGNITUDE: f32 = 1e15;
/// The most different names in one formula, apart from its functions.
pub const FORMULA_NAMES: usize = 64;
/// The most named values in one world.
pub const VALUES: usize = 10_000;
/// The most grids in one world.
pub const GRIDS: usize = 100;
/// The most cells in all the grids of one world: 4,096 by 4,096.
pub const GRID_CELLS: usize = 1 << 24;

/// The corners of one shape, with those of its holes. Each is checked against every other.
pub const SHAPE_CORNERS: usize = 4096;
