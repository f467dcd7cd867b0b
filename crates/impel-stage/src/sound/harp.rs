//! Springs as the strings of a harp.
//!
//! A body plucks a string when its centre crosses one of the string's springs during a step. In
//! 3D it must cross as seen along z, and pass within its own radius of the spring.

use std::collections::BTreeMap;
use std::sync::Arc;

use impel::{BodyId, BodyView, Selection, SpringId, Vector, World};

use super::settings::Sound;
use super::{selects, spatial};

pub(super) struct Pluck {
    pub time: f64,
    /// The longest string's length over this one's.
    pub overtone: f64,
    /// The mean pull of its springs.
    pub tension: f64,
    pub body: BodyId,
    pub point: [f32; 3],
    /// How fast the body crossed, if one did.
    pub speed: Option<f32>,
    /// How hard it was plucked, from 0 to 1, for when there is no speed to go by.
    pub effort: f32,
}

#[derive(Clone, Default)]
pub(super) struct Harp {
    /// Each spring, with the number of its string.
    springs: Arc<[(SpringId, usize)]>,
    /// The string of each body that has a spring.
    strung: Arc<BTreeMap<BodyId, usize>>,
    overtones: Arc<[f64]>,
    /// The time from which each string can be plucked again.
    ready: Vec<f64>,
    pause: f64,
    plucked_by: Option<Selection>,
}

/// A body's way through the last step.
#[derive(Clone, Copy)]
struct Stroke {
    from: Vector<3>,
    to: Vector<3>,
}

impl Harp {
    pub fn new<const D: usize>(sound: &Sound, world: &World<D>) -> Self {
        let Some(strings) = &sound.springs else { return Self::default() };
        let strung = string_of_each_body(world);
        let springs: Arc<[_]> = world.springs().map(|it| (it.id(), strung[&it.a().id()])).collect();
        let mut lengths = vec![0.0; strung.values().max().map_or(0, |last| last + 1)];
        world
            .springs()
            .for_each(|spring| lengths[strung[&spring.a().id()]] += f64::from(spring.rest()));
        let longest = lengths.iter().copied().fold(0.0, f64::max);
        let overtone = |&length: &f64| if length > 0.0 { longest / length } else { 1.0 };
        Self {
            springs,
            strung: strung.into(),
            overtones: lengths.iter().map(overtone).collect(),
            ready: vec![f64::NEG_INFINITY; lengths.len()],
            pause: strings.pause,
            plucked_by: strings.plucked_by.clone(),
        }
    }

    /// The plucks of the last step, in order of time.
    pub fn listen<const D: usize>(&mut self, world: &World<D>) -> Vec<Pluck> {
        if self.springs.is_empty() {
            return Vec::new();
        }
        let stroke = |body: BodyView<'_, D>| Stroke {
            from: world.interpolated_position(body.id(), 0.0).unwrap_or(body.position()).resize(),
            to: body.position().resize(),
        };
        // Sorted along x, so that each spring meets only the bodies that are level with it.
        let mut pluckers: Vec<_> =
            world.bodies().filter(|&body| self.plucks(body)).map(|b| (b, stroke(b))).collect();
        pluckers.sort_by(|a, b| a.1.to.x().total_cmp(&b.1.to.x()));
        let stride =
            pluckers.iter().map(|(_, s)| (s.to.x() - s.from.x()).abs()).fold(0.0, f32::max);

        let (dt, mut found) = (world.dt(), Vec::new());
        for &(id, string) in self.springs.iter() {
            let Some(spring) = world.spring(id) else { continue };
            let [a, b] = [spring.a(), spring.b()].map(stroke);
            let xs = [a.from.x(), a.to.x(), b.from.x(), b.to.x()];
            let first = pluckers.partition_point(|(_, s)| xs.iter().all(|x| s.to.x() < x - stride));
            let end = pluckers.partition_point(|(_, s)| xs.iter().any(|x| s.to.x() <= x + stride));
            for &(body, way) in &pluckers[first..end] {
                let Some(share) = crossing(way, a, b, body.radius()) else { continue };
                let pluck = Pluck {
                    time: world.time() - dt * f64::from(1.0 - share),
                    overtone: self.overtones[string],
                    tension: 0.0,
                    body: body.id(),
                    point: way.at(share).to_array(),
                    speed: Some(body.velocity().length()),
                    effort: 0.5,
                };
                found.push((string, pluck));
            }
        }
        found.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
        found.retain(|(string, pluck)| self.take_turn(*string, pluck.time));
        found
            .into_iter()
            .map(|(string, pluck)| Pluck { tension: self.tension(string, world), ..pluck })
            .collect()
    }

    /// The pluck of letting go of `body`, as hard as its string is stretched.
    pub fn let_go<const D: usize>(&mut self, body: BodyId, world: &World<D>) -> Option<Pluck> {
        let (string, position) = (*self.strung.get(&body)?, world.body(body)?.position());
        let (mut length, mut rest) = (0.0, 0.0);
        let own = self.springs.iter().filter(|(_, its)| *its == string);
        for spring in own.filter_map(|&(id, _)| world.spring(id)) {
            length += spring.length();
            rest += spring.rest();
        }
        let (time, overtone) = (world.time(), self.overtones[string]);
        let (point, effort) = (spatial(position), (length - rest).abs() / length);
        self.take_turn(string, time).then_some(Pluck {
            time,
            overtone,
            tension: self.tension(string, world),
            body,
            point,
            speed: None,
            effort,
        })
    }

    fn tension<const D: usize>(&self, string: usize, world: &World<D>) -> f64 {
        let own = self.springs.iter().filter(|(_, its)| *its == string);
        let pulls = own.filter_map(|&(id, _)| Some(f64::from(world.spring(id)?.tension())));
        pulls.clone().sum::<f64>() / pulls.count() as f64
    }

    /// Takes up a table that logic has changed. The strings stay as they are.
    pub fn retune(&mut self, sound: &Sound) {
        if let Some(strings) = &sound.springs {
            self.pause = strings.pause;
            self.plucked_by.clone_from(&strings.plucked_by);
        }
    }

    fn take_turn(&mut self, string: usize, time: f64) -> bool {
        let is_ready = time >= self.ready[string];
        if is_ready {
            self.ready[string] = time + self.pause;
        }
        is_ready
    }

    fn plucks<const D: usize>(&self, body: BodyView<'_, D>) -> bool {
        let Some(selection) = &self.plucked_by else {
            return !self.strung.contains_key(&body.id());
        };
        selects(selection, body)
    }
}

impl Stroke {
    fn at(self, share: f32) -> Vector<3> {
        self.from + (self.to - self.from) * share
    }
}

/// The share of the step at which `body` crossed the spring between `a` and `b`, if it did.
fn crossing(body: Stroke, a: Stroke, b: Stroke, radius: f32) -> Option<f32> {
    let before = (b.from - a.from).cross(body.from - a.from).z();
    let after = (b.to - a.to).cross(body.to - a.to).z();
    if (before > 0.0) == (after > 0.0) {
        return None;
    }
    let share = before / (before - after);
    let (spring, offset) = (b.at(share) - a.at(share), body.at(share) - a.at(share));
    let flat = spring.resize::<2>();
    let along = offset.resize().dot(flat) / flat.length_squared();
    let depth = (offset.z() - spring.z() * along).abs();
    // Only one end counts, or a body that crossed at a joint would pluck both springs.
    ((0.0..1.0).contains(&along) && depth <= radius).then_some(share)
}

/// Numbers the sets of bodies that springs join together.
fn string_of_each_body<const D: usize>(world: &World<D>) -> BTreeMap<BodyId, usize> {
    let mut neighbours = BTreeMap::<BodyId, Vec<BodyId>>::new();
    for spring in world.springs() {
        let (a, b) = (spring.a().id(), spring.b().id());
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let (mut strings, mut count) = (BTreeMap::new(), 0);
    while let Some(&first) = neighbours.keys().next() {
        let mut frontier = vec![first];
        while let Some(body) = frontier.pop() {
            strings.insert(body, count);
            frontier.extend(neighbours.remove(&body).unwrap_or_default());
        }
        count += 1;
    }
    strings
}
