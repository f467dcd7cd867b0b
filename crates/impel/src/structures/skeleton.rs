//! Where the bodies of a structure go, and which of them are joined.
//!
//! Scenes are laid out by this folder too, so no position or order here may ever change.

use crate::{Error, Result, Vector};

/// Bodies are known by their index in `positions`.
#[derive(Default)]
pub struct Skeleton<const D: usize> {
    /// Where each body starts.
    pub positions: Vec<Vector<D>>,
    /// The two ends of each spring.
    pub links: Vec<[u32; 2]>,
    /// Three bodies in a row, which resist bending at the middle one.
    pub bends: Vec<[u32; 3]>,
    /// The triangles of a 3D skin.
    pub faces: Vec<[u32; 3]>,
    /// The bodies that are fixed.
    pub pins: Vec<usize>,
}

impl<const D: usize> Skeleton<D> {
    /// Bodies that nothing joins.
    pub fn of(positions: impl IntoIterator<Item = Vector<D>>) -> Self {
        Self { positions: positions.into_iter().collect(), ..Self::default() }
    }

    /// Bodies evenly along a line, each joined to the next.
    pub fn chain(count: usize, start: Vector<D>, end: Vector<D>) -> Self {
        let gaps = count.saturating_sub(1).max(1) as f64;
        let position = |index: usize| {
            Vector::from_fn(|axis| {
                let (start, end) = (f64::from(start[axis]), f64::from(end[axis]));
                (start + (end - start) * index as f64 / gaps) as f32
            })
        };
        Self::of((0..count).map(position)).strung(false)
    }

    /// Joins each body to the next.
    #[must_use]
    pub fn strung(mut self, closed: bool) -> Self {
        let count = self.positions.len() as u32;
        self.links.extend((1..count).map(|index| [index - 1, index]));
        self.bends.extend((2..count).map(|index| [index - 2, index - 1, index]));
        if closed && count > 2 {
            self.links.push([count - 1, 0]);
            self.bends.extend([[count - 2, count - 1, 0], [count - 1, 0, 1]]);
        }
        self
    }

    /// Fixes the bodies at these indices, which count from the end if negative.
    pub fn pinned(mut self, indices: &[i64]) -> Result<Self> {
        let count = self.positions.len() as i64;
        for (place, &index) in indices.iter().enumerate() {
            if !(-count..count).contains(&index) {
                let error = Error::invalid(format!("there is no body {index} among {count}"));
                return Err(error.with_help("the first is 0, and the last -1").at(place).at("pin"));
            }
            self.pins.push(index.rem_euclid(count) as usize);
        }
        Ok(self)
    }

    /// Whether each body is fixed.
    pub fn pin_flags(&self) -> Vec<bool> {
        let mut flags = vec![false; self.positions.len()];
        self.pins.iter().for_each(|&index| flags[index] = true);
        flags
    }
}
