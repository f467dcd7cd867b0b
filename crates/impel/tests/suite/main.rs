//! The engine's tests, through its public API.

mod accuracy;
mod allocation;
mod any_parameters;
mod bodies;
mod builders;
mod clock;
mod collisions;
mod determinism;
mod floors;
mod formulas;
mod games;
mod imports;
mod large_sheets;
mod mixtures;
mod neighbours;
mod pairs;
mod physical;
mod queries;
mod rotation;
mod routes;
mod snapshots;
mod springs;
mod steering;
mod stepping;
mod structures;
mod support;
