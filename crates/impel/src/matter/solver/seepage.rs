//! Seepage: the pressure in a gap that is too thin for bodies of liquid to show it.
//!
//! A crate that lies flat on the floor has no liquid under it, and would be held down like a sucker, however
//! light it is. And a film a few bodies thick clings to whole numbers of layers. So between two faces that
//! are flush, the film's force is made up to what the liquid at the two ends of the gap would give.

use std::ops::Range;

use super::Solver;
use super::grip::Grips;
use crate::collision::SweepContext;
use crate::math::{clamp, max};
use crate::matter::Liquids;
use crate::matter::features::{Catalogue, Meeting};
use crate::matter::spin::Twist;
use crate::matter::tolerances::WIDEST_SEEPAGE;
use crate::solver::{Forces, Motion};

/// In spacings: the bodies of liquid that are this near to a mouth of the gap give its pressure.
const NEAR: f64 = 1.5;
/// The cosine within which two faces are flush.
const FLUSH: f64 = 0.95;
/// The share of their pressure that is in the gap. A little less than all lets what is heavy settle through its film.
const INSIDE: f32 = 0.94;
/// The most that is taken off a film's force, as a share of what it should be. The rest cushions a fall.
const MOST_RELIEF: f32 = 0.5;

/// Two faces that are flush.
struct Seam {
    /// The contact at each end, with the shores that are outside that end.
    ends: [(usize, Range<usize>); 2],
    /// The shores of one face that are in the gap.
    film: Range<usize>,
    length: f32,
    spacing: f32,
}

#[derive(Default)]
pub(super) struct Seepage {
    seams: Vec<Seam>,
    /// The numbers of the seams' shores, each with how far along its seam it is.
    shores: Vec<(u32, f32)>,
    /// The row of each shape that liquid is near, with the number of that shore. They are in order.
    wetted: Vec<(u32, u32)>,
}

impl<const D: usize> Solver<D> {
    pub(super) fn list_seams(
        &mut self,
        catalogue: Catalogue<'_, D>,
        context: &SweepContext<'_, D>,
        liquids: &Liquids<D>,
    ) {
        let mut seepage = std::mem::take(&mut self.seepage);
        let is_shape = |row: u32| {
            catalogue.outset.bodies.traits.get(row as usize).is_some_and(|it| it.is_shape())
        };
        let surfaces = self.shores.iter().map(|shore| shore.surface(&self.contacts).ends[0].mover);
        seepage.seams.clear();
        seepage.shores.clear();
        seepage.wetted.clear();
        seepage.wetted.extend(surfaces.zip(0..).filter(|&(row, _)| is_shape(row)));
        seepage.wetted.sort_unstable();

        let Seepage { seams, shores, wetted } = &mut seepage;
        let mut first = 0;
        for pair in
            self.contacts.chunk_by(|a, b| a.between == b.between).take_while(|_| !wetted.is_empty())
        {
            let contacts = first..first + pair.len();
            first = contacts.end;
            let shores_of = |row: u32| {
                &wetted[wetted.partition_point(|it| it.0 < row)
                    ..wetted.partition_point(|it| it.0 <= row)]
            };
            let wet = pair[0].features.iter().map(|feature| shores_of(feature.ends[0].mover));
            let Some(wet) = wet.min_by_key(|shores| shores.is_empty()).filter(|it| !it.is_empty())
            else {
                continue;
            };
            let spacing = liquids.spacing_of(self.shores[wet[0].1 as usize].row);
            if let Some(ends) = self.find_flush_ends(context, contacts, spacing) {
                seams.extend(self.make_seam(catalogue, ends, spacing, wet, shores));
            }
        }
        self.seepage = seepage;
    }

    /// Among the contacts of two things: the outermost corners of the faces that are nearest, if those are near.
    fn find_flush_ends(
        &self,
        context: &SweepContext<'_, D>,
        contacts: Range<usize>,
        spacing: f32,
    ) -> Option<[(usize, Meeting<D>); 2]> {
        let corners = contacts.filter(|&index| self.contacts[index].features[1].corner().is_some());
        let meetings = corners
            .map(|index| (index, self.contacts[index].pairing(context, &self.movers).at(0.0)));
        let close =
            meetings.filter(|(_, it)| it.counts && it.gap < f64::from(WIDEST_SEEPAGE * spacing));
        let normal = close.clone().min_by(|a, b| a.1.gap.total_cmp(&b.1.gap))?.1.normal;
        let flush = close.filter(|(_, it)| it.normal.dot(normal).abs() > FLUSH);
        let along = |(_, meeting): &(usize, Meeting<D>)| normal.perpendicular().dot(meeting.point);
        let by_place = |a: &_, b: &_| along(a).total_cmp(&along(b));
        Some([flush.clone().min_by(by_place)?, flush.max_by(by_place)?])
    }

    /// Sorts a shape's shores into those at each end of a gap, and those in it.
    fn make_seam(
        &self,
        catalogue: Catalogue<'_, D>,
        ends: [(usize, Meeting<D>); 2],
        spacing: f32,
        wet: &[(u32, u32)],
        list: &mut Vec<(u32, f32)>,
    ) -> Option<Seam> {
        let [(_, start), (_, end)] = ends;
        let (direction, length) = Some((end.point - start.point).direction_and_length())
            .filter(|it| it.1 > spacing.into())?;
        let near = NEAR * f64::from(spacing);
        let mut add = |is_wanted: &dyn Fn(f64, f64) -> bool| {
            let first = list.len();
            for &(_, shore) in wet {
                let center = self.movers.center(self.shores[shore as usize].row);
                let offset = center + catalogue.outset.space.lap(start.point, center) - start.point;
                let share = offset.dot(direction) / length;
                let past_the_faces = offset.dot(direction.perpendicular()).abs()
                    - 0.5 * (start.gap + (end.gap - start.gap) * share);
                list.extend(
                    is_wanted(share * length, past_the_faces).then_some((shore, share as f32)),
                );
            }
            first..list.len()
        };
        let before = add(&|along, past| (-near..0.0).contains(&along) && past < near);
        let after = add(&|along, past| (length..length + near).contains(&along) && past < near);
        let film = add(&|along, past| (0.0..length).contains(&along) && past < 0.0);
        Some(Seam {
            ends: [(ends[0].0, before), (ends[1].0, after)],
            film,
            length: length as f32,
            spacing,
        })
    }

    pub(super) fn add_seepage(
        &self,
        catalogue: Catalogue<'_, D>,
        context: &SweepContext<'_, D>,
        liquids: &Liquids<D>,
        (motion, total): (&mut Motion<D>, &mut Forces<D>),
    ) {
        let listed = |range: &Range<usize>| {
            let shores = self.seepage.shores[range.clone()].iter();
            shores.map(|&(shore, share)| (&self.shores[shore as usize], share))
        };
        for Seam { ends, film, length, spacing } in &self.seepage.seams {
            for (end, (contact, outside)) in
                ends.iter().enumerate().filter(|(_, it)| !it.1.is_empty())
            {
                let pressure =
                    listed(outside).map(|(shore, _)| liquids.pressure(shore.row)).sum::<f32>()
                        / outside.len() as f32;
                // A body's pressure is an energy, which over its area is a force for each unit of length.
                let wanted = pressure / (spacing * spacing) * 0.5 * length * INSIDE;
                let lever = |share: f32| if end == 0 { 1.0 - share } else { share };
                let given: f32 = listed(film)
                    .map(|(shore, share)| {
                        (shore.force(liquids).length()
                            + self.contacts[shore.contact as usize].impulse / self.kick)
                            * lever(share)
                    })
                    .sum();

                let pairing = self.contacts[*contact].pairing(context, &self.movers);
                let meeting = pairing.at(0.0);
                let fade = clamp(WIDEST_SEEPAGE - meeting.gap as f32 / spacing, 0.0, 1.0);
                let force =
                    meeting.normal.narrow() * (fade * max(wanted - given, -MOST_RELIEF * wanted));
                let grips = Grips::at(&self.movers, &pairing, &meeting);
                self.press(catalogue, &grips, Twist::linear(force), motion, total);
            }
        }
    }
}
