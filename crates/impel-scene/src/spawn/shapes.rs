//! Adds the shapes of a spawn. Each draws the keys of a body once, for the whole of it.

use std::ops::Range;
use std::sync::Arc;

use impel::internal::{Figure, Skeleton};
use impel::params::{Params, Value};
use impel::{Body, BodyId, BodyTemplate, Error, PathStep, Result, Spring, Vector, World};

use super::joints::{self, Joint};
use super::layout::Site;
use super::polygons::Polygon;
use super::{Spawned, Streams, admit_links};

/// The keys of a body that a jelly shares out or lays itself out by, and so cannot hand to each body.
pub(crate) const OF_THE_WHOLE_JELLY: [&str; 9] =
    ["mass", "radius", "inertia", "collide", "rail", "outline", "holes", "angle", "spin"];

/// What a spawn of the kind `shape` asks for.
pub(crate) struct Shapes {
    pub polygons: Vec<Polygon>,
    pub spacing: Option<f32>,
    pub pin: Vec<i64>,
    /// Whether the polygons are from an `svg`.
    pub is_drawn: bool,
}

pub(crate) fn is_shape(entry: &Value) -> bool {
    entry.get("kind").and_then(Value::as_text) == Some("shape")
}

pub(crate) fn is_jelly(entry: &Value) -> bool {
    is_shape(entry) && entry.get("spring").is_some()
}

/// The spring that the default gas follows from: the spawn's first.
pub(crate) fn first_spring(table: &Value, streams: &Streams) -> Result<Spring> {
    Spring::from_value(&Joint::Spring.settled(table, streams, 0)?)
}

impl Shapes {
    pub(super) fn add<const D: usize>(
        &self,
        world: &mut World<D>,
        template: &BodyTemplate<D>,
        site: &Site<'_, '_>,
        streams: &Streams,
    ) -> Result<Spawned> {
        let figures = self.figures(world, template, site, streams)?;
        let count = figures.iter().map(|(figure, _)| figure.body_count()).sum();
        let is_pinned = Skeleton::<2>::of(vec![Vector::ZERO; count]).pinned(&self.pin)?.pin_flags();
        let mut ids = Vec::with_capacity(count);
        let first = world.next_body_id().number();
        for (figure, whole) in &figures {
            for body in figure.bodies(whole, ids.len() as u64)? {
                ids.push(world.add_body(if is_pinned[ids.len()] { body.fixed() } else { body })?);
            }
        }
        let mut spawned = Spawned::of(first..first + count as u64);
        if let Some(spring) = site.entry.get("spring") {
            let springs =
                join(world, &figures, &ids, spring, streams).map_err(|error| error.at("spring"))?;
            let blobs = fill(world, &figures, &ids, site.entry, streams)
                .map_err(|error| error.at("gas"))?;
            spawned.joints = vec![(Joint::Spring, springs), (Joint::Gas, blobs)];
            let fillings = figures.iter().filter_map(|(figure, whole)| figure.filling(whole));
            spawned.fillings = Arc::from_iter(fillings);
        }
        Ok(spawned)
    }

    /// Lays out each polygon, within the limits.
    fn figures<const D: usize>(
        &self,
        world: &World<D>,
        template: &BodyTemplate<D>,
        site: &Site<'_, '_>,
        streams: &Streams,
    ) -> Result<Vec<(Figure, Body<D>)>> {
        let (mut figures, mut bodies, mut springs) = (Vec::new(), 0, 0);
        let links_before = world.spring_count() + world.bends().count();
        for (index, Polygon { points, holes }) in self.polygons.iter().enumerate() {
            let whole = template.draw(&mut streams.body(index as u64));
            let room = site.max_bodies.saturating_sub(site.bodies_before + bodies);
            let figure = match is_jelly(site.entry) {
                true => Figure::jelly(points, holes, self.spacing, &whole, room),
                false => Figure::rigid(points, holes),
            };
            let figure = figure.map_err(|error| self.blame(error))?;
            (bodies, springs) = (bodies + figure.body_count(), springs + figure.spring_count());
            site.admit(if self.is_drawn { "svg" } else { "points" }, &[bodies as u64])?;
            admit_links(links_before + springs, site.context.limits.springs)?;
            site.context
                .limits
                .admit_memory(bodies, springs)
                .map_err(|error| error.at("spacing"))?;
            figures.push((figure, whole));
        }
        Ok(figures)
    }

    /// Moves an error in a drawn polygon to the key that it came from.
    fn blame(&self, error: Error) -> Error {
        let is_in_polygon =
            matches!(error.path(), [PathStep::Key(key), ..] if key == "points" || key == "holes");
        if !self.is_drawn || !is_in_polygon {
            return error;
        }
        let help = match error.kind() {
            impel::ErrorKind::Limit => "give a larger `tolerance`",
            _ => "join its paths into plain outlines with the editor's union",
        };
        Error::new(error.kind(), error.message()).with_help(help).at("svg")
    }
}

/// Each figure, with its body and the ids of its parts.
fn with_ids<'a, const D: usize>(
    figures: &'a [(Figure, Body<D>)],
    mut ids: &'a [BodyId],
) -> impl Iterator<Item = (&'a Figure, &'a Body<D>, &'a [BodyId])> {
    figures.iter().map(move |(figure, whole)| {
        let own;
        (own, ids) = ids.split_at(figure.body_count());
        (figure, whole, own)
    })
}

/// Adds the springs of some jellies, and returns their ids.
fn join<const D: usize>(
    world: &mut World<D>,
    figures: &[(Figure, Body<D>)],
    ids: &[BodyId],
    table: &Value,
    streams: &Streams,
) -> Result<Range<u64>> {
    let (same, varies) = (first_spring(table, streams)?, super::ranges::has_any(table));
    let (mut count, mut end) = (0, 0);
    for (figure, _, ids) in with_ids(figures, ids) {
        for index in 0..figure.spring_count() {
            let spring = match varies {
                true => Spring::from_value(&Joint::Spring.settled(table, streams, count)?)?,
                false => same.clone(),
            };
            end = world.add_spring(figure.spring(index, spring, ids)?)?.number() + 1;
            count += 1;
        }
    }
    Ok(end - count..end)
}

/// Adds the gas of some jellies, and returns its ids.
fn fill<const D: usize>(
    world: &mut World<D>,
    figures: &[(Figure, Body<D>)],
    ids: &[BodyId],
    entry: &Value,
    streams: &Streams,
) -> Result<Range<u64>> {
    let (mut count, mut end) = (0, 0);
    for (figure, whole, ids) in with_ids(figures, ids) {
        let gas = match (entry.get("gas"), entry.get("spring").zip(figure.filling(whole))) {
            (Some(table), _) => joints::gas(Joint::Gas.settled(table, streams, count)?)?,
            (None, Some((spring, filling))) => filling.gas(&first_spring(spring, streams)?),
            (None, None) => continue,
        };
        end = world.add_blob(figure.blob(gas, ids))?.number() + 1;
        count += 1;
    }
    Ok(end - count..end)
}
