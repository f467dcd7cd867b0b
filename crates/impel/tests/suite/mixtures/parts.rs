//! Makes random scenes of piles, ropes, cloth, blobs and frames, which start clear of one another.

use std::f32::consts::TAU;

use impel::forces::{Arrive, AvoidBodies, Gravity, Navigate, Radial, Wander};
use impel::{
    Acts, Bend, Blob, Body, BodyId, Drive, Emitter, Force, Integrator, Random, Spring, Vector,
    Wall, World,
};

use crate::support::world_with;

pub const GRAVITY: f64 = 10.0;

/// Each part has a shelf of its own, this high and twice as wide.
const SHELF: f32 = 4.0;

pub struct Mixer<const D: usize> {
    pub world: World<D>,
    pub(super) random: Random,
    /// The middle of the shelf that is being filled.
    pub(super) center: Vector<D>,
    /// Masses are from 1 to this.
    pub(super) heaviest: f32,
    /// Whether it adds friction, solid springs, shapes and liquid.
    has_matter: bool,
}

pub(super) fn point<const D: usize>(x: f32, y: f32) -> Vector<D> {
    Vector::new([x, y]).resize()
}

impl<const D: usize> Mixer<D> {
    pub fn new(seed: u64, integrator: Integrator) -> Self {
        let mut world = world_with(integrator);
        world.add_force(Gravity::new(point(0.0, -GRAVITY as f32))).unwrap();
        Self {
            world,
            random: Random::new(seed),
            center: Vector::ZERO,
            heaviest: 1.0,
            has_matter: false,
        }
    }

    pub fn with_matter(self, has_matter: bool) -> Self {
        Self { has_matter, ..self }
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.bits() as usize % choices.len()].clone()
    }

    /// A floor at height 0, and sides that hold in whatever is near the origin.
    pub fn add_pit(&mut self) {
        let restitution = self.pick(&[0.0, 0.5, 1.0, 1.0]);
        let friction = self.pick(&[0.0, 0.0, 0.5]);
        let mut walls = vec![Wall::plane(Vector::ZERO, point(0.0, 1.0))];
        for (axis, half_width) in [(0, SHELF + 1.0), (2, 1.5)].into_iter().take(D - 1) {
            for side in [-1.0, 1.0] {
                let (mut low, mut high) = (Vector::new([-50.0; D]), Vector::new([50.0; D]));
                high[1] = 1e5;
                *if side > 0.0 { &mut low[axis] } else { &mut high[axis] } = side * half_width;
                walls.push(Wall::boxed(low, high));
            }
        }
        for wall in walls {
            self.world.add_wall(wall.restitution(restitution).friction(friction)).unwrap();
        }
    }

    /// Two to four parts, one above another.
    pub fn add_parts(&mut self, base: Vector<D>) {
        self.heaviest = self.pick(&[1.0, 10.0, 1e4]);
        for shelf in 0..self.pick(&[2, 3, 4]) {
            self.center = base + point(0.0, SHELF * (shelf as f32 + 0.6));
            let add = self.pick(&[
                Self::pile,
                Self::boulder,
                Self::rope,
                Self::cloth,
                Self::blob,
                Self::frame,
                Self::pegs,
            ]);
            match self.has_matter && self.random.unit() < 0.5 {
                true => self.add_matter(base),
                false => add(self),
            }
        }
    }

    /// What a passive scene lacks: births, deaths, muscles, a moving wall, steering, close passes,
    /// goals, layers and sensors.
    pub fn add_drivers(&mut self) {
        let drop = Body::at(point(0.3, 9.0)).radius(0.2).collide(true).max_speed(9.0).lifetime(0.4);
        self.world.add_emitter(Emitter::new(0.05, drop.name("drop")).speed(4.0)).unwrap();
        self.world.add_force(Wander::new().on("drop")).unwrap();
        self.world.add_force(Radial::new(point(1.0, 5.0), 40.0)).unwrap();
        self.world
            .add_wall(Wall::boxed(Vector::new([-1.0; D]), Vector::new([1.0; D])).spin(2.0))
            .unwrap();
        let zone = Body::at(point(0.0, 3.0)).name("zone").radius(2.0).fixed().data(u64::MAX);
        self.world.add_body(zone.collide(true).sensor(true)).unwrap();
        let ghost = Body::new().group("ghosts").radius(0.1).cruise(8.0).max_force(60.0);
        for index in 0..40 {
            let place = point(0.0, 4.0) + self.random.in_ball::<D>();
            let ghost = ghost.clone().position(place).collide(["drop", "zone"]).data(index);
            let ghost = if index % 2 == 0 { ghost.goal("zone") } else { ghost.goal(place * 1.2) };
            self.world.add_body(ghost).unwrap();
        }
        if D == 2 && self.random.unit() < 0.5 {
            self.world.add_force(Navigate::own_goal().on("ghosts")).unwrap();
        } else {
            self.world.add_force(Arrive::own_goal().on("ghosts")).unwrap();
        }
        if self.random.unit() < 0.5 {
            self.world.add_force(AvoidBodies::new().on("ghosts")).unwrap();
        }
        let first = self.world.springs().map(|spring| spring.id()).next();
        if let Some(id) = first {
            self.world.edit_spring(id, |spring| spring.drive(Drive::new(0.1, 2.0))).unwrap();
        }
    }

    pub(super) fn material(&mut self) -> Body<D> {
        let body = Body::new()
            .collide(self.random.unit() < 0.85)
            .restitution(self.pick(&[0.0, 0.5, 0.9, 1.0]));
        match self.has_matter {
            true => body.friction(self.pick(&[0.0, 0.3, 1.0])).rolling(self.pick(&[0.0, 0.0, 0.2])),
            false => body,
        }
    }

    pub(super) fn add(&mut self, body: &Body<D>, x: f32, y: f32, radius: f32) -> BodyId {
        let mass = if self.random.unit() < 0.2 { self.heaviest } else { 1.0 };
        let body = body.clone().position(self.center + point(x, y)).radius(radius).mass(mass);
        self.world.add_body(body.velocity(self.random.in_ball::<D>())).unwrap()
    }

    fn pin(&mut self, id: BodyId) {
        self.world.edit_body(id, |body| body.fixed().velocity(Vector::ZERO)).unwrap();
    }

    pub(super) fn spring(&mut self) -> Spring {
        let spring = match self.pick(&[None, None, Some(30.0), Some(1e3), Some(1e5), Some(1e9)]) {
            Some(stiffness) => Spring::new().stiffness(stiffness),
            None => Spring::new().rigid(true),
        };
        let spring = spring.solid(self.has_matter && self.random.unit() < 0.6);
        spring
            .acts(self.pick(&[Acts::Both, Acts::Both, Acts::Pull]))
            .damping(self.pick(&[0.0, 0.0, 0.5]))
    }

    fn tie(&mut self, spring: &Spring, a: BodyId, b: BodyId) {
        self.world.add_spring(spring.clone().a(a).b(b)).unwrap();
    }

    fn pile(&mut self) {
        let body = self.material().collide(true);
        for place in 0..self.pick(&[3, 12, 28]) {
            let radius = self.random.between(0.2, 0.45);
            self.add(&body, (place % 7) as f32 - 3.0, (place / 7) as f32 - 1.5, radius);
        }
    }

    fn boulder(&mut self) {
        let body = self.material().collide(true).mass(self.heaviest);
        self.world.add_body(body.position(self.center + point(0.02, 0.0)).radius(1.4)).unwrap();
    }

    fn pegs(&mut self) {
        let body = self.material().collide(true);
        for place in 0..4 {
            let peg = self.add(&body, 2.0 * place as f32 - 3.0, 0.0, 0.3);
            self.pin(peg);
        }
    }

    fn rope(&mut self) {
        let (body, spring) = (self.material(), self.spring());
        let ids: Vec<_> = (0..self.pick(&[2, 3, 12]))
            .map(|place| self.add(&body, 0.6 * place as f32 - 3.0, 0.0, 0.25))
            .collect();
        ids.windows(2).for_each(|ends| self.tie(&spring, ends[0], ends[1]));
        if let Some(stiffness) = self.pick(&[None, None, Some(20.0), Some(1e8)]) {
            for joint in ids.windows(3) {
                self.world.add_bend(Bend::new(joint[0], joint[1], joint[2], stiffness)).unwrap();
            }
        }
        for end in [ids[0], ids[ids.len() - 1]].into_iter().take(self.pick(&[0, 1, 1, 2])) {
            self.pin(end);
        }
    }

    fn cloth(&mut self) {
        let (body, spring) = (self.material(), self.spring());
        let (columns, rows) = self.pick(&[(4, 3), (4, 3), (4, 3), (8, 4), (8, 4), (8, 4), (18, 7)]);
        let gap = 3.0 / rows as f32;
        let at = |place: usize| {
            (gap * (place % columns) as f32 - 3.6, gap * (place / columns) as f32 - 1.5)
        };
        let ids: Vec<_> = (0..columns * rows)
            .map(|place| self.add(&body, at(place).0, at(place).1, 0.4 * gap))
            .collect();
        let is_braced = self.random.unit() < 0.4;
        for place in 0..ids.len() {
            let has_right = place % columns + 1 < columns;
            let others = [(1, has_right), (columns, true), (columns + 1, has_right && is_braced)];
            for (step, _) in
                others.into_iter().filter(|&(step, is_tied)| is_tied && place + step < ids.len())
            {
                self.tie(&spring, ids[place], ids[place + step]);
            }
        }
        if self.random.unit() < 0.4 {
            self.pin(ids[0]);
            self.pin(ids[columns - 1]);
        }
    }

    fn blob(&mut self) {
        let (body, spring) = (self.material(), self.spring());
        let places = (0..12).map(|place| Vector::new([1.2, 0.0]).rotate(TAU * place as f32 / 12.0));
        let ids: Vec<_> = places.map(|place| self.add(&body, place.x(), place.y(), 0.25)).collect();
        (0..12).for_each(|place| self.tie(&spring, ids[place], ids[(place + 1) % 12]));
        let stiffness = self.pick(&[100.0, 1e4, 1e9]);
        if D == 2 {
            self.world.add_blob(Blob::new(ids, stiffness)).unwrap();
        }
    }

    /// A square with both diagonals, and in 2D a wheel that is tied to it off centre.
    fn frame(&mut self) {
        let (body, rod) = (self.material(), Spring::new().rigid(true));
        let ids = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y)| self.add(&body, x, y, 0.3));
        (0..4).for_each(|a| (0..a).for_each(|b| self.tie(&rod, ids[a], ids[b])));
        let (wheel, spring) = (self.add(&body, 3.0, 0.0, 0.6), self.spring());
        self.tie(&if D == 2 { spring.b_offset([0.0, 0.5]) } else { spring }, ids[2], wheel);
    }
}
