//! A sheet large enough for blocks, threads and renumbering moves as a plain loop says it should.

use impel::forces::Gravity;
use impel::{Body, Integrator, Random, Simd, Spring, Vector, World2};

use crate::support::{assert_close, on_threads, position, run, world_with};

const SIDE: usize = 184;
const STEPS: usize = 3;

#[test]
fn in_any_order_of_bodies() {
    let mut random = Random::new(1);
    let place = |at: usize| Vector::new([(at % SIDE) as f32, (at / SIDE) as f32]);
    let starts: Vec<_> = (0..SIDE * SIDE).map(|at| place(at) + random.in_ball() * 0.2).collect();
    let across = (0..starts.len()).filter(|at| at % SIDE > 0).map(|at| [at - 1, at]);
    let links: Vec<_> = across.chain((SIDE..starts.len()).map(|at| [at - SIDE, at])).collect();

    let (mut ends, mut velocities) = (starts.clone(), vec![Vector::ZERO; starts.len()]);
    for _ in 0..STEPS {
        velocities.iter_mut().for_each(|velocity| velocity[1] -= 6.0 / 60.0);
        for &[a, b] in &links {
            let (toward, length) = (ends[b] - ends[a]).direction_and_length();
            let kick = toward * (500.0 * (length - 1.0) / 60.0);
            velocities[a] += kick;
            velocities[b] -= kick;
        }
        ends.iter_mut().zip(&velocities).for_each(|(end, &velocity)| *end += velocity / 60.0);
    }

    // 7919 is a prime, so the second stride also visits every body once.
    for stride in [1, 7919] {
        let mut world: World2 = world_with(Integrator::Euler);
        let mut ids = vec![world.next_body_id(); starts.len()];
        for at in (0..starts.len()).map(|turn| turn * stride % starts.len()) {
            ids[at] = world.add_body(Body::at(starts[at])).unwrap();
        }
        for &[a, b] in &links {
            world.add_spring(Spring::between(ids[a], ids[b]).rest(1.0).stiffness(500.0)).unwrap();
        }
        world.add_force(Gravity::new([0.0, -6.0])).unwrap();
        let mut other = world.clone();
        other.set_simd(Simd::Baseline);
        on_threads(1, || run(&mut other, STEPS));
        on_threads(3, || run(&mut world, STEPS));
        assert_eq!(world.hash(), other.hash());
        for (&id, end) in ids.iter().zip(&ends) {
            assert_close(position(&world, id), end.to_array(), 1e-4);
        }
    }
}
