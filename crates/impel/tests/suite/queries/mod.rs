//! Queries about bodies, and the neighbour search of users' forces.

mod cases;
mod neighbour_search;
mod scans;
