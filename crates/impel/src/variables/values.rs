//! Named numbers.

#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub name: String,
    pub number: f64,
    /// Whether a scene works it out. A measure may be called `speed`, and average that.
    pub is_measure: bool,
}

/// In order of name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values(Vec<Named>);

impl Values {
    fn place(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|named| named.name.as_str().cmp(name))
    }

    pub fn all(&self) -> &[Named] {
        &self.0
    }

    pub fn get(&self, name: &str) -> Option<&Named> {
        self.place(name).ok().map(|place| &self.0[place])
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Named> {
        self.place(name).ok().map(|place| &mut self.0[place])
    }

    /// Adds one whose name is free.
    pub fn insert(&mut self, named: Named) {
        if let Err(place) = self.place(&named.name) {
            self.0.insert(place, named);
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Named> {
        self.place(name).ok().map(|place| self.0.remove(place))
    }
}
