//! The description of a shape.

use super::figure::Figure;
use super::plan::{Material, Room};
use super::skeleton::Skeleton;
use crate::{Blob, BlobId, Body, BodyId, Error, Params, Result, Spring, SpringId, Vector};

/// A polygon in 2D whose outline is its surface. It may be concave, and have holes. It is one rigid
/// body, unless it is made a [`jelly`](Self::jelly).
///
/// ```
/// use impel::structures::Shape;
/// use impel::{Body, Spring, World2};
///
/// let mut world = World2::new();
/// let wood = Body::new().mass(20.0).friction(0.6);
/// let a_crate = world.add_shape(Shape::rectangle([0.0, 0.0], [1.0, 1.0]).body(wood))?;
/// assert_eq!(world.body(a_crate.body).unwrap().position().to_array(), [0.5, 0.5]);
///
/// let wedge = Shape::polygon([[2.0, 0.0], [5.0, 0.0], [5.0, 2.0]]);
/// world.add_shape(wedge.jelly(Spring::new().stiffness(50.0)))?;
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "polygon", alias = "crate")]
#[must_use]
pub struct Shape {
    points: Vec<Vector<2>>,
    holes: Vec<Vec<Vector<2>>>,
    body: Body<2>,
    collides: bool,
    spring: Option<Spring>,
    spacing: Option<f32>,
    gas: Option<Blob>,
    pin: Vec<i64>,
}

/// What [`World::add_shape`](crate::World::add_shape) made. [`Shape`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShapeIds {
    /// A rigid shape's one body, or a jelly's first.
    pub body: BodyId,
    /// All its bodies. A jelly's run counter-clockwise round its outline, then round each hole, and
    /// then fill it.
    pub bodies: Vec<BodyId>,
    /// A jelly's springs. The solid ones along its surface come first.
    pub springs: Vec<SpringId>,
    /// The gas that keeps a jelly's area.
    pub blob: Option<BlobId>,
}

impl Shape {
    /// The polygon with these corners in the world, in order round it either way.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vector<2>>>) -> Self {
        Self {
            points: points.into_iter().map(Into::into).collect(),
            holes: Vec::new(),
            body: Body::new(),
            collides: true,
            spring: None,
            spacing: None,
            gas: None,
            pin: Vec::new(),
        }
    }

    /// The rectangle between two opposite corners.
    pub fn rectangle(min: impl Into<Vector<2>>, max: impl Into<Vector<2>>) -> Self {
        let ([left, bottom], [right, top]) = (min.into().to_array(), max.into().to_array());
        Self::polygon([[left, bottom], [right, bottom], [right, top], [left, top]])
    }

    /// The corners of each hole in it, in the world.
    pub fn holes(
        self,
        holes: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Vector<2>>>>,
    ) -> Self {
        let holes = holes.into_iter().map(|hole| hole.into_iter().map(Into::into).collect());
        Self { holes: holes.collect(), ..self }
    }

    /// What the whole shape is like, apart from its position. A jelly shares out the `mass`, and
    /// moves as one by the `velocity` and `spin`. The `angle` turns it about its centroid. With a
    /// `name`, the bodies are called `name/0`, `name/1`, …, and their group defaults to that name.
    ///
    /// A `collide` that lists groups is kept. Otherwise the shape collides with every body, unless it
    /// is a [`ghost`](Self::ghost). A `radius` is that of a jelly's bodies, by default 0.15 spacings.
    pub fn body(self, body: Body<2>) -> Self {
        Self { body, ..self }
    }

    /// Lets it pass through other bodies. Walls still stop it.
    pub fn ghost(self) -> Self {
        Self { collides: false, ..self }
    }

    /// Makes it soft: many small bodies, joined by copies of `spring`.
    pub fn jelly(self, spring: Spring) -> Self {
        Self { spring: Some(spring), ..self }
    }

    /// About how far apart a jelly's bodies are. By default a plump shape gets about 60 of them, and
    /// one with thin parts as many as those need.
    pub fn spacing(self, spacing: f32) -> Self {
        Self { spacing: Some(spacing), ..self }
    }

    /// The gas that keeps a jelly's area. By default its stiffness follows from the spring's.
    pub fn gas(self, gas: Blob) -> Self {
        Self { gas: Some(gas), ..self }
    }

    /// Fixes the bodies at these indices: 0 is the first, and -1 the last.
    pub fn pin(self, indices: impl IntoIterator<Item = i64>) -> Self {
        Self { pin: indices.into_iter().collect(), ..self }
    }

    pub(crate) fn plan(self, room: Room) -> Result<ShapePlan> {
        let Self { points, holes, mut body, collides, spring, spacing, gas, pin } = self;
        body.validate().map_err(|error| error.at("body"))?;
        if !collides || body.collide == false.into() {
            body.collide = collides.into();
        }
        let figure = match &spring {
            Some(spring) => {
                Material::<2> { gas: gas.clone(), ..Material::new(spring.clone()) }.validate()?;
                Figure::jelly(&points, &holes, spacing, &body, room.bodies)?
            }
            None => {
                let soft = [("spacing", spacing.is_some()), ("gas", gas.is_some())];
                if let Some((key, _)) = soft.into_iter().find(|&(_, is_given)| is_given) {
                    return Err(Error::invalid("applies only to a jelly").at(key));
                }
                Figure::rigid(&points, &holes)?
            }
        };
        room.admit_bodies(figure.body_count() as u64, "points")?;
        room.admit_links(figure.spring_count() + usize::from(spring.is_some()))?;
        let mut bodies = figure.bodies(&body, 0).map_err(|error| error.at("body"))?;
        let skeleton = Skeleton::of(bodies.iter().map(|body| body.position)).pinned(&pin)?;
        skeleton.pins.iter().for_each(|&index| bodies[index].fixed = true);
        let filling = figure.filling(&body).zip(spring.as_ref());
        let gas = gas.or(filling.map(|(filling, spring)| filling.gas(spring)));
        Ok(ShapePlan { figure, bodies, links: spring.zip(gas) })
    }
}

/// A shape that is laid out, and ready to be added.
pub(crate) struct ShapePlan {
    pub figure: Figure,
    pub bodies: Vec<Body<2>>,
    /// What joins and fills a jelly.
    pub links: Option<(Spring, Blob)>,
}
