//! What a viewer's picture remembers from step to step: framing, trails, plots and the colours of groups.

use std::sync::Arc;

use impel::{BodyId, BoundsKind, Vector, World};
use impel_picture::Frame;
use impel_scene::{Error, Scene, in_world};

use super::framing::{Extent, Framing};
use super::haze::Haze;
use super::lens::Angles;
use super::looks::Looks;
use super::plots::{Past, Plot};
use super::shading::ColorBy;
use super::trails::{Footprint, Trails};
use super::{Canvas, Lens, Shot, View, lettering, lift, occupancy, paint, scenery, sprites};

#[derive(Clone)]
pub(crate) struct Sight {
    pub view: View,
    /// The groups at the start, in the order that they take their colours.
    groups: Arc<[Option<String>]>,
    /// Bodies that are fixed only because they are held, and so keep their look.
    pub held: Vec<BodyId>,
    /// One for each plot. They are kept from the start, so that a picture at any time has its curves.
    pasts: Vec<Past>,
    /// Kept only while someone watches, so that a run with no pictures pays nothing.
    watch: Option<Watch>,
}

#[derive(Clone)]
struct Watch {
    framing: Framing,
    scenery: Extent,
    speeds: [f32; 2],
    trails: Vec<Trails>,
}

impl Sight {
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let groups = in_world!(scene.world(), world => first_groups(world)).into();
        let view = View::of(scene)?;
        let mut pasts = Past::of_each(&view.plot, &[]);
        in_world!(scene.world(), world => pasts.iter_mut().for_each(|past| past.record(world)));
        Ok(Self { view, groups, held: Vec::new(), pasts, watch: None })
    }

    /// Takes up an edited scene.
    pub fn configure<const D: usize>(&mut self, view: View, world: &World<D>) {
        self.view = view;
        self.pasts = Past::of_each(&self.view.plot, &self.pasts);
        let lengths = self.view.trail_lengths();
        if let Some(watch) = &mut self.watch {
            watch.scenery = occupancy::of_scenery(world);
            if !watch.trails.iter().map(|trails| trails.seconds).eq(lengths.iter().copied()) {
                watch.trails = lengths.into_iter().map(Trails::new).collect();
            }
        }
    }

    /// Starts to follow the bodies. A small world is run a little ahead, so that the view opens
    /// wide enough for what is about to happen.
    pub fn watch<const D: usize>(&mut self, world: &World<D>) {
        const FORESIGHT: f64 = 3.0;
        const EFFORT: usize = 100_000;
        if self.watch.is_some() {
            return;
        }
        let scenery = occupancy::of_scenery(world);
        let mut extent = occupancy::of_bodies(world).union(scenery);
        let size = world.body_count() + world.spring_count() / 4 + 50;
        let steps = ((FORESIGHT * world.rate()) as usize).min(EFFORT / size);
        if steps > 10 && self.set_frame(world).is_none() {
            let mut ahead = world.clone();
            let limit = if extent.reach() > 0.0 { 6.0 * extent.reach() } else { f32::INFINITY };
            for _ in 0..steps {
                let Ok(()) = ahead.step() else { break };
                let wider = extent.union(occupancy::of_bodies(&ahead));
                if wider.reach() > limit {
                    break;
                }
                extent = wider;
            }
        }
        let trails = self.view.trail_lengths().into_iter().map(Trails::new).collect();
        let (framing, speeds) = (Framing::new(extent), occupancy::speeds(world));
        let fresh = self.pasts.iter_mut().filter(|past| past.points.is_empty());
        fresh.for_each(|past| past.record(world));
        self.watch = Some(Watch { framing, scenery, speeds, trails });
        self.lay_trails(world);
    }

    /// Takes in a step.
    pub fn follow<const D: usize>(&mut self, world: &World<D>) {
        let is_free = self.set_frame(world).is_none() && self.held.is_empty();
        self.pasts.iter_mut().for_each(|past| past.record(world));
        let Some(watch) = &mut self.watch else { return };
        // A crowd's outline changes slowly, and costs more to find.
        let every = if world.body_count() > 20_000 { 4 } else { 1 };
        let seconds = every as f32 / world.rate() as f32;
        if world.steps().is_multiple_of(every) {
            if is_free {
                watch.framing.follow(occupancy::of_bodies(world).union(watch.scenery), seconds);
            }
            let styles = self.view.style.iter().flat_map(|style| &style.color_by);
            if styles.chain([&self.view.color_by]).any(|by| *by == ColorBy::Speed)
                && self.view.speeds.is_none()
            {
                // The range widens at once and narrows slowly, so that slowing down shows.
                let ([low, high], [was_low, was_high]) = (occupancy::speeds(world), watch.speeds);
                let ease = |was: f32, now: f32| was + (now - was) * seconds / (seconds + 5.0);
                watch.speeds = [ease(was_low, low).min(low), ease(was_high, high).max(high)];
            }
        }
        self.lay_trails(world);
    }

    fn lay_trails<const D: usize>(&mut self, world: &World<D>) {
        for index in 0..self.trails().len() {
            let trails = &self.trails()[index];
            if !trails.is_due(world.time()) {
                continue;
            }
            let mut footprints = Vec::new();
            Looks::new(self, world).each(|body, look| {
                if look.trails == trails.seconds {
                    let (at, speed) = (lift(body.position()), body.velocity().length());
                    footprints.push(Footprint { id: body.id(), at, speed });
                }
            });
            if let Some(watch) = &mut self.watch {
                watch.trails[index].record(world.time(), footprints);
            }
        }
    }

    pub fn forget_trails(&mut self) {
        for trails in self.watch.iter_mut().flat_map(|watch| &mut watch.trails) {
            *trails = Trails::new(trails.seconds);
        }
    }

    pub(super) fn trails(&self) -> &[Trails] {
        self.watch.as_ref().map_or(&[], |watch| &watch.trails)
    }

    pub(super) fn is_held(&self, body: BodyId) -> bool {
        self.held.contains(&body)
    }

    /// The speeds at the ends of the ramp.
    pub(super) fn speeds<const D: usize>(&self, world: &World<D>) -> [f32; 2] {
        match (&self.view.speeds, &self.watch) {
            (Some(ends), _) => [ends[0], ends[1]],
            (None, Some(watch)) => watch.speeds,
            (None, None) => occupancy::speeds(world),
        }
    }

    /// Which colour of the series the first of these groups has.
    pub(super) fn group_number(&self, groups: &[String]) -> usize {
        let first = groups.first();
        self.groups.iter().position(|known| known.as_ref() == first).unwrap_or_else(|| {
            let spare = 8usize.saturating_sub(self.groups.len());
            let sum = first.map_or(0, |name| name.bytes().map(usize::from).sum());
            if spare > 0 { self.groups.len() + sum % spare } else { sum }
        })
    }

    /// What is in view, if the scene decides that, and the share to add as a margin.
    fn set_frame<const D: usize>(&self, world: &World<D>) -> Option<(Extent, f32)> {
        let corner = |parts: &[f32]| [0, 1, 2].map(|axis| parts.get(axis).copied().unwrap_or(0.0));
        if let (Some(min), Some(max)) = (&self.view.min, &self.view.max) {
            return Some((Extent { min: corner(min), max: corner(max) }, 0.0));
        }
        let bounds = world.bounds()?;
        let (min, max) = bounds.region().corners();
        let margin = if bounds.kind() == BoundsKind::Wrap && D == 2 { 0.0 } else { 0.06 };
        Some((Extent { min: lift(min), max: lift(max) }, margin))
    }

    /// The lens for a shot. A toy may give the `frame` that must fill it.
    pub fn lens<const D: usize>(
        &self,
        world: &World<D>,
        frame: Option<[[f32; 2]; 2]>,
        shot: &Shot,
    ) -> Lens {
        let given = frame.map(|corners| corners.map(|[x, y]| [x, y, 0.0]));
        let given = given.map(|[min, max]| (Extent { min, max }, 0.0));
        let (extent, margin) = given.or_else(|| self.set_frame(world)).unwrap_or_else(|| {
            let now = || occupancy::of_bodies(world).union(occupancy::of_scenery(world));
            let extent = self.watch.as_ref().map_or_else(now, |watch| watch.framing.shown());
            (extent, if D == 2 { 0.14 } else { 0.0 })
        });
        let extent = if extent.is_empty() { Extent::around([0.0; 3], 1.0) } else { extent };
        // A lone point gets a view that f32 can still resolve where it is.
        let center = Vector::from(extent.center()).resize::<D>().resize::<3>();
        let least = if extent.reach() > 0.0 { 1e-3 * extent.reach() } else { 1.0 };
        let least = least.max(1e-5 * center.length());
        let half = Vector::from(extent.half().map(|half| half.max(least)));
        let half = half.resize::<D>().resize::<3>() * (1.0 + margin);
        let eye = &self.view.camera;
        let time = world.time() - f64::from(1.0 - shot.between) / world.rate();
        let yaw = eye.yaw + (f64::from(eye.turn) * time % std::f64::consts::TAU) as f32;
        let angles = (D > 2).then_some(Angles { yaw, pitch: eye.pitch, fov: eye.fov });
        Lens::new(shot.size, (center, half), self.view.zoom, angles, &shot.camera)
    }

    /// Clears `frame`, and lets `draw` draw on it.
    pub fn draw<const D: usize>(
        &self,
        world: &World<D>,
        (lens, shot): (Lens, Shot),
        frame: &mut Frame,
        draw: impl FnOnce(&mut Canvas<'_>),
    ) {
        let palette = self.view.palette();
        frame.reset(shot.size, palette.background);
        frame.tint = self.view.tint();
        if let Some(horizon) = self.view.horizon {
            scenery::draw_sky(paint(horizon), frame);
        }
        let canvas = &mut Canvas {
            frame,
            lens,
            palette,
            shot,
            unit: shot.unit(),
            haze: Haze::new(palette.background),
            painter: &(self, world),
        };
        draw(canvas);
        Plot::draw_all(&self.view, &self.pasts, world, canvas);
        self.view.text.iter().for_each(|notice| notice.draw(world, canvas));
    }

    pub fn draw_caption(&self, title: &str, canvas: &mut Canvas<'_>) {
        if canvas.shot.caption && self.view.caption && !title.is_empty() {
            lettering::draw_title(title, canvas);
        }
    }

    pub fn pick<const D: usize>(
        &self,
        world: &World<D>,
        (lens, shot): (Lens, Shot),
        pixel: [f32; 2],
        reach: f32,
    ) -> Option<BodyId> {
        sprites::pick(&Looks::new(self, world), &lens, &shot, pixel, reach)
    }
}

/// The first group of each body that takes a group's colour, without repeats.
fn first_groups<const D: usize>(world: &World<D>) -> Vec<Option<String>> {
    const MOST: usize = 64;
    let mut found: Vec<Option<String>> = Vec::new();
    for body in world.bodies().filter(|body| !body.is_fixed() && body.color().is_none()) {
        let first = body.groups().first();
        if found.len() < MOST && !found.iter().rev().any(|known| known.as_ref() == first) {
            found.push(first.cloned());
        }
    }
    found
}
