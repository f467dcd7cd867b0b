//! The court in the world: bounds, paddles, balls and twists, kept in line with the settings.
//!
//! A paddle is two things. A body steers to where its player wants it, and a wall follows that
//! body, so that the engine's sweep stops the ball at any speed. The scene may declare the bodies
//! `ball`, `left` and `right` to style them or to aim forces at them; those that it lacks are made.

use impel::forces::Arrive;
use impel::{
    AppliedForce, Body, BodyId, Bounds, BoundsKind, Error, ForceId, Region, Result, Selection,
    Side, Vector, Wall, WallId, WallShape, World2,
};

use super::settings::{Settings, Twist};

pub(super) const SIDES: [&str; 2] = ["left", "right"];
const BALL: &str = "ball";

/// Which way the middle of the court lies from a side.
pub(super) fn inwards(side: usize) -> f32 {
    [1.0, -1.0][side]
}

#[derive(Clone, Debug)]
pub(super) struct Paddle {
    pub body: BodyId,
    pub wall: WallId,
    pub steering: ForceId,
    /// The bodies that are seen in place of the wall, if a twist gives some.
    pub members: Vec<BodyId>,
}

#[derive(Clone, Debug)]
pub(super) struct Court {
    pub paddles: [Paddle; 2],
    /// The names of the balls that take part.
    pub balls: Vec<String>,
    /// Each portal, with the way from its centre to its partner's.
    pub portals: Vec<(WallId, Vector<2>)>,
}

impl Settings {
    pub(super) fn paddle_thickness(&self) -> f32 {
        1.7 * self.ball_radius
    }

    pub(super) fn paddle_x(&self, side: usize) -> f32 {
        -inwards(side) * (self.width / 2.0 - 4.0 * self.ball_radius)
    }

    /// How far a paddle's centre may go. The gap at the edge is just too wide to pinch a ball.
    pub(super) fn paddle_travel(&self) -> f32 {
        (self.height - self.paddle_length) / 2.0 - 2.1 * self.ball_radius
    }
}

impl Court {
    /// Makes the world agree with the settings. What already agrees is left as it is.
    pub fn arrange(settings: &Settings, world: &mut World2) -> Result<Self> {
        let mut balls = vec![BALL.to_owned()];
        let mut all_balls = vec![find_or_add(BALL, world)?];
        let half = Vector::from([settings.width, settings.height]) / 2.0;
        for (index, twist) in settings.twist.iter().enumerate() {
            let blame = |error: Error| error.at(index).at("twist");
            switch(twist, world).map_err(blame)?;
            let extra = twist.balls.as_ref().map(|group| members(group, world)).transpose();
            for id in extra.map_err(|error| blame(error.at("balls")))?.unwrap_or_default() {
                let name = world.body(id).and_then(|ball| ball.name()).map(String::from);
                let name =
                    name.ok_or_else(|| blame(Error::invalid("each needs a name").at("balls")))?;
                balls.extend(Some(name).filter(|name| twist.enabled && !balls.contains(name)));
                all_balls.push(id);
            }
        }
        for &id in &all_balls {
            world.edit_body(id, |ball| ball.radius(settings.ball_radius))?;
            let name = world.body(id).and_then(|ball| ball.name());
            if !balls.iter().any(|ball| Some(ball.as_str()) == name.as_deref()) {
                world.set_position(id, wings(settings))?;
                world.edit_body(id, |ball| ball.fixed().velocity(Vector::ZERO).collide(false))?;
            }
        }
        let paddles =
            [paddle(0, &all_balls, settings, world)?, paddle(1, &all_balls, settings, world)?];
        let bounds = Bounds::new(BoundsKind::Bounce, Region::boxed(-half, half));
        world.set_bounds(bounds.open([Side::Left, Side::Right]))?;

        let mut portals = Vec::new();
        for (index, twist) in settings.twist.iter().enumerate() {
            let [a, b] = &twist.portals[..] else { continue };
            let blame = |error: Error| error.at("portals").at(index).at("twist");
            let ((a, from), (b, to)) =
                (portal(a, world).map_err(blame)?, portal(b, world).map_err(blame)?);
            portals.extend([(a, to - from), (b, from - to)].into_iter().filter(|_| twist.enabled));
        }
        Ok(Self { paddles, balls, portals })
    }
}

/// Where bodies wait while their twist is off: well out of sight.
fn wings(settings: &Settings) -> Vector<2> {
    [20.0 * settings.width, 0.0].into()
}

fn find_or_add(name: &str, world: &mut World2) -> Result<BodyId> {
    match world.body(name) {
        Some(body) => Ok(body.id()),
        None => world.add_body(Body::new().name(name)),
    }
}

fn members(group: &str, world: &World2) -> Result<Vec<BodyId>> {
    let members: Vec<_> = world.bodies_in(group).map(|body| body.id()).collect();
    if members.is_empty() {
        return Err(unknown("group", group).suggesting(group, world.groups()));
    }
    Ok(members)
}

/// Moves bodies together, so that the middle of the `leaders` among them is at `to`. The others may
/// have lagged, so they count only if there are no leaders.
fn move_group(
    group: &[BodyId],
    leaders: &[BodyId],
    to: Vector<2>,
    world: &mut World2,
) -> Result<()> {
    let places: Vec<_> =
        group.iter().filter_map(|&id| Some((id, world.body(id)?.position()))).collect();
    let has_leaders = group.iter().any(|id| leaders.contains(id));
    let counted = places.iter().filter(|(id, _)| !has_leaders || leaders.contains(id));
    let middle = counted.clone().map(|(_, at)| *at).sum::<Vector<2>>() / counted.count() as f32;
    places.into_iter().try_for_each(|(id, at)| world.set_position(id, at - middle + to))
}

fn unknown(noun: &str, name: &str) -> Error {
    Error::invalid(format!("no {noun} is called `{name}`"))
}

fn switch(twist: &Twist, world: &mut World2) -> Result<()> {
    for name in &twist.forces {
        let id = world.find_force(name).ok_or_else(|| unknown("force", name).at("forces"))?;
        world.set_force_param(id, "enabled", twist.enabled)?;
    }
    for (key, names) in [("walls", &twist.walls), ("portals", &twist.portals)] {
        for name in names {
            let id = world.find_wall(name).ok_or_else(|| unknown("wall", name).at(key))?;
            world.edit_wall(id, |wall| wall.enabled(twist.enabled))?;
        }
    }
    Ok(())
}

fn portal(name: &str, world: &World2) -> Result<(WallId, Vector<2>)> {
    let wall = world.find_wall(name).and_then(|id| world.wall(id)).filter(|wall| wall.is_sensor());
    match wall.map(|wall| (wall.id(), wall.shape())) {
        Some((id, WallShape::Round { center, .. })) => Ok((id, center)),
        _ => Err(Error::invalid(format!("`{name}` must be a round wall with `sensor = true`"))),
    }
}

fn paddle(
    side: usize,
    balls: &[BodyId],
    settings: &Settings,
    world: &mut World2,
) -> Result<Paddle> {
    /// Seconds in which a paddle reaches its top speed.
    const SPRINT: f32 = 0.06;
    /// The share of its thickness that the wall keeps inside a soft paddle. The ball meets the
    /// bodies first, and the wall only if it finds a gap.
    const SPINE: f32 = 0.1;
    let (name, travel) = (SIDES[side], settings.paddle_travel());
    let half = Vector::from([settings.paddle_thickness(), settings.paddle_length]) / 2.0;
    let in_lane =
        |at: Vector<2>| Vector::from([settings.paddle_x(side), at.y().clamp(-travel, travel)]);
    let body = find_or_add(name, world)?;
    let at = in_lane(world.body(body).map_or(Vector::ZERO, |body| body.position()));
    let speed = settings.paddle_speed;
    world.edit_body(body, |body| {
        body.position(at).radius(half.x()).mass(1.0).max_speed(speed).max_force(speed / SPRINT)
    })?;

    let player = format!("{name}-player");
    let steering = match world.find_force(&player) {
        Some(id) => id,
        None => world.add_force(AppliedForce::from(Arrive::new(at)).named(player).on(name))?,
    };

    let wall_name = format!("{name}-paddle");
    let old = world.find_wall(&wall_name);
    let pose = old.and_then(|id| world.wall(id)).map_or(at, |wall| in_lane(wall.position()));
    let members = soft_paddle(side, pose, settings, world)?;
    let half = if members.is_empty() { half } else { [SPINE * half.x(), half.y()].into() };
    let names = balls.iter().filter_map(|&id| Some(world.body(id)?.name()?.into_owned()));
    let stopped: Selection = names.collect();
    // The toy draws its paddles, so the wall itself is clear.
    let wall = Wall::boxed(-half, half).name(wall_name).position(pose).on(stopped).color([0; 4]);
    let wall = match old {
        Some(id) => world.edit_wall(id, |_| wall).map(|()| id)?,
        None => world.add_wall(wall)?,
    };
    Ok(Paddle { body, wall, steering, members })
}

/// Brings on the bodies of the last enabled twist that has paddles, and sends off any others.
fn soft_paddle(
    side: usize,
    at: Vector<2>,
    settings: &Settings,
    world: &mut World2,
) -> Result<Vec<BodyId>> {
    let mut chosen = Vec::new();
    for (index, twist) in settings.twist.iter().enumerate().rev() {
        let Some(group) = twist.paddles.get(side) else { continue };
        let blame = |key: &'static str| move |error: Error| error.at(key).at(index).at("twist");
        let group = members(group, world).map_err(blame("paddles"))?;
        let find = |name: &String| {
            world.body(name.as_str()).map(|body| body.id()).ok_or_else(|| unknown("body", name))
        };
        let carried =
            twist.carried.iter().map(find).collect::<Result<Vec<_>>>().map_err(blame("carried"))?;
        let is_on = twist.enabled && chosen.is_empty();
        let first = world.body(group[0]).map_or(0.0, |body| body.position().x());
        if is_on == (first > wings(settings).x() / 2.0) {
            move_group(&group, &carried, if is_on { at } else { wings(settings) }, world)?;
        }
        for &id in &group {
            world.edit_body(id, |body| match (is_on, carried.contains(&id)) {
                (true, false) => body.free().collide(true),
                (true, true) => body.fixed().collide(true),
                (false, _) => body.fixed().collide(false).velocity(Vector::ZERO),
            })?;
        }
        if is_on {
            chosen = group;
        }
    }
    Ok(chosen)
}
