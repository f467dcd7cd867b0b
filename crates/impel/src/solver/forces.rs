//! A force and a torque for each of some bodies.

use crate::bodies::Columns;

/// A column that nothing has added to may be empty.
#[derive(Debug, Default)]
pub(crate) struct Forces<const D: usize> {
    pub linear: Columns<D>,
    pub torque: Vec<f32>,
}

impl<const D: usize> Forces<D> {
    pub fn clear(&mut self) {
        self.linear.resize(0);
        self.torque.clear();
    }
}
