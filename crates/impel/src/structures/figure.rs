//! A shape that is laid out: the bodies, springs and gas that stand for its polygon.

use std::f64::consts::TAU;

use super::jelly::Jelly;
use crate::bodies::Outline;
use crate::math::{Precise, lesser};
use crate::params::{Interval, ParamType, Params};
use crate::{Blob, Body, BodyId, Error, Result, Spring, Vector};

/// One polygon, as a rigid body or as a jelly.
pub struct Figure {
    centroid: Vector<2>,
    /// About the centroid.
    outline: Outline,
    jelly: Option<Jelly>,
}

impl Figure {
    /// One rigid body.
    pub fn rigid(points: &[Vector<2>], holes: &[Vec<Vector<2>>]) -> Result<Self> {
        points.to_vec().check(Interval::COORDINATE).map_err(|error| error.at("points"))?;
        holes.to_vec().check(Interval::COORDINATE).map_err(|error| error.at("holes"))?;
        // It is checked where it was given first, so that an error quotes the given numbers.
        let centroid = Outline::new(points, holes, "points")?.centroid.narrow();
        let centred = |ring: &[Vector<2>]| Vec::from_iter(ring.iter().map(|&at| at - centroid));
        let holes = Vec::from_iter(holes.iter().map(|hole| centred(hole)));
        let outline = Outline::new(&centred(points), &holes, "points")?;
        Ok(Self { centroid, outline, jelly: None })
    }

    /// A jelly of no more than `most` bodies, which have the radius of `whole` if it has one.
    pub fn jelly<const D: usize>(
        points: &[Vector<2>],
        holes: &[Vec<Vector<2>>],
        spacing: Option<f32>,
        whole: &Body<D>,
        most: usize,
    ) -> Result<Self> {
        spacing.check(Interval::POSITIVE_LENGTH).map_err(|error| error.at("spacing"))?;
        let Self { centroid, outline, .. } = Self::rigid(points, holes)?;
        let radius = (whole.radius > 0.0).then_some(whole.radius);
        let jelly = Jelly::new(&outline, centroid, spacing, radius, most)?;
        Ok(Self { centroid, outline, jelly: Some(jelly) })
    }

    /// How many bodies it has.
    pub fn body_count(&self) -> usize {
        self.jelly.as_ref().map_or(1, |jelly| jelly.points.len())
    }

    /// How many springs it has.
    pub fn spring_count(&self) -> usize {
        self.jelly.as_ref().map_or(0, |jelly| jelly.links.len())
    }

    /// The bodies that make up `whole`, with names that are numbered from `first`.
    pub fn bodies<const D: usize>(&self, whole: &Body<D>, first: u64) -> Result<Vec<Body<D>>> {
        if whole.outline.is_some() {
            return Err(Error::invalid("a shape has its outline from `points`").at("outline"));
        }
        match &self.jelly {
            Some(jelly) => self.jelly_bodies(jelly, whole, first),
            None => Ok(vec![self.rigid_body(whole).numbered(first)]),
        }
    }

    fn rigid_body<const D: usize>(&self, whole: &Body<D>) -> Body<D> {
        let (outer, holes) = (&self.outline.rings[0], &self.outline.rings[1..]);
        Body {
            position: self.centroid.resize(),
            outline: Some(outer.clone()),
            holes: (!holes.is_empty()).then(|| holes.to_vec()),
            ..whole.clone()
        }
    }

    fn jelly_bodies<const D: usize>(
        &self,
        jelly: &Jelly,
        whole: &Body<D>,
        first: u64,
    ) -> Result<Vec<Body<D>>> {
        let of_one_body = [("inertia", whole.inertia.is_some()), ("rail", whole.rail.is_some())];
        if let Some((key, _)) = of_one_body.into_iter().find(|&(_, is_given)| is_given) {
            return Err(Error::invalid("applies only to a rigid shape").at(key));
        }
        let count = jelly.points.len();
        // It spins about its centre of mass, so that the spin adds no momentum.
        let sum = jelly.points.iter().fold(Precise::ZERO, |sum, &point| sum + point);
        let middle = sum * (1.0 / count as f64);
        let turned = |offset: Precise<2>| offset.narrow().rotate(whole.angle);
        let part = |(index, &point): (usize, &Precise<2>)| {
            let swirl = turned(point - middle).perpendicular() * whole.spin;
            let body = Body {
                position: (self.centroid + turned(point)).resize(),
                velocity: whole.velocity + swirl.resize(),
                mass: whole.mass / count as f32,
                radius: jelly.radius,
                collide: if index < jelly.rim { whole.collide.clone() } else { false.into() },
                angle: 0.0,
                spin: 0.0,
                // If its bodies could turn, it would roll over a rough floor as on ball bearings.
                inertia: Some(0.0),
                ..whole.clone()
            };
            body.numbered(first + index as u64)
        };
        Ok(jelly.points.iter().enumerate().map(part).collect())
    }

    /// Its spring at `index`, made from `spring`. `ids` are those of its bodies.
    pub fn spring(&self, index: usize, spring: Spring, ids: &[BodyId]) -> Result<Spring> {
        if spring.rest.is_some() {
            return Err(
                Error::invalid("a jelly's springs rest at their starting lengths").at("rest")
            );
        }
        let Some(jelly) = &self.jelly else { return Ok(spring) };
        let [a, b] = jelly.links[index].map(|end| ids[end]);
        let is_solid = spring.solid || index < jelly.rim;
        Ok(spring.a(a).b(b).solid(is_solid))
    }

    /// `gas`, inside its surface. `ids` are those of its bodies.
    pub fn blob(&self, gas: Blob, ids: &[BodyId]) -> Blob {
        let skin = self.jelly.iter().flat_map(|jelly| &jelly.skin).map(|&index| ids[index]);
        gas.inside(&Vec::from_iter(skin), None)
    }

    /// What its default gas follows from, if it is a jelly.
    pub fn filling<const D: usize>(&self, whole: &Body<D>) -> Option<Filling> {
        /// The gas is as stiff at each body of the rim as two more springs, each of which counts at
        /// both ends. The rim has about five fewer than the inside, which still sets the substeps.
        const SPRING_ENDS: f64 = 4.0;
        let jelly = self.jelly.as_ref()?;
        let body_mass = f64::from(whole.mass) / jelly.points.len() as f64;
        Some(Filling { for_each_stiffness: SPRING_ENDS * jelly.area_over_slopes(), body_mass })
    }
}

/// How a jelly's default gas follows from its spring. In 2D, pressure and stiffness have one unit.
#[derive(Clone, Copy, Debug, Params)]
pub struct Filling {
    /// The stiffness of the gas for each unit of the spring's.
    for_each_stiffness: f64,
    /// The mass of one of its bodies.
    body_mass: f64,
}

impl Filling {
    /// The stiffness of the gas. Rods keep the area by themselves, and get none.
    pub fn stiffness(self, spring: &Spring) -> f32 {
        let tuned = spring.frequency.map(|hertz| {
            let omega = TAU * f64::from(hertz);
            0.5 * self.body_mass * omega * omega
        });
        let stiffness = spring.stiffness.map(f64::from).or(tuned).unwrap_or(0.0);
        lesser(self.for_each_stiffness * stiffness, f32::MAX.into()) as f32
    }

    /// The gas, with no skin yet.
    pub fn gas(self, spring: &Spring) -> Blob {
        Blob::with_stiffness(self.stiffness(spring))
    }
}
