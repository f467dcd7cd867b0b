//! The parts of a mixture that are matter: crates, a jelly, a car and a liquid.

use std::any::Any;

use impel::forces::Fluid;
use impel::structures::Shape;
use impel::{Body, Force, Motor, Spring, Vector, World2};

use super::parts::{Mixer, point};

/// A square, a wedge, a plank and a cup, each within 0.9 of the origin.
const OUTLINES: [&[[f32; 2]]; 4] = [
    &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
    &[[-0.5, -0.3], [0.8, -0.3], [-0.3, 0.6]],
    &[[-0.85, -0.06], [0.85, -0.06], [0.85, 0.06], [-0.85, 0.06]],
    &[
        [-0.6, -0.5],
        [0.6, -0.5],
        [0.6, 0.6],
        [0.4, 0.6],
        [0.4, -0.3],
        [-0.4, -0.3],
        [-0.4, 0.6],
        [-0.6, 0.6],
    ],
];

impl<const D: usize> Mixer<D> {
    /// All the bodies of one fluid share their substeps, so only the part at the origin has any.
    pub(super) fn add_matter(&mut self, base: Vector<D>) {
        match self.pick(&[0, 0, 1, 2, 3]) {
            0 if D == 2 => self.crates(),
            1 if D == 2 => self.jelly(),
            2 if D == 2 => self.car(),
            _ if base == Vector::ZERO => self.liquid(),
            _ => {}
        }
    }

    fn crates(&mut self) {
        for place in 0..self.pick(&[1, 4, 8]) {
            let outline = self.pick(&OUTLINES).iter().copied();
            let body = self.material().outline(outline).angle(self.random.between(0.0, 6.0));
            self.add(&body, 1.9 * (place % 4) as f32 - 3.0, 1.9 * (place / 4) as f32 - 1.0, 0.0);
        }
    }

    fn jelly(&mut self) {
        let center = self.center.resize::<2>();
        let outline =
            self.pick(&OUTLINES[..2]).iter().map(|&corner| center + Vector::from(corner) * 2.0);
        let spring =
            Spring::new().stiffness(self.pick(&[300.0, 1e4])).damping(self.pick(&[0.0, 0.5]));
        let body = Body::new().mass(5.0).friction(0.5).restitution(self.pick(&[0.0, 1.0]));
        let world: &mut World2 = (&mut self.world as &mut dyn Any).downcast_mut().unwrap();
        world.add_shape(Shape::polygon(outline).body(body).jelly(spring).spacing(0.5)).unwrap();
    }

    /// Its motors are brakes, which only take energy.
    fn car(&mut self) {
        let body = self.material();
        let chassis = self.add(&body.clone().outline(OUTLINES[2].iter().copied()), 0.0, 0.0, 0.0);
        for x in [-0.7, 0.7] {
            let wheel = self.add(&body, x, -0.1, 0.4);
            let axle = Spring::between(chassis, wheel).a_offset([x, -0.1]).rest(0.0).rigid(true);
            let motor = Motor::new(0.0, self.pick(&[0.0, 0.5, 100.0]));
            self.world.add_spring(axle.motor(motor)).unwrap();
        }
    }

    fn liquid(&mut self) {
        const SPACING: f32 = 0.4;

        let drop = Body::new().group("liquid").radius(self.pick(&[0.0, 0.2])).mass(0.2);
        for place in 0..60 {
            let at = point((place % 12) as f32 - 5.5, (place / 12) as f32 - 2.0) * SPACING;
            self.world.add_body(drop.clone().position(self.center + at)).unwrap();
        }
        let fluid = Fluid::new(SPACING).viscosity(self.pick(&[0.0, 0.5]));
        self.world.add_force(fluid.on("liquid")).unwrap();
    }
}
