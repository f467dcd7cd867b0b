//! Sums a law over a batch, by whichever method applies.

use super::exact::Tiles;
use super::law::Law;
use super::tree::Tree;
use crate::bodies::{Members, Rows};
use crate::exec::for_pieces;
use crate::params::Choice;
use crate::{Batch, Selection, Vector, Warning};

/// How a force between all pairs is summed.
///
/// ```
/// use impel::forces::{Gravitation, Method};
///
/// let stars = Gravitation::new().method(Method::Tree).theta(0.5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Method {
    /// Exact up to 3,000 bodies in 2D or 6,000 in 3D, and in a world that wraps; otherwise the tree.
    #[default]
    Auto,
    /// Every pair. Its cost grows with the square of the number of bodies.
    Exact,
    /// A Barnes-Hut tree. It is approximate, and does not conserve momentum exactly.
    Tree,
}

impl Method {
    fn is_tree<const D: usize>(self, batch: &Batch<'_, D>) -> bool {
        self.is_tree_for(batch.rows.len(), batch)
    }

    /// Whether to use the tree for as many pairs as `count` bodies have.
    fn is_tree_for<const D: usize>(self, count: usize, batch: &Batch<'_, D>) -> bool {
        let most_exact = match self {
            Self::Auto if D == 2 => 3000,
            Self::Auto => 6000,
            Self::Exact => usize::MAX,
            Self::Tree => 0,
        };
        count > most_exact && !batch.context.space.wraps()
    }

    /// A warning about the key `method`, if it cannot be followed or will be very slow.
    pub(super) fn warning<const D: usize>(self, batch: &Batch<'_, D>) -> Option<Warning> {
        let (count, wraps) = (batch.rows.len(), batch.context.space.wraps());
        if self == Self::Tree && wraps {
            let message = "the tree does not work in a world that wraps, so every pair is summed";
            return Some(Warning::new("method", message, "leave `method` out, or do not wrap"));
        }
        (count > 50_000 && !self.is_tree(batch)).then(|| {
            let message = format!("summing every pair of {count} bodies will make each step slow");
            Warning::new(
                "method",
                message,
                "use `method = \"tree\"`, in a world that does not wrap",
            )
        })
    }
}

/// A body, as it pulls on others.
#[derive(Clone, Copy)]
pub(super) struct Source<const D: usize> {
    pub position: Vector<D>,
    pub mass: f32,
    /// Its place in the batch, or past the end of that if it only pulls.
    index: u32,
}

impl<const D: usize> Source<D> {
    /// Its potential at this offset.
    #[inline]
    pub fn potential(&self, offset: Vector<D>, well: &dyn Fn(f64) -> f64) -> f64 {
        f64::from(self.mass) * well(offset.length_squared().into())
    }
}

/// One force between all pairs.
#[derive(Clone, Copy)]
pub(super) struct AllPairs {
    pub method: Method,
    pub theta: Option<f32>,
    /// Multiplies the whole force.
    pub strength: f64,
    /// Whether the force goes by both bodies' masses.
    pub by_mass: bool,
    /// Multiplies every length before the law sees it. It must be a power of two.
    pub zoom: f32,
}

#[derive(Default)]
struct Workings<const D: usize> {
    sources: Vec<Source<D>>,
    tiles: Tiles<D>,
    tree: Tree<D>,
    pullers: Members,
}

impl AllPairs {
    /// An even disc is the hard case: its pulls nearly cancel, and its cells' errors do not.
    fn theta<const D: usize>(&self) -> f32 {
        self.theta.unwrap_or(if D == 2 { 0.36 } else { 0.55 })
    }

    /// Adds the bodies of `rows` to `sources`.
    fn gather<const D: usize>(
        &self,
        batch: &Batch<'_, D>,
        rows: &Rows,
        sources: &mut Vec<Source<D>>,
    ) {
        let context = batch.context;
        sources.extend(rows.iter().zip(sources.len() as u32..).map(|(row, index)| Source {
            position: context.state.position.get(row) * self.zoom,
            mass: if self.by_mass { context.bodies.mass[row] } else { 1.0 },
            index,
        }));
    }

    /// With `of`, the batch is pulled by those bodies alone, and the force must not go by mass.
    pub fn push<L: Law, const D: usize>(
        &self,
        batch: &mut Batch<'_, D>,
        of: Option<&Selection>,
        law: L,
    ) {
        batch.with_scratch(
            |batch, Workings { sources, tiles, tree, pullers }: &mut Workings<D>| {
                let (pulled, level) = (batch.rows.len(), batch.context.level);
                let pullers = of.map(|of| pullers.refresh(batch.context.bodies, Some(of)));
                let pullers = pullers.filter(|rows| !rows.is_same(batch.rows));
                sources.clear();
                self.gather(batch, batch.rows, sources);
                let mut is_tree = self.method.is_tree(batch);
                if let Some(pullers) = pullers {
                    // The batch stands among the sources, but has no pull.
                    sources.iter_mut().for_each(|source| source.mass = 0.0);
                    self.gather(batch, pullers, sources);
                    // The tree's cost follows both sets together, so it loses if either is small.
                    is_tree = self.method.is_tree_for(2 * pulled.min(pullers.len()), batch);
                }
                if is_tree {
                    tree.build(sources);
                    tree.sum(sources, law, self.theta::<D>(), level);
                } else {
                    let mut space = batch.context.space;
                    space.period *= self.zoom;
                    tiles.sum(sources, pullers.map(|_| pulled), law, &space, level);
                }
                let force = batch.force_columns();
                let felt = sources
                    .iter()
                    .enumerate()
                    .filter(|(_, source)| (source.index as usize) < pulled);
                for (place, source) in felt {
                    let field = if is_tree { tree.fields[place] } else { tiles.field(place) };
                    // The force may fit an `f32` though the product of two masses does not.
                    let charge =
                        self.strength * if self.by_mass { f64::from(source.mass) } else { 1.0 };
                    for axis in 0..D {
                        force[axis][source.index as usize] +=
                            (f64::from(field[axis]) * charge) as f32;
                    }
                }
            },
        );
    }

    /// The sum over the pairs of `well(d²)`, times the strength and any masses.
    pub fn energy<const D: usize>(
        &self,
        batch: &Batch<'_, D>,
        well: &(dyn Fn(f64) -> f64 + Sync),
    ) -> f64 {
        let mut sources = Vec::new();
        Self { zoom: 1.0, ..*self }.gather(batch, batch.rows, &mut sources);
        if self.method.is_tree(batch) {
            let mut tree = Tree::default();
            tree.build(&mut sources);
            return self.strength * tree.energy(&sources, self.theta::<D>(), well);
        }
        let (space, mut energies) = (batch.context.space, vec![0.0; sources.len()]);
        for_pieces(sources.len(), 256, &mut energies[..], &|piece, energies| {
            for (energy, index) in energies.iter_mut().zip(piece) {
                let one = sources[index];
                let potentials = (sources[..index].iter())
                    .map(|other| other.potential(space.offset(one.position, other.position), well));
                *energy = f64::from(one.mass) * potentials.sum::<f64>();
            }
        });
        self.strength * energies.iter().sum::<f64>()
    }
}
