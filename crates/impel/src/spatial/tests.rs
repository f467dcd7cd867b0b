//! The grid finds exactly what a look at every body finds, in bounded memory, wherever bodies are.

use super::layout::Layout;
use super::{Block, Candidates, Grid, Points, SHORTLIST};
use crate::bodies::{Kinematics, Rows};
use crate::exec::dispatch;
use crate::math::{LANES, Laps, Space};
use crate::{Random, Simd, Vector};

fn grid_of<const D: usize>(points: &[Vector<D>], space: Space<D>, reach: f32) -> Grid<D> {
    let mut state = Kinematics::default();
    state.columns_mut().for_each(|column| column.resize(points.len(), 0.0));
    points.iter().enumerate().for_each(|(row, &point)| state.position.set(row, point));
    let mut rows = Rows::default();
    rows.set(0..points.len());
    let mut grid = Grid::default();
    grid.build(&Points { state: &state, space, level: Simd::Auto.level() }, &rows, reach);
    grid
}

/// The rows that sifting keeps for the block that starts at an entry, in order.
fn sifted<const D: usize>(grid: &Grid<D>, start: usize) -> Vec<usize> {
    let (point, width) = (grid.entries[start].position, grid.layout.axes[0].cells);
    let end = grid.span(grid.layout.cell(point) / width * width, &(0..width)).end;
    let bodies = &grid.entries[start..end.min(start + LANES)];
    let (mut candidates, mut shortlist, mut rows) = (Candidates::new(), [0; SHORTLIST], Vec::new());
    candidates.find(grid, &grid.layout.strips_around(point), bodies);
    candidates.rewind(0, 1);
    while !candidates.is_spent() {
        let kept = dispatch!(Simd::Auto.level(), simd => {
            let block = Block::new(simd, bodies, grid, Laps::of(&grid.space));
            candidates.sift(&block, grid, &mut shortlist)
        });
        rows.extend(shortlist[..kept].iter().map(|&at| grid.entries[at as usize].row as usize));
    }
    rows.sort_unstable();
    rows
}

/// Checks every tenth body's neighbours, and gives the mean number of candidates.
fn check<const D: usize>(points: &[Vector<D>], space: Space<D>, reach: f32) -> usize {
    let grid = grid_of(points, space, reach);
    assert!(grid.layout.cells() <= Layout::<D>::most_cells(points.len()));
    let mut candidates = 0;
    for (row, &point) in points.iter().enumerate().step_by(10) {
        let mut found = Vec::new();
        grid.candidates(point, |entries| found.extend(entries.iter().map(|one| one.row as usize)));
        candidates += found.len();
        found.sort_unstable();
        let is_near =
            |row: &usize| space.offset(point, points[*row]).length_squared() < reach * reach;
        let near: Vec<_> = (0..points.len()).filter(is_near).collect();
        for mut found in [found, sifted(&grid, grid.places[row] as usize)] {
            found.retain(is_near);
            assert_eq!(found, near, "{point:?} in {space:?}");
        }
    }
    candidates / points.len().div_ceil(10).max(1)
}

fn clumps<const D: usize>(seed: u64) {
    let mut random = Random::new(seed);
    let size = |random: &mut Random| libm::powf(10.0, random.between(-1.0, 4.0));
    let (origin, period) = (random.in_ball::<D>() * 100.0, Vector::from_fn(|_| size(&mut random)));
    let mut points = Vec::new();
    for _ in 0..seed % 4 {
        let (centre, spread) = (random.in_ball() * size(&mut random), size(&mut random) / 30.0);
        points
            .extend((0..random.bits() % 300).map(|_| origin + centre + random.in_ball() * spread));
    }
    check(&points, Space::OPEN, 1.0);
    check(&points, Space { origin, period }, 1.0);
    // With no body outside it, a world that wraps is sifted the quick way.
    let fold = |point: &Vector<D>| {
        Vector::from_fn(|axis| origin[axis] + 0.999 * point[axis].rem_euclid(period[axis]))
    };
    check(&points.iter().map(fold).collect::<Vec<_>>(), Space { origin, period }, 1.0);
}

#[test]
fn any_clumps_in_open_and_wrapped_space() {
    (0..300).for_each(clumps::<2>);
    (0..300).for_each(clumps::<3>);
}

#[test]
fn far_flung_bodies_add_few_candidates() {
    let mut random = Random::new(1);
    let mut points: Vec<_> = (0..4000).map(|_| random.in_ball::<2>() * 20.0).collect();
    let alone = check(&points, Space::OPEN, 1.0);
    points[17] = [1e15, -1e15].into();
    assert!(check(&points, Space::OPEN, 1.0) <= alone + 1);
    points[..2000].iter_mut().for_each(|point| *point = [1e6, 3e5].into());
    points[..2000].iter_mut().for_each(|point| *point += random.in_ball() * 20.0);
    assert!(check(&points, Space::OPEN, 1.0) <= alone + 1);
}

#[test]
fn lines_and_lattices_do_not_pile_up() {
    let shapes: [fn(f32) -> [f32; 2]; 4] = [
        |at| [at, at],
        |at| [at, 0.0],
        |at| [0.0, at],
        |at| [at % 64.0 * 16.0, (at / 64.0).floor() * 16.0],
    ];
    for shape in shapes {
        let points: Vec<_> = (0..4096).map(|at| shape(at as f32).into()).collect();
        assert!(check(&points, Space::OPEN, 1.0) < 30);
    }
}

#[test]
fn extreme_reaches() {
    let points = [[0.0, 0.0], [1e15, 1e15], [-1e15, 3.0], [1e-20, 0.0]].map(Vector::new);
    for reach in [f32::MIN_POSITIVE, 1e-15, 1e15] {
        check(&points, Space::OPEN, reach);
        check(&points, Space { origin: [-1e15; 2].into(), period: [2e15; 2].into() }, reach);
    }
}

#[test]
fn any_number_of_threads_sorts_as_one_does() {
    let mut random = Random::new(1);
    let mut points: Vec<_> = (0..40_003).map(|_| random.in_ball::<2>() * 60.0).collect();
    // So many on one spot leave some bands with no cell.
    points[10_000..30_000].fill(Vector::ZERO);
    let sorted = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let grid = pool.install(|| grid_of(&points, Space::OPEN, 1.0));
        (grid.entries.iter().map(|entry| entry.row).collect::<Vec<_>>(), grid.starts, grid.places)
    };
    let alone = sorted(1);
    assert!([2, 3, 8, 40].into_iter().all(|threads| sorted(threads) == alone));
}
