//! Turns the survey's pairs into the contacts of one cohort, and finds its bodies' contacts with walls.

use super::contact::{Contact, Texture};
use super::movers::{ABSENT, Movers};
use super::packs::Pack;
use crate::Vector;
use crate::collision::{Piece, SweepContext};
use crate::exec::dispatch;
use crate::math::{LANES, Precise, max};
use crate::matter::carried::{Key, NO_LOAD, PairCursor};
use crate::matter::features::{Catalogue, Feature, Form, Visitor, pair_up};
use crate::matter::survey::{Thing, Trappings};
use crate::matter::tolerances::{
    CREEP, FASTEST_RECOVERY, LEAST_SIZE, LIQUID_RECOVERY, contact_size,
};
use crate::spatial::Aabb;

/// A pair whose balls have used up all of these has a pack to itself, after the rest.
const COLOURS: usize = 32;

/// A pair of plain balls.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    /// Its place among the survey's pairs.
    pub pair: u32,
    /// And among the loads that were carried, if it is there.
    pub load: u32,
}

#[derive(Default)]
pub(super) struct Gathering<const D: usize> {
    /// By row, a bit for each colour that a ball has.
    used: Vec<u32>,
    /// For each of the cohort's pairs, in order: its place among the lanes of all the packs. Until that is
    /// known, it is its bin.
    pub places: Vec<u32>,
    /// Those pairs in that order, and then in the order of the lanes.
    listed: Vec<Seat>,
    seated: Vec<Seat>,
    features: [Vec<Feature<D>>; 2],
    walls: Vec<usize>,
    pairs_so_far: u32,
}

/// How two things meet.
#[inline(always)]
pub(super) fn texture_between(one: &Trappings, other: &Trappings, dt: f32) -> Texture {
    let size = contact_size(one.size, other.size);
    let texture = Texture {
        friction: (one.friction * other.friction).sqrt(),
        rolling: max(one.rolling, other.rolling),
        restitution: one.restitution * other.restitution,
        size,
        calm: max(one.calm, other.calm) + CREEP * size / dt,
        fastest_push: FASTEST_RECOVERY * size,
    };
    match one.is_liquid || other.is_liquid {
        true => Texture {
            friction: 0.0,
            rolling: 0.0,
            restitution: 0.0,
            fastest_push: LIQUID_RECOVERY * size,
            ..texture
        },
        false => texture,
    }
}

/// How a thing meets a wall or the bounds, whose friction is the whole of it.
fn texture_against(own: &Trappings, friction: f32, restitution: f32, dt: f32) -> Texture {
    let wall = Trappings { restitution, rolling: 0.0, ..*own };
    let texture = texture_between(own, &wall, dt);
    Texture { friction: if own.is_liquid { 0.0 } else { friction }, ..texture }
}

/// One of two things whose features are to be paired.
struct Party<const D: usize> {
    travel: Vector<D>,
    leeway: f32,
    seepage: f32,
}

impl<const D: usize> Gathering<D> {
    /// Gives each pair of plain balls the first colour that neither has, and a lane in that colour's packs.
    pub fn pack(
        &mut self,
        catalogue: Catalogue<'_, D>,
        movers: &Movers<D>,
        packs: &mut Vec<Pack<D>>,
    ) {
        let Catalogue { outset, survey } = catalogue;
        // Those that bore nothing in the last step have packs of their own, most of which will stay idle.
        let width = |bin: usize| if bin < 2 * COLOURS { 1 } else { LANES };
        let mut lanes = [0; 2 * COLOURS + 1];
        let mut loads = PairCursor::new(outset.carried);
        self.used.resize(movers.places.len(), 0);
        self.places.clear();
        self.listed.clear();
        for (&rows, index) in survey.ball_pairs.iter().zip(0..) {
            let owns = rows.map(|row| movers.owns(row));
            if owns[0] || owns[1] {
                let colour =
                    (self.used[rows[0] as usize] | self.used[rows[1] as usize]).trailing_ones();
                let bit = 1_u32.checked_shl(colour).unwrap_or(0);
                // A fixed body is only read, so any number of a colour may share it.
                (0..2).for_each(|end| self.used[rows[end] as usize] |= bit * u32::from(owns[end]));
                let load =
                    loads.find(Key::of_balls(rows.map(|row| outset.bodies.id[row as usize])));
                let bin = (2 * colour as usize + usize::from(load == NO_LOAD)).min(2 * COLOURS);
                lanes[bin] += width(bin);
                self.places.push(bin as u32);
                self.listed.push(Seat { pair: index, load });
            }
        }
        movers.owned.iter().for_each(|&row| self.used[row as usize] = 0);

        let mut total = 0;
        for next in &mut lanes {
            total += std::mem::replace(next, total).next_multiple_of(LANES);
        }
        self.seated.clear();
        self.seated.resize(total, Seat { pair: ABSENT, load: NO_LOAD });
        for (place, &seat) in self.places.iter_mut().zip(&self.listed) {
            let bin = std::mem::replace(place, lanes[*place as usize] as u32) as usize;
            self.seated[*place as usize] = seat;
            lanes[bin] += width(bin);
        }
        packs.clear();
        dispatch!(outset.level, simd => {
            for seats in self.seated.as_chunks().0 {
                packs.push(Pack::new(simd, catalogue, movers, seats));
            }
        });
    }

    /// Lists every other contact. Those with walls come last, so that what a pass leaves unsolved is
    /// between bodies.
    pub fn list(
        &mut self,
        catalogue: Catalogue<'_, D>,
        context: &SweepContext<'_, D>,
        movers: &mut Movers<D>,
        contacts: &mut Vec<Contact<D>>,
    ) {
        let survey = catalogue.survey;
        let is_own = |thing: Thing| survey.rows(thing).into_iter().any(|row| movers.owns(row));
        contacts.clear();
        self.pairs_so_far = 0;
        let mut lister = Lister { catalogue, context, movers, contacts, room: self };
        for &things in &survey.other_pairs {
            if things.into_iter().any(is_own) {
                lister.room.pairs_so_far += 1;
                lister.between_things(things);
            }
        }
        if catalogue.outset.scenery.has_surfaces() {
            let capsules = (0..survey.capsules.len() as u32).map(Thing::Capsule);
            capsules.filter(|&it| is_own(it)).for_each(|thing| lister.against_scenery(thing));
            // Most of a heap is far from the bounds, and those are often all that there is.
            let has_walls = !catalogue.outset.scenery.walls.list.is_empty();
            for thing in movers.owned.iter().map(|&row| Thing::Body(row)) {
                if has_walls || survey.is_near_the_bounds(survey.extent(thing)) {
                    lister.against_scenery(thing);
                }
            }
        }
        for feature in contacts.iter().flat_map(|contact| &contact.features) {
            movers.follow(feature);
        }
    }
}

struct Lister<'a, 'b, const D: usize> {
    catalogue: Catalogue<'a, D>,
    context: &'a SweepContext<'b, D>,
    movers: &'a Movers<D>,
    contacts: &'a mut Vec<Contact<D>>,
    room: &'a mut Gathering<D>,
}

impl<const D: usize> Lister<'_, '_, D> {
    /// Lists, as one of the two sides, those of a thing's features that could come into a box.
    fn take_features(&mut self, side: usize, thing: Thing, near: Aabb<D>) -> Party<D> {
        let survey = self.catalogue.survey;
        let (travel, leeway) = survey.course(thing);
        let list = &mut self.room.features[side];
        list.clear();
        match thing {
            Thing::Capsule(index) => {
                list.push(self.catalogue.capsule(&survey.capsules[index as usize]))
            }
            Thing::Body(row) => {
                self.catalogue.add_body(row as usize, near.swept(-travel, leeway), list)
            }
        }
        Party { travel, leeway, seepage: survey.trappings(thing).seepage }
    }

    fn is_inside(catalogue: Catalogue<'_, D>, thing: Thing, point: Precise<D>) -> bool {
        let Thing::Body(row) = thing else { return false };
        let outline = catalogue.outset.bodies.outline(row as usize);
        outline.is_some_and(|outline| catalogue.is_inside(row as usize, outline, point))
    }

    fn between_things(&mut self, things: [Thing; 2]) {
        let catalogue @ Catalogue { outset, survey } = self.catalogue;
        let extents = things.map(|thing| survey.extent(thing));
        let lap = outset.space.lap(extents[0].middle(), extents[1].middle());
        // What is buried in a shape may be far from every edge, and needs them all to find its way out.
        let near = |side: usize, other: Aabb<D>| match Self::is_inside(
            catalogue,
            things[side],
            other.middle(),
        ) {
            true => Aabb::EVERYWHERE,
            false => other,
        };
        let first = self.take_features(0, things[0], near(0, extents[1].moved(lap)));
        let second = self.take_features(1, things[1], near(1, extents[0].moved(-lap)));
        for feature in &mut self.room.features[1] {
            feature.at = feature.at.map(|at| at + lap);
        }
        let [one, other] = things.map(|thing| survey.trappings(thing));
        let texture = texture_between(&one, &other, outset.dt as f32);
        self.add([first, second], texture, |side, point| {
            Self::is_inside(catalogue, things[side], point)
        });
    }

    #[inline]
    fn against_scenery(&mut self, thing: Thing) {
        let Catalogue { outset, survey } = self.catalogue;
        self.room.pairs_so_far += 1;
        let extent = survey.extent(thing);
        if let Some(edge) = &survey.edge
            && survey.is_near_the_bounds(extent)
        {
            self.room.features[0].clear();
            self.catalogue.add_bounds(self.movers.ground, extent, &mut self.room.features[0]);
            let texture = self.texture(thing, edge.friction as f32, edge.restitution as f32);
            let still = Party { travel: Vector::ZERO, leeway: 0.0, seepage: 0.0 };
            let own = self.take_features(1, thing, extent);
            self.add([still, own], texture, |_, _| false);
        }

        let mut walls = std::mem::take(&mut self.room.walls);
        let is_ball =
            matches!(thing, Thing::Body(row) if !outset.bodies.traits[row as usize].is_shape());
        outset.each_image(extent, |image, near| {
            outset
                .scenery
                .walls
                .index(outset.dt)
                .tree
                .overlapping(&near, |place| walls.push(place));
            walls.sort_unstable();
            for place in walls.drain(..) {
                let placed = &outset.scenery.walls.list[place];
                let applies = |row: u32| placed.applies_to(outset.bodies, row as usize);
                if placed.is_solid() && survey.rows(thing).into_iter().any(applies) {
                    let center = self.catalogue.middle(thing) + image.shift(&outset.space);
                    let visitor = Visitor { space: &outset.space, image, center, is_ball };
                    self.against_wall(thing, &visitor, near, place);
                }
            }
        });
        self.room.walls = walls;
    }

    fn texture(&self, thing: Thing, friction: f32, restitution: f32) -> Texture {
        let Catalogue { outset, survey } = self.catalogue;
        texture_against(&survey.trappings(thing), friction, restitution, outset.dt as f32)
    }

    /// `extent` is the visitor's box.
    fn against_wall(
        &mut self,
        thing: Thing,
        visitor: &Visitor<'_, D>,
        extent: Aabb<D>,
        place: usize,
    ) {
        let catalogue = self.catalogue;
        let placed = &catalogue.outset.scenery.walls.list[place];
        let (pose, dt) = (&placed.pose, catalogue.outset.dt);
        let swing = pose.spin.abs() * dt * extent.farthest_from(pose.pivot + pose.shift);
        let wall =
            Party { travel: (pose.velocity * dt).narrow(), leeway: swing as f32, seepage: 0.0 };
        let mover = self.movers.ground + if pose.is_moving() { 1 + place as u32 } else { 0 };
        let list = &mut self.room.features[0];
        list.clear();
        let near = extent.swept(-wall.travel, wall.leeway);
        catalogue.add_wall(place, mover, near, |piece| visitor.feels(placed, piece), list);
        if list.is_empty() {
            return;
        }
        let own = self.take_features(1, thing, catalogue.survey.extent(thing));
        visitor.carry(&mut self.room.features[1]);
        let is_inside = |side: usize, point: Precise<D>| match (side, &placed.shape.pieces[0]) {
            (0, piece @ Piece::Box { .. }) => piece.gap(pose.point_in(point)).distance < 0.0,
            (0, _) => false,
            _ => visitor.is_nearest_image_to(point) && Self::is_inside(catalogue, thing, point),
        };
        self.add(
            [wall, own],
            self.texture(thing, placed.wall.friction, placed.wall.restitution),
            is_inside,
        );
    }

    /// Adds the contacts between the two lists of features.
    fn add(
        &mut self,
        parties: [Party<D>; 2],
        texture: Texture,
        is_inside: impl Fn(usize, Precise<D>) -> bool,
    ) {
        let outset = self.catalogue.outset;
        let lists = self.room.features.each_ref().map(Vec::as_slice);
        let travels = parties.each_ref().map(|party| party.travel);
        let has_ball = lists
            .iter()
            .any(|list| matches!(list, [only] if matches!(only.form, Form::Point(None))));
        let seepage = if has_ball { 0.0 } else { max(parties[0].seepage, parties[1].seepage) };
        let leeway = parties[0].leeway + parties[1].leeway + seepage + LEAST_SIZE * texture.size;

        pair_up(self.context, lists, (travels, leeway, texture.size), is_inside, |candidate| {
            let laps = candidate.features.map(|feature| self.movers.laps(&outset.space, feature));
            let mut contact =
                Contact::new(candidate.features.map(|feature| *feature), laps, texture);
            contact.between = self.room.pairs_so_far;
            contact.resume(outset.carried.find(contact.key()), candidate.way_out);
            self.contacts.push(contact);
        });
    }
}
