//! The cloth's springs as fjadra's links, pass for pass.

use fjadra::{Link, Node, PositionY, SimulationBuilder};
use impel_bench::{CLOTH, Result, seconds};

const SUBSTEPS: usize = 4;

pub fn run() -> Result<()> {
    let world = CLOTH.load()?;
    crate::race(CLOTH, &world, "fjadra", 3, || {
        let nodes = world.bodies().map(|body| {
            let [x, y] = body.position().to_array().map(f64::from);
            if body.is_fixed() {
                Node::default().fixed_position(x, y)
            } else {
                Node::default().position(x, y)
            }
        });
        let ends = world
            .springs()
            .map(|spring| (spring.a().id().number() as usize, spring.b().id().number() as usize));
        let mut simulation = SimulationBuilder::new()
            .with_alpha_decay(0.0)
            .build(nodes)
            .add_force("links", Link::new(ends).distance(1.0).iterations(SUBSTEPS))
            // It has no gravity. A weak pull to a far line loads the links in the same way.
            .add_force("weight", PositionY::new().y(-1e6).strength(1e-9));
        Ok(seconds(|| simulation.tick(CLOTH.steps)).0)
    })
}
