//! Queries about bodies, and the neighbour search of users' forces.

mod cases;
mod nearby;
mod scans;
