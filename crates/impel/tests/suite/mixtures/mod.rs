//! Random mixtures of every feature keep the promises that each keeps alone.

mod matter;
mod parts;

use impel::{Body, BodyId, Integrator, Random, Simd, Spring, Vector, World, internal};
use proptest::prelude::*;

use crate::support::{INTEGRATORS, on_threads, rebuilt, run, seeded, world_with};
use parts::Mixer;

/// The energy of a passive mixture never passes what it began with, but for the swing in a free body's,
/// whose velocity is half a step behind its position. And nothing passes through its floor.
fn check_energy<const D: usize>(seed: u64, has_matter: bool) -> Result<(), TestCaseError> {
    let mut mixer = Mixer::<D>::new(seed, Integrator::Auto).with_matter(has_matter);
    mixer.add_pit();
    mixer.add_parts(Vector::ZERO);
    let world = &mut mixer.world;
    let start = world.totals().unwrap().energy();
    for _ in 0..360 {
        run(world, 1);
        let totals = world.totals().unwrap();
        let lag = 0.5 * parts::GRAVITY * world.dt() * totals.momentum[1].abs();
        prop_assert!(
            totals.energy() - lag <= 1.01 * start,
            "{totals:?} from {start} at step {}",
            world.steps()
        );
        let leaked = world.bodies().find(|body| !body.is_shape() && body.position().y() < 0.0);
        prop_assert!(leaked.is_none(), "{leaked:?} at step {}", world.steps());
    }
    Ok(())
}

fn motion<const D: usize>(world: &World<D>, before: BodyId) -> Vec<(Vector<D>, Vector<D>, f32)> {
    let near = world.bodies().take_while(|body| body.id() < before);
    near.map(|body| (body.position(), body.velocity(), body.spin())).collect()
}

fn check_distant_part<const D: usize>(seed: u64, has_matter: bool) -> Result<(), TestCaseError> {
    let integrator = [Integrator::Auto, Integrator::Auto, Integrator::Stiff][seed as usize % 3];
    let mut mixer = Mixer::<D>::new(seed, integrator).with_matter(has_matter);
    mixer.add_pit();
    mixer.add_parts(Vector::ZERO);
    let (mut alone, first_far) = (mixer.world.clone(), mixer.world.next_body_id());
    mixer.add_parts(Vector::new([1e3]).resize());
    for _ in 0..12 {
        run(&mut alone, 10);
        run(&mut mixer.world, 10);
        prop_assert!(
            motion(&alone, first_far) == motion(&mixer.world, first_far),
            "at step {}",
            alone.steps()
        );
    }
    Ok(())
}

/// A birth, a death, a new spring, or an edit.
fn meddle<const D: usize>(world: &mut World<D>, random: &mut Random) {
    let bodies: Vec<_> = world.bodies().map(|body| (body.id(), body.position())).collect();
    let springs: Vec<_> = world.springs().map(|spring| spring.id()).collect();
    let mut pick = |count: usize| random.bits() as usize % count.max(1);
    let (Some(&(a, place)), Some(&(b, _))) =
        (bodies.get(pick(bodies.len())), bodies.get(pick(bodies.len())))
    else {
        return;
    };
    let spring = springs.get(pick(springs.len())).copied();
    // Some are refused, such as a spring from a body to itself, and then change nothing.
    drop(match (pick(9), spring) {
        (0, _) => world.remove_body(a),
        (1, _) => {
            world.add_body(Body::at(place * 0.9).radius(0.2).collide(true).lifetime(0.3)).map(drop)
        }
        (2, _) => world.add_spring(Spring::between(a, b).stiffness(30.0)).map(drop),
        (3, _) => world.edit_body(a, |body| body.mass(3.0).collide(true)),
        (4, _) => world.edit_body(a, |body| body.fixed().velocity(Vector::ZERO)),
        (5, _) => world.edit_body(a, Body::free),
        (6, Some(spring)) => world.remove_spring(spring),
        (7, Some(spring)) => world.edit_spring(spring, |_| Spring::between(a, b).rigid(true)),
        (_, Some(spring)) => world.edit_spring(spring, |spring| spring.break_force(1.0)),
        (_, None) => Ok(()),
    });
}

/// A copy has none of the caches that the edits have patched.
fn check_bits<const D: usize>(seed: u64, has_matter: bool) -> Result<(), TestCaseError> {
    let integrator = INTEGRATORS[[0, 0, 0, 0, 1, 2, 3][seed as usize % 7]];
    let mut mixer = Mixer::<D>::new(seed, integrator).with_matter(has_matter);
    mixer.add_pit();
    mixer.add_parts(Vector::ZERO);
    mixer.add_drivers();
    let (mut world, mut random) = (mixer.world, Random::new(seed));
    for _ in 0..12 {
        let restored = World::from_snapshot(&world.snapshot().unwrap()).unwrap();
        prop_assert_eq!(internal::hidden_state(&restored), internal::hidden_state(&world));
        let mut copies = [world.clone(), rebuilt(&world, world_with(integrator)), restored];
        copies[0].set_simd(Simd::Baseline);
        let start = random.clone();
        let mut outcome = |world: &mut World<D>| {
            random = start.clone();
            let step = |_| {
                meddle(world, &mut random);
                // An explicit integrator may blow up, and must then say the same of each copy.
                (world.step().ok().map(|()| world.events().to_vec()), world.hash())
            };
            (0..8).map(step).collect::<Vec<_>>()
        };
        let expected = outcome(&mut world);
        prop_assert!(
            on_threads(3, || outcome(&mut copies[0])) == expected,
            "a clone, by step {}",
            world.steps()
        );
        prop_assert!(
            outcome(&mut copies[1]) == expected,
            "a saved world, by step {}",
            world.steps()
        );
        prop_assert!(outcome(&mut copies[2]) == expected, "a snapshot, by step {}", world.steps());
        prop_assert!(copies[2].snapshot() == world.snapshot(), "at step {}", world.steps());
        prop_assert_eq!(internal::hidden_state(&copies[0]), internal::hidden_state(&world));
    }
    Ok(())
}

#[test]
fn nothing_that_is_wedged_gains_energy() {
    // A light cup under a crate of 10,000 times its mass, liquid under such a ball, wet crates under
    // one, and a wheel that bounces in a cup that it just fits.
    for seed in [27, 80, 662, 47] {
        check_energy::<2>(seed, true).unwrap();
    }
}

#[test]
fn a_cloth_of_balls_that_spin_gains_no_energy_as_it_snaps_taut() {
    check_energy::<3>(737, true).unwrap();
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn energy_never_rises_and_nothing_leaks_in_a_passive_scene(seed: u64) {
        check_energy::<2>(seed, false)?;
        check_energy::<3>(seed, false)?;
    }

    #[test]
    fn a_distant_part_changes_nothing(seed: u64) {
        check_distant_part::<2>(seed, false)?;
        check_distant_part::<3>(seed, false)?;
    }

    #[test]
    fn threads_vector_width_a_clone_a_save_and_a_snapshot_give_the_same_bits(seed: u64) {
        check_bits::<2>(seed, false)?;
        check_bits::<3>(seed, false)?;
    }
}

type Check = fn(u64, bool) -> Result<(), TestCaseError>;

/// A mixture with matter takes longer, so only half of the seeds are tried with it.
fn check_with_matter(seed: u64, checks: [Check; 2]) -> Result<(), TestCaseError> {
    checks.iter().filter(|_| seed.is_multiple_of(2)).try_for_each(|check| check(seed, true))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn energy_never_rises_and_nothing_leaks_with_matter(seed: u64) {
        check_with_matter(seed, [check_energy::<2>, check_energy::<3>])?;
    }

    #[test]
    fn a_distant_part_changes_nothing_with_matter(seed: u64) {
        check_with_matter(seed, [check_distant_part::<2>, check_distant_part::<3>])?;
    }
}

proptest! {
    // Matter that the edits have tangled takes up to 1,000 substeps, in each of four copies.
    #![proptest_config(seeded(12))]

    #[test]
    fn every_copy_gives_the_same_bits_with_matter(seed: u64) {
        check_with_matter(seed, [check_bits::<2>, check_bits::<3>])?;
    }
}
