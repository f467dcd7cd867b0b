//! Sets that can be merged: union-find.

/// Each item points to a lower one of its set, so a set's root is its lowest item however it was joined.
#[derive(Debug, Default)]
pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Makes it `count` sets of one item each.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    /// Adds a set of one item, and returns that item.
    pub fn add(&mut self) -> usize {
        self.0.push(self.0.len() as u32);
        self.0.len() - 1
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn root(&mut self, item: usize) -> usize {
        // Two steps nearly always reach it, and cost less than a loop whose end is guessed wrong.
        let mut root = self.0[self.0[item] as usize] as usize;
        while self.0[root] as usize != root {
            self.0[root] = self.0[self.0[root] as usize];
            root = self.0[root] as usize;
        }
        self.0[item] = root as u32;
        root
    }

    #[inline]
    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.min(other) as u32;
    }
}
