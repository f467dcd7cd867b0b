//! The bodies that a body's forces take notice of.

use impel::params::Value;
use impel::{AppliedForce, BodyView, World};

/// Lines to more neighbours than this would only blot the picture.
const MOST_DRAWN: usize = 300;

#[derive(Default)]
pub(crate) struct Neighbourhood {
    /// How far each rule reaches.
    pub radii: Vec<f32>,
    /// How many bodies are within some rule's reach.
    pub count: usize,
    /// From the body to the first of them.
    pub offsets: Vec<[f32; 3]>,
    /// How many bodies it is tied to.
    pub springs: usize,
}

/// Whom one force looks at.
struct Rule {
    of: Option<Value>,
    radius: f32,
    /// The cosine of half the field of view.
    least_alignment: f32,
}

impl Rule {
    /// Goes by keys, not kinds: a force that has `of` or `groups` looks at neighbours, but a pair force
    /// only if it has a cut-off.
    fn of<const D: usize>(force: &AppliedForce<D>, body: BodyView<'_, D>) -> Option<Self> {
        let values = force.to_value();
        if !force.is_enabled() || !includes(values.get("on"), body) {
            return None;
        }
        let declares = |key| force.declared().iter().any(|param| param.name == key);
        let radii = values.as_table()?.iter().filter(|(key, _)| key.ends_with("radius"));
        let radius = match declares("of") || declares("groups") {
            _ if force.kind() == "pair" => values.get("curve")?.get("cutoff")?.as_number()?,
            true => radii.filter_map(|(_, radius)| radius.as_number()).reduce(f64::max)?,
            false => return None,
        };
        let fov = values.get("fov").and_then(Value::as_number);
        Some(Self {
            of: ["of", "groups", "on"].into_iter().find_map(|key| values.get(key)).cloned(),
            radius: radius as f32,
            least_alignment: fov
                .map_or(-2.0, |fov| libm::cos(fov.min(std::f64::consts::TAU) / 2.0) as f32),
        })
    }
}

/// Whether a selection, as a scene writes it, takes in `body`. With none, all are in.
fn includes<const D: usize>(selection: Option<&Value>, body: BodyView<'_, D>) -> bool {
    match selection {
        Some(Value::Text(name)) => body.is_in(name) || body.name().as_deref() == Some(name),
        Some(Value::Integer(id)) => u64::try_from(*id) == Ok(body.id().number()),
        Some(Value::List(keys)) => keys.iter().any(|key| includes(Some(key), body)),
        _ => true,
    }
}

impl Neighbourhood {
    pub(super) fn of<const D: usize>(world: &World<D>, body: BodyView<'_, D>) -> Self {
        let rules: Vec<Rule> =
            world.forces().filter_map(|(_, force)| Rule::of(force, body)).collect();
        let mut found =
            Self { radii: rules.iter().map(|rule| rule.radius).collect(), ..Self::default() };
        found.springs = world
            .springs()
            .filter(|spring| [spring.a().id(), spring.b().id()].contains(&body.id()))
            .count();
        let velocity = body.velocity();
        for other in world.bodies().filter(|other| !rules.is_empty() && other.id() != body.id()) {
            let offset = world.offset(body.position(), other.position());
            let distance = offset.length();
            let notices = |rule: &Rule| {
                distance < rule.radius
                    && offset.dot(velocity) >= rule.least_alignment * distance * velocity.length()
                    && includes(rule.of.as_ref(), other)
            };
            if rules.iter().any(notices) {
                found.count += 1;
                found
                    .offsets
                    .extend((found.count <= MOST_DRAWN).then(|| <[f32; 3]>::from(offset.resize())));
            }
        }
        found
    }
}
