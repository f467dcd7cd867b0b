//! Where work runs: which vector instructions, which threads, and in which crate it is compiled.
//!
//! None of this may change a result. Work is cut at fixed places whatever the thread count, and
//! kernels put bodies in lanes, so they never sum across a vector.

mod compilation;
mod threads;

use std::ops::{Deref, DerefMut};

use fearless_simd::Level;

pub(crate) use compilation::{apart, baseline, call_apart, dispatch, precompiled};
pub use threads::avoid_global_pool;
pub(crate) use threads::*;

use crate::params::Choice;

/// Which vector instructions to use. Every choice gives the same bits.
///
/// ```
/// use impel::{Simd, World2};
///
/// let mut world = World2::new();
/// world.set_simd(Simd::Baseline);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Simd {
    /// The widest that this processor has.
    #[default]
    Auto,
    /// Those that every processor of this kind has.
    Baseline,
}

impl Simd {
    pub(crate) fn level(self) -> Level {
        match self {
            Self::Auto => Level::new(),
            Self::Baseline => Level::baseline(),
        }
    }
}

/// Working memory that is kept only to save allocating it again. No result may depend on what it
/// held before, so a clone starts empty.
#[derive(Default)]
pub(crate) struct Scratch<T>(T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> std::fmt::Debug for Scratch<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Scratch")
    }
}

impl<T> Deref for Scratch<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
