//! `pedestrian` with its defaults, against what has been measured of people. Nothing here is timed.

mod building;
mod corridor;
mod rimea;

use impel::{Body, Vector};

use crate::Result;
use building::Building;

/// Weidmann's speed for a person who walks alone, in metres a second.
const FREE_SPEED: f32 = 1.34;

pub(crate) fn run() -> Result<()> {
    corridor::run()?;
    doors()?;
    rimea::run()
}

fn person(at: impl Into<Vector<2>>) -> Body<2> {
    Body::at(at).radius(0.2).mass(80.0).max_speed(FREE_SPEED).max_force(400.0).group("people")
}

/// 100 leave a room. The first and last ten are not counted, as no crowd presses them.
fn doors() -> Result<()> {
    for width in [0.8, 1.0, 1.2, 1.6, 2.0] {
        let [left, right] = [5.0 - 0.5 * width, 5.0 + 0.5 * width].map(|x| [x, 0.0]);
        let mut building = Building::new();
        building.wall(&[left, [0.0, 0.0], [0.0, 10.0], [10.0, 10.0], [10.0, 0.0], right])?;
        building.exit([left, right], [5.0, -5.0])?;
        building.fill([1.5, 2.0], [8.5, 9.0], [10, 10], |body| body)?;
        let times = &building.evacuate()?[0];
        let flow = 80.0 / (times[90] - times[10]) / f64::from(width);
        println!("  a door of {width:.1} m passes {flow:.2} people a metre a second");
    }
    Ok(())
}
