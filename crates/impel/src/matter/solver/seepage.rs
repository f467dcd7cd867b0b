//! Seepage: what lets a light shape float up off the floor.
//!
//! A crate that lies flat has no liquid under it, and would be held down like a sucker. A film a few bodies
//! thick would cling too. So under a shape that is lighter than the liquid, the film's force is made up to
//! what the liquid round the shape would give. That does work, so it is let lift only slowly.

use std::ops::Range;

use super::Solver;
use super::grip::Grips;
use super::shores::Shore;
use crate::collision::SweepContext;
use crate::math::{clamp, max, min};
use crate::matter::Liquids;
use crate::matter::features::{Catalogue, Meeting};
use crate::matter::spin::Twist;
use crate::matter::tolerances::WIDEST_SEEPAGE;
use crate::solver::{Forces, Motion};

/// In spacings: the bodies of liquid that are this near to a mouth of the gap give its pressure.
const NEAR: f64 = 1.5;
/// The cosine within which two faces are flush.
const FLUSH: f64 = 0.95;
/// The cosine within which a gap is level, and so bears on whether a shape floats.
const LEVEL: f32 = 0.7;
/// In spacings for each step: the speed of parting at which seepage has faded away.
const FASTEST: f32 = 0.05;
/// The liquid's pressure in a gap is at most this many times that at its mouth.
const MOST_PRESSURE: f32 = 2.0;

/// One end of a gap.
struct End {
    contact: usize,
    /// The shores that are just outside it.
    mouth: Range<usize>,
    /// All those of this half of the shape that are not in the gap.
    half: Range<usize>,
}

/// Two faces that are flush.
struct Seam {
    ends: [End; 2],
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
    /// The row of each light shape that liquid is near, with the number of that shore. They are in order.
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
        let bodies = catalogue.outset.bodies;
        let floats = |row: usize, droplet: u32| {
            let spacing = liquids.spacing_of(droplet);
            let outline = bodies.outline(row).filter(|_| !bodies.fixed[row]);
            outline.is_some_and(|it| {
                bodies.mass[row] * spacing * spacing
                    < bodies.mass[droplet as usize] * it.area as f32
            })
        };
        seepage.seams.clear();
        seepage.shores.clear();
        seepage.wetted.clear();
        for (shore, number) in self.shores.iter().zip(0..) {
            let row = shore.surface(&self.contacts).ends[0].mover;
            seepage.wetted.extend(
                (self.movers.owns(row) && floats(row as usize, shore.row)).then_some((row, number)),
            );
        }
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
            let down = catalogue.outset.acceleration(wet[0].0 as usize).direction();
            let is_level =
                |ends: &[(usize, Meeting<D>); 2]| ends[0].1.normal.narrow().dot(down).abs() > LEVEL;
            if let Some(ends) = self.find_flush_ends(context, contacts, spacing).filter(is_level) {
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
        let is_in_gap = |along, past| (0.0..length).contains(&along) && past < 0.0;
        let ends = [0, 1].map(|end| {
            let inwards = |along: f64| if end == 0 { along } else { length - along };
            End {
                contact: ends[end].0,
                mouth: add(&|along, past| (-near..0.0).contains(&inwards(along)) && past < near),
                half: add(&|along, past| inwards(along) < 0.5 * length && !is_in_gap(along, past)),
            }
        });
        Some(Seam { ends, film: add(&is_in_gap), length: length as f32, spacing })
    }

    /// The pressure that some shores imply for the upper face of a gap. Those that are pressed harder count for more.
    fn pressure_at<'a>(
        &self,
        catalogue: Catalogue<'_, D>,
        liquids: &Liquids<D>,
        gap: &Meeting<D>,
        shores: impl Iterator<Item = &'a Shore<D>>,
    ) -> f32 {
        let (mut sum, mut count) = (0.0, f32::MIN_POSITIVE);
        for shore in shores {
            let center = self.movers.center(shore.row);
            let offset = gap.point - center - catalogue.outset.space.lap(gap.point, center);
            let weight = catalogue.outset.force(shore.row as usize);
            let head = weight.dot(offset.narrow()) - weight.length() * 0.5 * gap.gap as f32;
            let pressure = liquids.pressure(shore.row);
            sum += pressure * (pressure + head);
            count += pressure;
        }
        sum / count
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
            for (end, End { contact, mouth, half }) in ends.iter().enumerate() {
                let pairing = self.contacts[*contact].pairing(context, &self.movers);
                let meeting = pairing.at(0.0);
                // A mouth has too few bodies for a good mean. But the rest may be in other water, as in a boat.
                let [at_mouth, over_half] = [mouth, half].map(|shores| {
                    self.pressure_at(catalogue, liquids, &meeting, listed(shores).map(|it| it.0))
                });
                let pressure = min(over_half, MOST_PRESSURE * at_mouth);
                // A body's pressure is an energy, which over its area is a force for each unit of length.
                let wanted = pressure / (spacing * spacing) * 0.5 * length;
                let lever = |share: f32| if end == 0 { 1.0 - share } else { share };
                let given: f32 = listed(film)
                    .map(|(shore, share)| {
                        (shore.force(liquids).length()
                            + self.contacts[shore.contact as usize].impulse / self.kick)
                            * lever(share)
                    })
                    .sum();

                let for_gap = WIDEST_SEEPAGE - meeting.gap as f32 / spacing;
                let for_speed =
                    1.0 - meeting.parting as f32 * context.substep.dt / (FASTEST * spacing);
                let fade = clamp(for_gap, 0.0, 1.0) * clamp(for_speed, 0.0, 1.0);
                let force = meeting.normal.narrow() * (fade * max(wanted - given, 0.0));
                let grips = Grips::at(&self.movers, &pairing, &meeting);
                self.press(catalogue, &grips, Twist::linear(force), motion, total);
            }
        }
    }
}
