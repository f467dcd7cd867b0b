//! Energy and momentum for each written step, as CSV.

use std::io;

use impel::World;
use impel_export::Output;

use super::Csv;

pub struct Totals(Csv);

impl Totals {
    pub fn new(out: Output, dimensions: usize) -> io::Result<Self> {
        let shared = "step,time,bodies,kinetic,elastic,potential,energy,momentum_x,momentum_y";
        let momenta = match dimensions {
            2 => "angular_momentum",
            _ => "momentum_z,angular_momentum_x,angular_momentum_y,angular_momentum_z",
        };
        Csv::new(out, shared.split(',').chain(momenta.split(','))).map(Self)
    }

    pub fn write<const D: usize>(&mut self, world: &World<D>) -> io::Result<()> {
        let totals = world.totals().map_err(io::Error::other)?;
        let energies = [totals.kinetic, totals.elastic, totals.potential, totals.energy()];
        let angular = &totals.angular_momentum[if D == 2 { 2 } else { 0 }..];
        self.0.integer(world.steps())?;
        self.0.number(world.time() as f32)?;
        self.0.integer(world.body_count() as u64)?;
        for &number in energies.iter().chain(&totals.momentum).chain(angular) {
            self.0.number(number)?;
        }
        self.0.end_row()
    }

    pub fn output(&self) -> &Output {
        self.0.output()
    }

    pub fn finish(self) -> io::Result<Output> {
        self.0.finish()
    }
}
