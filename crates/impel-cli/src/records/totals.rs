//! Energy and momentum for each written step, as CSV.

use std::io::{self, Write};

use impel::World;

use super::Line;
use crate::output::Output;

pub struct Totals {
    out: Output,
    line: Line,
}

impl Totals {
    pub fn new(mut out: Output, dimensions: usize) -> io::Result<Self> {
        let momenta = match dimensions {
            2 => "angular_momentum",
            _ => "momentum_z,angular_momentum_x,angular_momentum_y,angular_momentum_z",
        };
        writeln!(
            out,
            "step,time,bodies,kinetic,elastic,potential,energy,momentum_x,momentum_y,{momenta}"
        )?;
        Ok(Self { out, line: Line::default() })
    }

    pub fn write<const D: usize>(&mut self, world: &World<D>) -> io::Result<()> {
        let totals = world.totals().map_err(io::Error::other)?;
        let energies = [totals.kinetic, totals.elastic, totals.potential, totals.energy()];
        let angular = &totals.angular_momentum[if D == 2 { 2 } else { 0 }..];
        let line = self.line.clear().integer(world.steps()).raw(",").number(world.time() as f32);
        line.raw(",").integer(world.body_count() as u64);
        for &number in energies.iter().chain(&totals.momentum).chain(angular) {
            line.raw(",").number(number);
        }
        self.out.write_all(line.raw("\n").bytes())
    }

    pub fn finish(self) -> Output {
        self.out
    }
}
