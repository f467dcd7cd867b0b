//! The sides of a wrapped world, where what leaves by one comes back by the other.

use impel::{BoundsKind, Vector, World};

/// The corners of the bounds, if they wrap.
#[derive(Clone, Copy)]
pub(super) struct Seams<const D: usize>(Option<(Vector<D>, Vector<D>)>);

impl<const D: usize> Seams<D> {
    pub fn of(world: &World<D>) -> Self {
        let wrapping = world.bounds().filter(|bounds| bounds.kind() == BoundsKind::Wrap);
        Self(wrapping.map(|bounds| bounds.region().corners()))
    }

    /// The copy of `point` that is nearest to `beside`.
    pub fn nearest(self, point: Vector<D>, beside: Vector<D>) -> Vector<D> {
        let Some((min, max)) = self.0 else { return point };
        let (size, apart) = (max - min, point - beside);
        point - Vector::from_fn(|axis| (apart[axis] / size[axis]).round() * size[axis])
    }

    /// How far each copy of a flat thing is from it, if it lies within `margin` of `points`.
    /// The first copy is the thing itself.
    #[inline]
    pub fn copies(self, points: &[Vector<D>], margin: f32) -> impl Iterator<Item = Vector<D>> {
        let shift = |axis: usize| match self.0.filter(|_| D == 2) {
            Some((min, max)) if points.iter().any(|at| at[axis] - margin < min[axis]) => {
                max[axis] - min[axis]
            }
            Some((min, max)) if points.iter().any(|at| at[axis] + margin > max[axis]) => {
                min[axis] - max[axis]
            }
            _ => 0.0,
        };
        let [x, y] = [0, 1].map(shift);
        let (across, up) = (x != 0.0, y != 0.0);
        let all = [(true, [0.0; 2]), (across, [x, 0.0]), (up, [0.0, y]), (across && up, [x, y])];
        all.into_iter().filter(|copy| copy.0).map(|(_, shift)| Vector::from(shift).resize())
    }
}
