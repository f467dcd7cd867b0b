//! Lists the features of a body, a solid spring or a wall.

use super::{Corner, End, Feature, Form};
use crate::Vector;
use crate::bodies::{self, Outline};
use crate::collision::{Piece, Placed};
use crate::math::{Precise, sort_by_key};
use crate::matter::Outset;
use crate::matter::carried::Owner;
use crate::matter::survey::{Capsule, Survey, Thing};
use crate::spatial::Aabb;

/// Knows what everything is made of as the step begins.
#[derive(Clone, Copy)]
pub(crate) struct Catalogue<'a, const D: usize> {
    pub outset: &'a Outset<'a, D>,
    pub survey: &'a Survey<D>,
}

/// Makes the features of something rigid.
struct Rigid<const D: usize> {
    owner: Owner,
    mover: u32,
    center: Precise<D>,
}

impl<const D: usize> Rigid<D> {
    #[inline]
    fn feature(
        &self,
        number: usize,
        form: Form<D>,
        at: [Precise<D>; 2],
        radius: f32,
    ) -> Feature<D> {
        let ends = at.map(|at| End { mover: self.mover, arm: at - self.center });
        Feature { owner: self.owner, number: number as u32, form, ends, radius, at }
    }

    /// A corner of a polygon that has the solid on its left, and the edge that leaves it.
    fn add_corner(&self, number: usize, ring: [Precise<D>; 3], list: &mut Vec<Feature<D>>) {
        let [previous, at, next] = ring;
        let sides = [previous, next].map(|other| (other - at).narrow().direction());
        let facing = (sides[0] - sides[1]).perpendicular().direction();
        list.push(self.feature(
            2 * number,
            Form::Point(Some(Corner { sides, facing })),
            [at; 2],
            0.0,
        ));
        list.push(self.feature(2 * number + 1, Form::Edge, [at, next], 0.0));
    }
}

impl<const D: usize> Catalogue<'_, D> {
    fn center(&self, row: usize) -> Precise<D> {
        let bodies = self.outset.bodies;
        Precise::from(bodies.state.position.get(row)) + bodies.remainder.get(row).into()
    }

    /// A body's centre, or the middle of a solid spring.
    pub(in crate::matter) fn middle(&self, thing: Thing) -> Precise<D> {
        match thing {
            Thing::Body(row) => self.center(row as usize),
            Thing::Capsule(_) => self.survey.extent(thing).middle(),
        }
    }

    fn rigid_body(&self, row: usize) -> Rigid<D> {
        let owner = Owner::body(self.outset.bodies.id[row]);
        Rigid { owner, mover: row as u32, center: self.center(row) }
    }

    /// A ball, or the round end of a solid spring.
    #[inline]
    pub(in crate::matter) fn ball(&self, row: usize) -> Feature<D> {
        let outlook = &self.survey.outlooks[row];
        let rigid = self.rigid_body(row);
        let mut ball = rigid.feature(0, Form::Point(None), [rigid.center; 2], outlook.radius);
        if let Some(capsule) = self.survey.riggings[row].capsule {
            let mut link = self.capsule(&self.survey.capsules[capsule as usize]);
            if link.ends[0].mover != row as u32 {
                link.ends.reverse();
                link.at.reverse();
            }
            ball.ends[1] = link.ends[1];
            ball.at[1] = ball.at[0] + (link.at[1] - link.at[0]);
        }
        ball
    }

    /// If it crosses a seam, its second end lies past that.
    pub(in crate::matter) fn capsule(&self, capsule: &Capsule<D>) -> Feature<D> {
        let ends =
            [0, 1].map(|end| End { mover: capsule.rows[end], arm: capsule.arms[end].into() });
        let [first, second] = ends.map(|end| self.center(end.mover as usize) + end.arm);
        Feature {
            owner: Owner::spring(capsule.id),
            number: 0,
            form: Form::Line,
            ends,
            radius: capsule.radius,
            at: [first, second + self.outset.space.lap(first, second)],
        }
    }

    /// Adds those of a body's features that may be within a box.
    pub(in crate::matter) fn add_body(
        &self,
        row: usize,
        near: Aabb<D>,
        list: &mut Vec<Feature<D>>,
    ) {
        let Some(outline) = self.outset.bodies.outline(row) else {
            return list.push(self.ball(row));
        };
        let rigid = self.rigid_body(row);
        let [sin, cos] = self.survey.riggings[row].turn.map(f64::from);
        let place =
            |own: Precise<2>| rigid.center + (own * cos + own.perpendicular() * sin).resize();
        for (number, &bodies::Corner { at, previous, next }) in outline.corners.iter().enumerate() {
            let [at, next] = [at, next].map(place);
            if Aabb::around(at, next, 0.0).overlaps(near) {
                rigid.add_corner(number, [place(previous), at, next], list);
            }
        }
    }

    /// Whether a point is inside a shape.
    pub(in crate::matter) fn is_inside(
        &self,
        row: usize,
        outline: &Outline,
        point: Precise<D>,
    ) -> bool {
        let [sin, cos] = self.survey.riggings[row].turn.map(f64::from);
        let center = self.center(row);
        let offset: Precise<2> = (point + self.outset.space.lap(center, point) - center).resize();
        outline.contains(offset * cos - offset.perpendicular() * sin)
    }

    /// Adds those of a wall's features that may be within a box, from the pieces that `is_felt`.
    /// `mover` carries it.
    pub(in crate::matter) fn add_wall(
        &self,
        place: usize,
        mover: u32,
        near: Aabb<D>,
        is_felt: impl Fn(&Piece<D>) -> bool,
        list: &mut Vec<Feature<D>>,
    ) {
        let placed = &self.outset.scenery.walls.list[place];
        let pose = &placed.pose;
        let center = if pose.is_moving() { pose.pivot + pose.shift } else { Precise::ZERO };
        let rigid = Rigid { owner: Owner::wall(placed.id), mover, center };
        let middle = near.middle();
        let mut reach = (Precise::from(near.high) - middle).length();
        placed.shape.tree.near(pose.point_in(middle), &mut reach, |_, index| {
            if is_felt(&placed.shape.pieces[index]) {
                add_piece(&rigid, placed, place, index, list);
            }
        });
        sort_by_key(list, |feature| feature.number);
    }

    /// Adds the sides of the bounds that may be within a box.
    pub(in crate::matter) fn add_bounds(
        &self,
        ground: u32,
        near: Aabb<D>,
        list: &mut Vec<Feature<D>>,
    ) {
        let Some(edge) = self.survey.edge.as_ref() else { return };
        let rigid = Rigid { owner: Owner::BOUNDS, mover: ground, center: Precise::ZERO };
        for side in (0..edge.side_count()).filter(|&side| edge.may_cut(side, near)) {
            list.push(rigid.feature(side, Form::Side, [Precise::ZERO; 2], 0.0));
        }
    }
}

fn add_piece<const D: usize>(
    rigid: &Rigid<D>,
    placed: &Placed<D>,
    place: usize,
    index: usize,
    list: &mut Vec<Feature<D>>,
) {
    let out = |own: Precise<D>| placed.pose.point_out(own);
    let whole = rigid.feature(0, Form::Piece(place as u32), [rigid.center; 2], 0.0);
    match placed.shape.pieces[index] {
        Piece::Segment { start, span, .. } => {
            list.push(rigid.feature(3 * index, Form::Line, [out(start), out(start + span)], 0.0));
            for (end, at, inward) in [(1, start, span), (2, start + span, -span)] {
                let beside = neighbour(placed, index, at);
                // Of two segments that share a corner, the earlier lists it.
                if beside.is_none_or(|(other, _)| index < other) {
                    let sides = [inward, beside.map_or(inward, |(_, onward)| onward)];
                    let sides =
                        sides.map(|side| placed.pose.direction_out(side).narrow().direction());
                    let form = Form::Point(Some(Corner { sides, facing: Vector::ZERO }));
                    list.push(rigid.feature(3 * index + end, form, [out(at); 2], 0.0));
                }
            }
        }
        Piece::Ball { center, radius } => {
            list.push(rigid.feature(0, Form::Point(None), [out(center); 2], radius as f32));
        }
        Piece::Plane { .. } => list.push(whole),
        Piece::Box { center, half } => {
            let corner = |bits: usize| {
                let sign = |axis: usize| if bits >> axis & 1 == 0 { -1.0 } else { 1.0 };
                out(center + Precise::from_fn(|axis| sign(axis) * half[axis]))
            };
            if D == 2 {
                let ring = [0b00, 0b01, 0b11, 0b10].map(corner);
                let around = |at: usize| [3, 0, 1].map(|step| ring[(at + step) % 4]);
                return (0..4).for_each(|at| rigid.add_corner(at, around(at), list));
            }
            // Points meet the box as a whole, and solid springs meet its twelve edges.
            list.push(whole);
            for (bits, axis) in (0..8).flat_map(|bits| (0..3).map(move |axis| (bits, axis))) {
                if bits >> axis & 1 == 0 {
                    let ends = [corner(bits), corner(bits | 1 << axis)];
                    list.push(rigid.feature(1 + 3 * bits + axis, Form::Line, ends, 0.0));
                }
            }
        }
    }
}

/// The segment before or after this one that also ends at `at`, and the way that it leads from there.
fn neighbour<const D: usize>(
    placed: &Placed<D>,
    index: usize,
    at: Precise<D>,
) -> Option<(usize, Precise<D>)> {
    [index.wrapping_sub(1), index + 1].into_iter().find_map(|other| {
        let &Piece::Segment { start, span, .. } = placed.shape.pieces.get(other)? else {
            return None;
        };
        let ends = [(start, span), (start + span, -span)];
        ends.into_iter().find(|&(end, _)| end == at).map(|(_, onward)| (other, onward))
    })
}
