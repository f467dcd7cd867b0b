//! The threads that share a large world's step.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Result, refusal};

/// The same as the command line's `--threads`.
pub const MOST_THREADS: usize = 1024;

struct Pool {
    process: u32,
    threads: Option<usize>,
    pool: &'static ThreadPool,
}

/// A pool of so many threads, or of one for each core. The child of a fork makes its own, since it has
/// none of its parent's threads.
///
/// The caller holds the GIL, so no other thread can fork while the list is locked.
pub fn pool(_: Python<'_>, threads: Option<usize>) -> Result<&'static ThreadPool> {
    static POOLS: Mutex<Vec<Pool>> = Mutex::new(Vec::new());
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if let Some(own) = pools.iter().find(|own| own.process == process && own.threads == threads) {
        return Ok(own.pool);
    }
    let built = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    let built = built.map_err(|error| refusal(format!("cannot start threads: {error}")))?;
    let pool = Box::leak(Box::new(built));
    pools.push(Pool { process, threads, pool });
    Ok(pool)
}

/// How many cores this process may use, which in a container may be fewer than the machine has.
#[pyfunction]
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}
