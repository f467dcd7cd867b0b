//! Routes: their lengths, the bodies that walk them, and edits to the walls.

mod costs;
mod edits;
mod lengths;
mod plans;
mod tiles;
mod visibility;
mod walking;
