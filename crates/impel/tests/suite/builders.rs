//! The order of builder calls never matters.

use std::fmt::Debug;

use impel::forces::{Flock, Pursue, from_fn};
use impel::{Acts, AppliedForce, Body, Bounds, BoundsKind, Emitter, Force, ForceBuilder};
use impel::{Integrator, Ray, Region, Role, Settings, Side, Spring, Wall, World2};

/// Only the struct is imported from here, as it would be from another crate.
mod mine {
    use impel::{Batch, Force, Params, Vector};

    /// Pushes along a line.
    #[derive(Clone, Debug, Params)]
    pub struct Fan<const D: usize> {
        /// The way that it blows.
        #[param(default)]
        way: Vector<D>,
        /// Its force.
        #[param(default = 1.0)]
        builder: f32,
    }

    impl<const D: usize> Fan<D> {
        pub fn doubled(self) -> Self {
            Self { builder: 2.0 * self.builder, ..self }
        }
    }

    impl<const D: usize> Force<D> for Fan<D> {
        fn apply(&self, batch: &mut Batch<'_, D>) {
            batch.push(|_| self.way * self.builder);
        }
    }
}

use mine::Fan;

/// Makes the calls in each order that there is, and expects one result.
#[track_caller]
fn assert_commute<T: Clone + Debug>(start: T, calls: &[fn(T) -> T]) {
    fn results<T: Clone + Debug>(so_far: &T, calls: &[fn(T) -> T]) -> Vec<String> {
        if calls.is_empty() {
            return vec![format!("{so_far:?}")];
        }
        let rest = |first: usize| [&calls[..first], &calls[first + 1..]].concat();
        (0..calls.len()).flat_map(|n| results(&calls[n](so_far.clone()), &rest(n))).collect()
    }
    let results = results(&start, calls);
    results.iter().for_each(|result| assert_eq!(result, &results[0]));
    for call in calls {
        assert_ne!(format!("{:?}", call(start.clone())), format!("{start:?}"));
    }
}

#[track_caller]
fn assert_same(one: impl Into<AppliedForce<2>>, other: impl Into<AppliedForce<2>>) {
    assert_eq!(one.into().to_value(), other.into().to_value());
}

#[test]
fn a_forces_own_setters_may_follow_each_common_one() {
    let (flock, disc) = (|| Flock::new(8.0), Region::round([0.0, 0.0], 5.0));
    assert_same(flock().on("doves").of("hawks"), flock().of("hawks").on("doves"));
    assert_same(flock().named("fear").of("hawks"), flock().of("hawks").named("fear"));
    assert_same(flock().weight(2.0).of("hawks"), flock().of("hawks").weight(2.0));
    assert_same(flock().region(disc).of("hawks"), flock().of("hawks").region(disc));
    assert_same(flock().enabled(false).of("hawks"), flock().of("hawks").enabled(false));
    assert_commute::<ForceBuilder<_, 3>>(
        Pursue::new("hero").named("hunt"),
        &[
            |force| force.on("wolves"),
            |force| force.horizon(3.0),
            |force| force.weight(2.0),
            |force| force.response(0.5),
            |force| force.enabled(false),
        ],
    );
}

#[test]
fn so_may_those_of_a_users_force_or_a_closure() {
    let mut world = World2::new();
    let leaf = world.add_body(Body::new()).unwrap();
    let stone = world.add_body(Body::new()).unwrap();
    let fan = Fan::new().on(leaf).way([0.0, 1.0]).weight(5.0).builder(3.0).edit(Fan::doubled);
    world.add_force(fan).unwrap();
    let explanation = world.explain().unwrap();
    assert_eq!(explanation.total(leaf), Some([0.0, 30.0].into()));
    assert_eq!(explanation.total(stone), Some([0.0, 0.0].into()));

    let brake = from_fn(|body, _| -body.velocity()).named("brake").with_role(Role::Resistive);
    let brake = world.add_force(brake).unwrap();
    let brake = world.force(brake).unwrap();
    assert_eq!((brake.name(), brake.role()), ("brake", Role::Resistive));
}

#[test]
fn the_setters_of_bodies_and_springs_leave_each_other_alone() {
    assert_commute(
        Body::<2>::new(),
        &[
            |body| body.fixed(),
            |body| body.mass(3.0),
            |body| body.radius(2.0),
            |body| body.inertia(7.0),
            |body| body.group("stones"),
            |body| body.name("flint"),
        ],
    );
    assert_commute(
        Spring::new(),
        &[
            |spring| spring.a("hook"),
            |spring| spring.rigid(true),
            |spring| spring.stiffness(9.0),
            |spring| spring.damping_ratio(1.0),
            |spring| spring.acts(Acts::Pull),
        ],
    );
}

#[test]
fn so_do_those_of_scenery_emitters_and_settings() {
    assert_commute(
        Wall::boxed([0.0, 0.0], [1.0, 1.0]),
        &[
            |wall| wall.angle(1.0),
            |wall| wall.pivot([1.0, 1.0]),
            |wall| wall.position([5.0, 0.0]),
            |wall| wall.max([2.0, 2.0]),
        ],
    );
    assert_commute(
        Bounds::new(BoundsKind::Bounce, Region::boxed([0.0, 0.0], [9.0, 9.0])),
        &[|bounds| bounds.open([Side::Top]), |bounds| bounds.friction(0.5)],
    );
    assert_commute(
        Emitter::new(1.0, Body::<2>::new()),
        &[
            |emitter| emitter.every(0.3),
            |emitter| emitter.speed(0.1),
            |emitter| emitter.count(5),
            |emitter| emitter.between("mass", 1.1, 4.0).unwrap(),
            |emitter| emitter.between("radius", 0.1, 0.7).unwrap(),
        ],
    );
    assert_commute(
        Settings::new(),
        &[
            |settings| settings.substeps(3),
            |settings| settings.integrator(Integrator::Stiff),
            |settings| settings.rate(90.0),
        ],
    );
    assert_commute(
        Ray::new([0.0, 0.0], [1.0, 0.0]),
        &[|ray| ray.reach(4.0), |ray| ray.radius(1.0), |ray| ray.past_bodies()],
    );
}
