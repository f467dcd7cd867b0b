//! One scene, written once in a plane, and played at several masses and rates, in 3D, and across
//! the seam of a wrapped world.

use impel::{
    AppliedForce, Body, BodyId, Bounds, BoundsKind, Combine, Event, Region, Settings, Vector, Wall,
    World,
};

pub const SPEED: f32 = 5.0;
pub const ACCELERATION: f32 = 20.0;

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub mass: f32,
    pub rate: f32,
    pub wraps: bool,
    pub combine: Combine,
}

pub const SETTINGS: [Setting; 5] = [
    Setting { mass: 1.0, rate: 60.0, wraps: false, combine: Combine::Sum },
    Setting { mass: 1.0, rate: 60.0, wraps: false, combine: Combine::Priority },
    Setting { mass: 80.0, rate: 30.0, wraps: true, combine: Combine::Sum },
    Setting { mass: 0.02, rate: 240.0, wraps: false, combine: Combine::Sum },
    Setting { mass: 7.0, rate: 144.0, wraps: true, combine: Combine::Priority },
];

/// The wrapped box starts here, so that its seams run through the middle of each scene.
const SEAM: [f32; 3] = [7.3, 1.7, 0.9];
const PERIOD: f32 = 200.0;
/// In 3D the scene's plane is tilted about x, so that its y is 0.8 of y and 0.6 of z.
const TILT: [f32; 2] = [0.8, 0.6];

#[derive(Clone)]
pub struct Trial<const D: usize> {
    pub world: World<D>,
    pub setting: Setting,
    pub hits: usize,
}

impl<const D: usize> Trial<D> {
    pub fn new(setting: Setting) -> Self {
        let settings = Settings::new().rate(setting.rate.into()).combine(setting.combine);
        let mut world = World::with_settings(settings).unwrap();
        if setting.wraps {
            let low = Vector::new(SEAM).resize::<D>();
            let region = Region::boxed(low, low + Vector::new([PERIOD; D]));
            world.set_bounds(Bounds::new(BoundsKind::Wrap, region)).unwrap();
        }
        Self { world, setting, hits: 0 }
    }

    /// A vector of the scene's plane, in the world.
    pub fn along(&self, [x, y]: [f32; 2]) -> Vector<D> {
        Vector::new(if D == 2 { [x, y, 0.0] } else { [x, y * TILT[0], y * TILT[1]] }).resize()
    }

    /// A point of the scene's plane, in the world.
    pub fn at(&self, point: [f32; 2]) -> Vector<D> {
        let point = self.along(point);
        let lap = |axis: usize| self.setting.wraps && point[axis] < SEAM[axis];
        Vector::from_fn(|axis| point[axis] + if lap(axis) { PERIOD } else { 0.0 })
    }

    /// A formula in the scene's `X` and `Y`, and `Z` out of its plane, in the world's `x y z`.
    pub fn formula(&self, text: &str) -> String {
        let [x, y, z] = ["x", "y", "z"].map(|axis| format!("(mod({axis} + 100, 200) - 100)"));
        let [cos, sin] = if D == 2 { [1.0, 0.0] } else { TILT };
        let text = text.replace('X', &x).replace('Y', &format!("({cos} * {y} + {sin} * {z})"));
        text.replace('Z', &format!("({cos} * {z} - {sin} * {y})"))
    }

    pub fn agent_at(&self, point: [f32; 2]) -> Body<D> {
        let mass = self.setting.mass;
        Body::at(self.at(point)).mass(mass).max_speed(SPEED).max_force(ACCELERATION * mass)
    }

    pub fn add(&mut self, body: Body<D>) -> BodyId {
        self.world.add_body(body).unwrap()
    }

    pub fn agent(&mut self, point: [f32; 2]) -> BodyId {
        self.add(self.agent_at(point))
    }

    /// A body that keeps its velocity.
    pub fn mover(&mut self, point: [f32; 2], velocity: [f32; 2]) -> BodyId {
        self.add(Body::at(self.at(point)).velocity(self.along(velocity)).fixed())
    }

    pub fn force(&mut self, force: impl Into<AppliedForce<D>>) {
        self.world.add_force(force).unwrap();
    }

    /// Adds a wall, with a copy across each seam. `wall` is told how far its copy is moved.
    pub fn wall(&mut self, wall: impl Fn(Vector<D>) -> Wall<D>) {
        for copy in 0..if self.setting.wraps { 1 << D } else { 1 } {
            let shift = Vector::from_fn(|axis| PERIOD * f32::from(copy >> axis & 1_u8));
            self.world.add_wall(wall(shift)).unwrap();
        }
    }

    pub fn disc(&mut self, center: [f32; 2], radius: f32) {
        let center = self.along(center);
        self.wall(|shift| Wall::round(center + shift, radius));
    }

    /// Runs, and calls `watch` after each step.
    pub fn watch(&mut self, seconds: f32, mut watch: impl FnMut(&Self)) {
        for _ in 0..(seconds * self.setting.rate).round() as usize {
            self.world.step().unwrap();
            self.hits += self
                .world
                .events()
                .iter()
                .filter(|event| matches!(event, Event::Hit { .. }))
                .count();
            watch(self);
        }
    }

    pub fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| {});
    }

    /// The least of a measure over a run.
    pub fn least(&mut self, seconds: f32, measure: impl Fn(&Self) -> f32) -> f32 {
        let mut least = f32::INFINITY;
        self.watch(seconds, |trial| least = least.min(measure(trial)));
        least
    }

    pub fn most(&mut self, seconds: f32, measure: impl Fn(&Self) -> f32) -> f32 {
        -self.least(seconds, |trial| -measure(trial))
    }

    /// When something first holds, if it does within `seconds`.
    pub fn time_until(&mut self, seconds: f32, holds: impl Fn(&Self) -> bool) -> f32 {
        self.least(
            seconds,
            |trial| if holds(trial) { trial.world.time() as f32 } else { f32::INFINITY },
        )
    }

    /// A body's place in the scene; z is how far it is out of the plane.
    pub fn place(&self, body: BodyId) -> Vector<3> {
        let position = self.world.body(body).unwrap().position();
        let lap = |axis: usize| self.setting.wraps && position[axis] > PERIOD / 2.0;
        flatten(Vector::<D>::from_fn(|axis| position[axis] - if lap(axis) { PERIOD } else { 0.0 }))
    }

    pub fn velocity(&self, body: BodyId) -> Vector<3> {
        flatten(self.world.body(body).unwrap().velocity())
    }

    pub fn speed(&self, body: BodyId) -> f32 {
        self.velocity(body).length()
    }

    pub fn distance(&self, body: BodyId, [x, y]: [f32; 2]) -> f32 {
        (self.place(body) - Vector::new([x, y, 0.0])).length()
    }

    pub fn apart(&self, a: BodyId, b: BodyId) -> f32 {
        (self.place(a) - self.place(b)).length()
    }

    #[track_caller]
    pub fn assert_parked(&self, body: BodyId, point: [f32; 2]) {
        let (place, speed) = (self.place(body), self.speed(body));
        assert!(self.distance(body, point) < 0.02 && speed < 0.02, "at {place:?}, speed {speed}");
    }
}

fn flatten<const D: usize>(vector: Vector<D>) -> Vector<3> {
    let ([x, y, z], [cos, sin]) =
        (vector.resize().to_array(), if D == 2 { [1.0, 0.0] } else { TILT });
    Vector::new([x, cos * y + sin * z, cos * z - sin * y])
}

#[track_caller]
pub fn assert_within(found: f32, range: impl std::ops::RangeBounds<f32> + std::fmt::Debug) {
    assert!(range.contains(&found), "{found} is not in {range:?}");
}
