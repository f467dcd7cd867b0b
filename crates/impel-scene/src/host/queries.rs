//! Questions about where things are.

use impel::params::{Interval, ParamType, Params, Value};
use impel::{BodyKey, BodyView, Filter, Found, Ray, Result, Route, SpringId, Vector, World};

use super::entries::absent;
use crate::{AnyWorld, in_world};

/// How a ray is cast.
#[derive(Params)]
struct Cast {
    /// The radius of a ball that is swept along it.
    #[param(default = 0.0, range = LENGTH)]
    radius: f32,
    /// The body that casts it, which it passes through, as it does whatever that body would.
    cast_by: Option<BodyKey>,
    /// Whether it meets only walls and bounds.
    #[param(default = false)]
    past_bodies: bool,
    /// Whether it goes on through bounds that wrap.
    #[param(default = false)]
    wrapping: bool,
    #[param(flatten)]
    filter: Filter,
}

/// In these a `filter` is a table with the keys of a [`Filter`]: `group`, `range` and `skip`.
///
/// What a ray or a body meets is a table of `other`, as in an event, `distance`, `point` and `normal`.
impl AnyWorld {
    /// The ids of up to `count` bodies, each with the distance to its surface, the nearest first.
    pub fn nearest(&self, point: &Value, count: usize, filter: &Value) -> Result<Vec<(u64, f32)>> {
        let filter = Filter::from_value(filter)?;
        in_world!(self, world => {
            let found = world.k_nearest(vector(world, point, "point")?, count, &filter);
            Ok(found.into_iter().map(|(body, distance)| (number(body), distance)).collect())
        })
    }

    /// The ids of the bodies of which any part is in a ball, rising.
    pub fn within_ball(&self, center: &Value, radius: &Value, filter: &Value) -> Result<Vec<u64>> {
        let radius =
            f32::read(radius).and_then(|radius| radius.check(Interval::LENGTH).map(|()| radius));
        let (radius, filter) =
            (radius.map_err(|error| error.at("radius"))?, Filter::from_value(filter)?);
        in_world!(self, world => {
            Ok(world.within_ball(vector(world, center, "center")?, radius, &filter).map(number).collect())
        })
    }

    /// The ids of the bodies of which any part is in the box between two corners, rising.
    pub fn within_box(&self, corners: [&Value; 2], filter: &Value) -> Result<Vec<u64>> {
        let filter = Filter::from_value(filter)?;
        in_world!(self, world => {
            let [one, other] = corners.map(|corner| vector(world, corner, "corner"));
            Ok(world.within_box(one?, other?, &filter).map(number).collect())
        })
    }

    /// The first thing that a ray meets. `options` is a filter, whose `range` is the ray's reach, and
    /// may also have `radius`, `cast_by`, `past_bodies` and `wrapping`; see [`Ray`].
    pub fn cast(
        &self,
        origin: &Value,
        direction: &Value,
        options: &Value,
    ) -> Result<Option<Value>> {
        let Cast { radius, cast_by, past_bodies, wrapping, filter } = Cast::from_value(options)?;
        let caster =
            cast_by.and(options.get("cast_by")).map(|key| self.body_id(key)).transpose()?;
        let reach = options.get("range").and_then(Value::as_number);
        in_world!(self, world => {
            let ray = Ray::new(vector(world, origin, "origin")?, vector(world, direction, "direction")?);
            let mut ray = ray.radius(radius);
            ray = reach.map_or(ray, |reach| ray.reach(reach as f32));
            ray = caster.map_or(ray, |body| ray.cast_by(body));
            ray = if past_bodies { ray.past_bodies() } else { ray };
            ray = if wrapping { ray.wrapping() } else { ray };
            Ok(world.cast_among(ray, &filter).map(|found| described(world, &found)))
        })
    }

    /// What a body is touching now; see [`World::touching`].
    pub fn touching(&self, body: &Value) -> Result<Vec<Value>> {
        let id = self.body_id(body)?;
        Ok(
            in_world!(self, world => world.touching(id).iter().map(|touch| described(world, touch)).collect()),
        )
    }

    /// The shortest way for a disc between two points, as a table of `points`, `length` and `complete`;
    /// see [`World::route`].
    pub fn route(&self, [from, to]: [&Value; 2], radius: &Value) -> Result<Value> {
        let radius = f32::read(radius).map_err(|error| error.at("radius"))?;
        in_world!(self, world => {
            Ok(route_table(&world.route(vector(world, from, "from")?, vector(world, to, "to")?, radius)?))
        })
    }

    /// Likewise, the route that a body is on; see [`World::route_of`].
    pub fn route_of(&self, body: &Value) -> Result<Option<Value>> {
        let id = self.body_id(body)?;
        Ok(in_world!(self, world => world.route_of(id).as_ref().map(route_table)))
    }

    /// The present force of a spring or rod: positive for a pull, and negative for a push.
    pub fn tension(&self, spring: &Value) -> Result<f32> {
        let id = SpringId::from_number(u64::read(spring).map_err(|error| error.at("spring"))?);
        let tension = in_world!(self, world => world.spring(id).map(|spring| spring.tension()));
        tension.ok_or_else(|| absent("spring", spring))
    }
}

fn number<const D: usize>(body: BodyView<'_, D>) -> u64 {
    body.id().number()
}

/// An argument that errors call `name`. The world only tells the dimension.
fn vector<const D: usize>(_: &World<D>, value: &Value, name: &str) -> Result<Vector<D>> {
    let read =
        Vector::read(value).and_then(|vector| vector.check(Interval::COORDINATE).map(|()| vector));
    read.map_err(|error| error.at(name))
}

fn described<const D: usize>(world: &World<D>, found: &Found<D>) -> Value {
    Value::table([
        ("other", impel::internal::party_value(world, found.other)),
        ("distance", found.distance.into()),
        ("point", found.point.into()),
        ("normal", found.normal.into()),
    ])
}

fn route_table<const D: usize>(route: &Route<D>) -> Value {
    Value::table([
        ("points", route.points().iter().copied().collect()),
        ("length", route.length().into()),
        ("complete", route.is_complete().into()),
    ])
}
