//! The force instrument.
//!
//! A mode only switches forces and links on and off: the world's one step does the rest. A unit
//! of length is a point of the window, and the bounds follow the window's edges.

mod display;
mod settings;

use impel::params::{ParamType, Params, Value};
use impel::{BodyId, Bounds, BoundsKind, Region, Spring, Vector, World2};
use impel_picture::Palette;
use impel_scene::{Error, Scene};

use super::play::{flat, read_settings};
use super::{Control, Hint, Play, Toy};
use crate::view::Canvas;
use crate::{Action, Input, Key, KeyPress, Pointer, View};
use settings::Mode;
pub(super) use settings::Settings;

const HINTS: &[Hint] = &[
    Hint::desk("Arrows or pointer", "move the ring"),
    Hint::desk("1", "swarm"),
    Hint::desk("2", "chain"),
    Hint::desk("Space", "swap"),
    Hint::touch("Drag", "move the ring"),
];
const MOST_AGENTS: usize = 64;
const ARROWS: [(Key, [f32; 2]); 4] = [
    (Key::Left, [-1.0, 0.0]),
    (Key::Right, [1.0, 0.0]),
    (Key::Down, [0.0, -1.0]),
    (Key::Up, [0.0, 1.0]),
];
/// A key that is tapped between two steps counts as held for this many seconds.
const TAP: f32 = 0.02;

#[derive(Clone)]
pub(super) struct Instrument {
    settings: Settings,
    mode: Mode,
    ring: BodyId,
    /// Which of [`ARROWS`] are down.
    held: [bool; 4],
    /// Whether the window is too small for a body, so that the bounds have not followed it.
    declined: bool,
}

impl Instrument {
    pub fn start(scene: &mut Scene) -> Result<Self, Error> {
        let (settings, ring) = read(scene)?;
        let size = View::of(scene)?.size();
        let mut toy =
            Self { mode: settings.mode, settings, ring, held: [false; 4], declined: false };
        let world = flat(scene)?;
        if world.bounds().is_none() {
            toy.resize(size, world)?;
        }
        toy.switch_forces(world)?;
        // A saved scene brings its links with it.
        if toy.mode == Mode::Swarm || world.spring_count() == 0 {
            toy.tie(world)?;
        }
        Ok(toy)
    }

    fn agents(&self, world: &World2) -> Vec<BodyId> {
        world.bodies().map(|body| body.id()).filter(|&id| id != self.ring).collect()
    }

    fn enter(&mut self, mode: Mode, world: &mut World2) -> impel::Result<()> {
        self.mode = mode;
        self.switch_forces(world)?;
        self.tie(world)
    }

    fn switch_forces(&self, world: &mut World2) -> impel::Result<()> {
        let Settings { swarm, chain, .. } = &self.settings;
        let wanted = if self.mode == Mode::Swarm { swarm } else { chain };
        for name in swarm.iter().chain(chain) {
            let Some(id) = world.find_force(name) else { continue };
            world.set_force_param(id, "enabled", wanted.contains(name))?;
        }
        Ok(())
    }

    /// Removes every link, and in chain mode makes them anew.
    fn tie(&self, world: &mut World2) -> impel::Result<()> {
        for spring in world.springs().map(|spring| spring.id()).collect::<Vec<_>>() {
            world.remove_spring(spring)?;
        }
        let Settings { strands, rest, stiffness, damping, .. } = self.settings;
        let agents = if self.mode == Mode::Chain { self.agents(world) } else { Vec::new() };
        for (index, &agent) in agents.iter().enumerate() {
            let above = index.checked_sub(strands).map_or(self.ring, |above| agents[above]);
            let link = Spring::between(above, agent);
            world.add_spring(link.rest(rest).stiffness(stiffness).damping(damping))?;
        }
        Ok(())
    }

    fn resize(&mut self, size: [u32; 2], world: &mut World2) -> impel::Result<()> {
        let half = Vector::from(size.map(|side| side as f32 / 2.0));
        let largest = world.bodies().map(|body| body.radius()).fold(0.5, f32::max);
        self.declined = half.x() <= largest || half.y() <= largest;
        if self.declined {
            return Ok(());
        }
        let old = world.bounds().cloned();
        let bounds = Bounds::new(BoundsKind::Bounce, Region::boxed(-half, half));
        let kept = old.as_ref().and_then(|old| old.get("restitution"));
        world.set_bounds(Bounds::from_value(&bounds.to_value().with("restitution", kept))?)?;
        // At once, and not in the next step: the scene may be paused. Bodies close up in
        // proportion, because two that were pushed into one corner would never part.
        let was = old.map_or(half, |old| old.region().corners().1);
        let places: Vec<_> =
            world.bodies().map(|body| (body.id(), body.position(), body.radius())).collect();
        for (id, at, radius) in places {
            let shrink =
                |axis: usize| ((half[axis] - radius) / (was[axis] - radius).max(1e-3)).min(1.0);
            let inside = inside(world, id, Vector::from_fn(|axis| at[axis] * shrink(axis)));
            if inside != at {
                world.set_position(id, inside)?;
            }
        }
        Ok(())
    }

    fn ring_at(&self, world: &World2) -> Vector<2> {
        world.body(self.ring).map_or(Vector::ZERO, |ring| ring.position())
    }

    fn move_ring(&self, to: Vector<2>, world: &mut World2) -> impel::Result<()> {
        world.set_position(self.ring, inside(world, self.ring, to))
    }

    fn press(&mut self, key: Key, down: bool, play: &mut Play<'_>) -> impel::Result<()> {
        if let Some(arrow) = ARROWS.iter().position(|(arrow, _)| *arrow == key) {
            let was_down = std::mem::replace(&mut self.held[arrow], down);
            if down && !was_down {
                let nudge = Vector::from(ARROWS[arrow].1) * (self.settings.key_speed * TAP);
                self.move_ring(self.ring_at(play.world()) + nudge, play.world())?;
            }
            return Ok(());
        }
        let mode = match (key, self.mode) {
            (Key::Char('1'), _) | (Key::Space, Mode::Chain) => Mode::Swarm,
            (Key::Char('2'), _) | (Key::Space, Mode::Swarm) => Mode::Chain,
            _ => self.mode,
        };
        if down && mode != self.mode {
            self.enter(mode, play.world())?;
            play.fresh_start = true;
        }
        Ok(())
    }
}

/// The place nearest to `at` that keeps the whole of a body within the bounds.
fn inside(world: &World2, body: BodyId, at: Vector<2>) -> Vector<2> {
    let (Some(bounds), Some(body)) = (world.bounds(), world.body(body)) else { return at };
    let ((min, max), radius) = (bounds.region().corners(), body.radius());
    Vector::from_fn(|axis| at[axis].max(min[axis] + radius).min(max[axis] - radius))
}

/// The settings and the ring, once they are seen to fit the world.
fn read(scene: &mut Scene) -> Result<(Settings, BodyId), Error> {
    let settings: Settings = read_settings(scene)?;
    let world = flat(scene)?;
    let ring =
        world.body(settings.ring.as_str()).filter(|ring| ring.is_fixed()).map(|ring| ring.id());
    let (agents, emits) = (world.body_count().saturating_sub(1), world.emitters().next().is_some());
    let lists = [("toy.swarm", &settings.swarm), ("toy.chain", &settings.chain)];
    let unknown = lists.iter().find_map(|(path, names)| {
        Some((*path, names.iter().find(|name| world.find_force(name).is_none())?))
    });
    if let Some((path, name)) = unknown {
        return Err(scene.error_at(path, format!("no force is called `{name}`")));
    }
    if agents > MOST_AGENTS || emits {
        let found =
            if emits { "an emitter would add more".into() } else { format!("has {agents}") };
        let message = format!("the instrument takes at most {MOST_AGENTS} agents, and {found}");
        return Err(scene.error_at("toy.kind", message));
    }
    let ring = ring.ok_or_else(|| {
        let message = format!("the instrument needs a fixed body called `{}`", settings.ring);
        scene.error_at("toy.ring", message)
    })?;
    Ok((settings, ring))
}

impl Toy for Instrument {
    fn configure(&mut self, scene: &mut Scene) -> Result<(), Error> {
        let (settings, ring) = read(scene)?;
        if settings == self.settings && ring == self.ring {
            return Ok(());
        }
        let mode = if settings.mode == self.settings.mode { self.mode } else { settings.mode };
        (self.settings, self.ring) = (settings, ring);
        self.enter(mode, flat(scene)?).map_err(Error::from)
    }

    fn input(&mut self, input: Input, play: &mut Play<'_>) -> Result<(), Error> {
        match input {
            Input::Pointer(pointer @ Pointer { action: Action::Move | Action::Press, at, .. })
                if pointer.is_first() =>
            {
                self.move_ring(at.into(), play.world())
            }
            Input::Key(KeyPress { key, down, .. }) => self.press(key, down, play),
            Input::Resize(size) => self.resize(size, play.world()),
            _ => Ok(()),
        }
        .map_err(Error::from)
    }

    fn before_step(&mut self, play: &mut Play<'_>) -> Result<(), Error> {
        let world = play.world();
        let pressed = ARROWS.iter().zip(self.held).filter(|(_, held)| *held);
        let way: Vector<2> = pressed.map(|((_, way), _)| Vector::from(*way)).sum();
        let (at, rate) = (self.ring_at(world), world.rate() as f32);
        let to = inside(world, self.ring, at + way.direction() * (self.settings.key_speed / rate));
        world.set_velocity(self.ring, (to - at) * rate).map_err(Error::from)
    }

    fn draw(&self, world: &World2, canvas: &mut Canvas<'_>) {
        self.show(world, canvas);
    }

    fn frame(&self, world: &World2) -> Option<[[f32; 2]; 2]> {
        let (min, max) = world.bounds()?.region().corners();
        Some([min.into(), max.into()])
    }

    fn describe(&self, world: &World2, palette: &Palette) -> String {
        self.tell(world, palette)
    }

    fn hints(&self) -> &'static [Hint] {
        HINTS
    }

    fn controls(&self) -> Vec<Control> {
        let switch = |(mode, key): (Mode, _)| Control::switch(mode.title(), key, mode == self.mode);
        [(Mode::Swarm, '1'), (Mode::Chain, '2')].map(switch).into()
    }

    fn choices(&self) -> Vec<(String, Value)> {
        let chosen = self.mode.write().filter(|_| self.mode != self.settings.mode);
        chosen.map(|mode| ("mode".to_owned(), mode)).into_iter().collect()
    }
}
