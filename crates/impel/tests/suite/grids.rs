//! A grid keeps what is laid, spreads it as the heat equation says, and can be climbed.

use impel::forces::Climb;
use impel::{Body, Bounds, BoundsKind, FieldGrid, Region, Vector, World, World2};

use crate::support::{assert_close, assert_near, position, run};

fn cube<const D: usize>(half: f32, cell: f32) -> FieldGrid<D> {
    FieldGrid::new("scent", cell).min([-half; D]).max([half; D])
}

/// The sum over the cells of their value, times `weight` of their x.
fn moment<const D: usize>(world: &World<D>, weight: impl Fn(f64) -> f64) -> f64 {
    let grid = world.grid("scent").unwrap();
    let (columns, (min, max)) = (grid.counts()[0], grid.corners());
    let side = f64::from(max.x() - min.x()) / columns as f64;
    let x = |cell: usize| f64::from(min.x()) + side * ((cell % columns) as f64 + 0.5);
    let sum: f64 = grid
        .cells()
        .iter()
        .enumerate()
        .map(|(cell, &value)| f64::from(value) * weight(x(cell)))
        .sum();
    (0..D).fold(sum, |sum, _| sum * side)
}

fn spot<const D: usize>(grid: FieldGrid<D>, cell: impl Fn(usize) -> usize) -> World<D> {
    let mut world = World::new();
    world.add_grid(grid).unwrap();
    let mut cells = world.grid("scent").unwrap().cells().to_vec();
    let index = cell(cells.len());
    cells[index] = 1.0;
    world.set_grid_cells("scent", cells).unwrap();
    world
}

#[test]
fn a_spot_widens_by_twice_the_diffusion_and_fades_by_its_decay() {
    fn check<const D: usize>() {
        let mut world = spot(cube::<D>(15.5, 1.0).diffusion(3.0).decay(0.7), |count| count / 2);
        run(&mut world, 60);
        let total = moment(&world, |_| 1.0);
        assert_near(total, libm::exp(-0.7), 1e-4);
        assert_near(moment(&world, |x| x * x) / total, 6.0, 1e-3);
    }
    check::<2>();
    check::<3>();
}

#[test]
fn any_diffusion_is_stable_and_nothing_flows_out() {
    let mut world = spot(cube::<2>(4.0, 1.0).diffusion(1e9), |_| 0);
    run(&mut world, 3);
    world
        .grid("scent")
        .unwrap()
        .cells()
        .iter()
        .for_each(|&cell| assert_near(cell, 1.0 / 64.0, 1e-5));
}

#[test]
fn it_wraps_with_the_bounds() {
    let mut world = spot(cube::<2>(4.0, 1.0).diffusion(1.0), |_| 0);
    world.set_bounds(Bounds::new(BoundsKind::Wrap, Region::boxed([-4.0; 2], [4.0; 2]))).unwrap();
    run(&mut world, 20);
    let grid = world.grid("scent").unwrap();
    assert_near(grid.cells()[7], grid.cells()[1], 1e-6);
    assert_near(grid.at([-4.0, -3.5]), 0.5 * (grid.cells()[0] + grid.cells()[7]), 1e-6);
}

#[test]
fn a_fast_body_lays_an_unbroken_trail_of_the_right_amount() {
    for cell in [0.5, 2.0] {
        let mut world = World2::new();
        world
            .add_body(Body::at([-30.0, 0.0]).velocity([600.0, 0.0]).mass(2.0).name("ant"))
            .unwrap();
        world.add_grid(cube(40.0, cell).laid_by("ant").rate("30 * mass")).unwrap();
        run(&mut world, 6);
        assert_near(moment(&world, |_| 1.0), 6.0, 1e-3);
        let grid = world.grid("scent").unwrap();
        // It lays 0.1 on each unit of its way, which falls between two rows of cells.
        (-25..25).for_each(|x| assert_near(grid.at([x as f32, 0.0]) * 2.0 * cell, 0.1, 0.005));
    }
}

#[test]
fn a_climber_finds_the_source() {
    let mut world = World2::new();
    world.add_body(Body::at([5.5, -3.5]).name("flower")).unwrap();
    let bee = world.add_body(Body::at([-6.0, 6.0]).max_speed(5.0)).unwrap();
    world.add_grid(cube(10.0, 1.0).laid_by("flower").diffusion(9.0).decay(0.5)).unwrap();
    world.add_force(impel::Force::on(Climb::new("scent"), bee)).unwrap();
    run(&mut world, 400);
    assert_close(position(&world, bee), Vector::from([5.5, -3.5]).to_array(), 0.3);
}
