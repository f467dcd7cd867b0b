//! Jellies: blobs whose skin is of solid springs. Each is drawn as one shape.

use std::collections::BTreeSet;

use impel::{BodyId, Vector, World};
use impel_picture::{Color, Mark, Polygon};

use super::rings::{self, Point, Ring};
use super::seams::Seams;
use super::shapes::{self, EDGE, edge_color};
use super::{Canvas, Lens};

pub(super) struct Jelly {
    /// The bodies of its outline, and then those of each hole.
    skin: Vec<Vec<BodyId>>,
    /// The radius of the capsules between them.
    radius: f32,
    /// Those, and the bodies within that springs tie to them.
    pub members: Vec<BodyId>,
}

/// One end of a spring: its body, the body at the other end, and its radius if it is solid.
type Tie = (BodyId, BodyId, Option<f32>);

/// The ties of one body, among those that are in order.
fn ties_of(ties: &[Tie], body: BodyId) -> impl Iterator<Item = &Tie> {
    let first = ties.partition_point(|tie| tie.0 < body);
    ties[first..].iter().take_while(move |tie| tie.0 == body)
}

/// The loops of a ring, with the outermost first. A hole is reached by a seam that is walked both
/// ways, which is no loop.
fn loops(ring: impl Iterator<Item = BodyId>) -> Vec<Vec<BodyId>> {
    let (mut loops, mut open) = (Vec::new(), Vec::new());
    for body in ring {
        if let Some(place) = open.iter().position(|&earlier| earlier == body) {
            loops.push(open.split_off(place));
        }
        open.push(body);
    }
    loops.push(open);
    loops.retain(|ring| ring.len() > 2);
    loops.reverse();
    loops
}

impl Jelly {
    pub fn all<const D: usize>(world: &World<D>) -> Vec<Self> {
        let has_blobs = D == 2 && world.blobs().next().is_some();
        if !has_blobs || world.springs().all(|spring| spring.solid_radius().is_none()) {
            return Vec::new();
        }
        let mut ties: Vec<Tie> = Vec::with_capacity(2 * world.spring_count());
        for spring in world.springs() {
            let (a, b, radius) = (spring.a().id(), spring.b().id(), spring.solid_radius());
            ties.extend([(a, b, radius), (b, a, radius)]);
        }
        ties.sort_unstable_by_key(|tie| tie.0);
        world.blobs().filter_map(|(_, blob)| Self::new(loops(blob.ids()), &ties, world)).collect()
    }

    fn new<const D: usize>(skin: Vec<Vec<BodyId>>, ties: &[Tie], world: &World<D>) -> Option<Self> {
        let solid = |[from, to]: [BodyId; 2]| {
            ties_of(ties, from).filter(|tie| tie.1 == to).find_map(|tie| tie.2)
        };
        // Once its skin has torn, it is shown as the parts that it is made of.
        let radii = skin.iter().flat_map(|ring| rings::edges(ring)).map(solid);
        let radius = radii.collect::<Option<Vec<f32>>>()?.into_iter().reduce(f32::min)?;
        let mut jelly = Self { members: skin.concat(), skin, radius };
        jelly.gather(ties, world);
        Some(jelly)
    }

    /// Follows springs inwards from the skin. What hangs outside it is no part of it.
    fn gather<const D: usize>(&mut self, ties: &[Tie], world: &World<D>) {
        let flat = |ring: &Vec<Vector<D>>| ring.iter().map(|corner| corner.resize()).collect();
        let outline: Vec<Ring> = self.outline(world, 1.0).iter().map(flat).collect();
        let sum = outline[0].iter().fold(Point::ZERO, |sum, &corner| sum + corner);
        let (seams, middle) = (Seams::of(world), sum / outline[0].len() as f32);
        let mut seen: BTreeSet<BodyId> = self.members.iter().copied().collect();
        let mut next = 0;
        while let Some(&body) = self.members.get(next) {
            next += 1;
            for other in ties_of(ties, body).filter(|tie| seen.insert(tie.1)) {
                let Some(other) = world.body(other.1).filter(|it| !it.is_shape()) else { continue };
                let at = seams.nearest(other.position(), middle.resize());
                if rings::gap(&outline, at.resize()) <= self.radius {
                    self.members.push(other.id());
                }
            }
        }
    }

    /// Its skin at a moment within the last step, in one piece even across a seam.
    fn outline<const D: usize>(&self, world: &World<D>, between: f32) -> Vec<Vec<Vector<D>>> {
        let (seams, mut last) = (Seams::of(world), None);
        let mut place = |&body: &BodyId| {
            let at = world.interpolated_position(body, between)?;
            last = Some(seams.nearest(at, last.unwrap_or(at)));
            last
        };
        self.skin.iter().map(|ring| ring.iter().filter_map(&mut place).collect()).collect()
    }

    fn copies<const D: usize>(
        &self,
        world: &World<D>,
        lens: &Lens,
        between: f32,
    ) -> Vec<Vec<Ring>> {
        shapes::in_picture(&self.outline(world, between), self.radius, world, lens)
    }

    /// How many pixels outside it a pixel is.
    pub fn gap<const D: usize>(
        &self,
        world: &World<D>,
        (lens, between): (&Lens, f32),
        pixel: Point,
    ) -> f32 {
        let copies = self.copies(world, lens, between);
        let gap = copies.iter().map(|copy| rings::gap(copy, pixel)).fold(f32::INFINITY, f32::min);
        (gap - self.radius * lens.scale()).max(0.0)
    }

    /// Its surface is that of the capsules, so a thick line runs round what the skin encloses.
    pub fn draw<const D: usize>(&self, color: Color, world: &World<D>, canvas: &mut Canvas<'_>) {
        let edge = EDGE * canvas.unit;
        let thickness = 2.0 * (self.radius * canvas.lens.scale()).max(edge);
        for copy in self.copies(world, &canvas.lens, canvas.shot.between) {
            let smooth = |ring: &Ring| rings::thinned(&rings::rounded(&rings::rounded(ring)));
            let rings = rings::plain(&copy.iter().map(smooth).collect::<Vec<_>>());
            let rim = |width: f32, color: Color| {
                let edges = rings.iter().flat_map(|ring| rings::edges(ring));
                edges.map(move |[from, to]| Mark::line(from, to, width, color))
            };
            rim(thickness, edge_color(color)).for_each(|mark| canvas.frame.mark(mark));
            canvas.frame.fill(Polygon { rings: rings.clone(), color, edge: None });
            // It is at least a pixel wide, to cover the fill's edge, which a window leaves jagged.
            rim((thickness - 2.0 * edge).max(1.0), color).for_each(|mark| canvas.frame.mark(mark));
        }
    }
}
