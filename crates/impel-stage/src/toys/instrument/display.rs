//! What the instrument shows, as shapes and as words. Nothing is told by colour alone.

use impel::{BodyView, SpringView, Vector, World2};
use impel_picture::{Align, Color, Mark, Palette, Text};

use super::{Instrument, Mode, Toy};
use crate::view::{Canvas, count, whereabouts};

const TOO_SMALL: &str = "Too small: enlarge the window";

#[derive(Clone, Copy, PartialEq)]
enum Link {
    Stretched,
    Resting,
    Compressed,
}

impl Link {
    const ALL: [Self; 3] = [Self::Stretched, Self::Resting, Self::Compressed];

    fn of(spring: SpringView<'_, 2>) -> Self {
        match spring.length() / spring.rest() {
            1.15.. => Self::Stretched,
            ..0.92 => Self::Compressed,
            _ => Self::Resting,
        }
    }

    fn name(self) -> &'static str {
        ["stretched", "resting", "compressed"][self as usize]
    }

    fn pattern(self) -> &'static str {
        ["dashed", "thin", "thick"][self as usize]
    }

    fn color(self, palette: &Palette) -> Color {
        [palette.stretched, palette.muted, palette.compressed][self as usize]
    }

    fn mark(self, [from, to]: [[f32; 2]; 2], scale: f32, palette: &Palette) -> Mark {
        let (width, dash) = [(2.0, 4.0), (1.6, 0.0), (5.0, 0.0)][self as usize];
        let scale = scale.clamp(0.6, 3.0);
        Mark::dashed(from, to, width * scale, dash * scale, self.color(palette))
    }
}

impl Mode {
    pub(super) fn title(self) -> &'static str {
        ["Swarm", "Chain"][self as usize]
    }

    fn color(self, palette: &Palette) -> Color {
        palette.nth(2 * self as usize)
    }
}

/// The width of an outline inside a mark of `radius` pixels.
fn stroke(radius: f32) -> f32 {
    (0.2 * radius).clamp(1.0, 4.0).min(radius)
}

impl Instrument {
    pub(super) fn show(&self, world: &World2, canvas: &mut Canvas<'_>) {
        let (palette, scale, shot) = (canvas.palette, canvas.lens.scale(), canvas.shot);
        if self.declined {
            return canvas.text(TOO_SMALL, [0.5, 0.5], 20.0, Align::Center, palette.ink);
        }
        self.show_key(canvas);
        let lens = canvas.lens;
        let place = |body: BodyView<'_, 2>| {
            let at = world.interpolated_position(body.id(), shot.between).unwrap_or_default();
            Vector::from(lens.project([at.x(), at.y(), 0.0]).unwrap_or_default())
        };
        for spring in world.springs() {
            // From rim to rim, so that a hollow agent stays hollow.
            let [a, b] = [spring.a(), spring.b()];
            let (way, length) = (place(b) - place(a)).direction_and_length();
            let gaps = [a, b].map(|body| 0.85 * body.radius() * scale);
            if length > gaps[0] + gaps[1] {
                let ends = [place(a) + way * gaps[0], place(b) - way * gaps[1]].map(Into::into);
                canvas.frame.mark(Link::of(spring).mark(ends, scale, &palette));
            }
        }
        let color = self.mode.color(&palette);
        let agents = world.bodies().filter(|body| body.id() != self.ring);
        for body in agents.chain(world.body(self.ring)) {
            let (at, radius) = (place(body).into(), body.radius() * scale);
            let facing = [body.heading().x(), -body.heading().y()];
            canvas.frame.mark(match self.mode {
                _ if body.id() == self.ring => {
                    Mark::ring(at, radius, stroke(radius), palette.accent)
                }
                Mode::Swarm => Mark::dart(at, facing, radius, color),
                Mode::Chain => Mark::diamond(at, radius, color).outlined(stroke(radius)),
            });
            let (velocity, speed) = (body.velocity(), body.velocity().length());
            if shot.still && speed > 1.0 {
                let length = scale * (8.0 + 0.08 * speed).min(40.0);
                canvas.heading_arrow(at, [velocity.x(), -velocity.y()], radius, length);
            }
        }
    }

    /// The mode's name, and in chain mode a key to the links. They lie behind the agents.
    fn show_key(&self, canvas: &mut Canvas<'_>) {
        let (palette, unit) = (canvas.palette, canvas.unit.clamp(0.9, 1.3));
        let room = canvas.frame.size[0] as f32 - 36.0 * unit;
        let mut write = |words: &str, x: f32, y: f32, size: f32, color| {
            let text = Text::new(words, [x * unit, y * unit], size * unit, color);
            canvas.frame.text(text.fitted(room));
        };
        write(self.mode.title(), 18.0, 28.0, 24.0, palette.ink);
        let what =
            ["They chase the ring, and brake as they arrive", "They hang from the ring on springs"];
        write(what[self.mode as usize], 18.0, 55.0, 14.0, palette.muted);
        if self.mode == Mode::Chain {
            let rows = || Link::ALL.into_iter().zip([82.0, 102.0, 122.0]);
            rows().for_each(|(link, y)| write(link.name(), 58.0, y, 14.0, palette.muted));
            for (link, y) in rows() {
                let ends = [20.0, 48.0].map(|x| [x * unit, y * unit]);
                canvas.frame.mark(link.mark(ends, unit, &palette));
            }
        }
    }

    pub(super) fn tell(&self, world: &World2, palette: &Palette) -> String {
        let Some([min, max]) = self.frame(world).filter(|_| !self.declined) else {
            return format!("{TOO_SMALL}.");
        };
        let place = |at: Vector<2>| {
            whereabouts([
                (at.x() - min[0]) / (max[0] - min[0]),
                (max[1] - at.y()) / (max[1] - min[1]),
            ])
        };
        let agents = || world.bodies().filter(|body| body.id() != self.ring);
        let number = agents().count();
        let mean = agents().map(|body| body.position()).sum::<Vector<2>>() / number.max(1) as f32;
        let speed =
            agents().map(|body| body.velocity().length()).sum::<f32>() / number.max(1) as f32;
        let (mode, color) = (self.mode.title(), self.mode.color(palette).word());
        let (ring, ring_color) = (place(self.ring_at(world)), palette.accent.word());
        let shape = ["solid arrowhead", "hollow diamond"][self.mode as usize];
        let motion = if speed > 25.0 { "moving" } else { "nearly still" };
        let opening = format!(
            "{mode} mode. The {ring_color} ring is {ring}. The agents are {}, {color}, {motion}, {}.",
            count(number, shape),
            place(mean)
        );
        if self.mode == Mode::Swarm {
            return format!(
                "{opening} Each points where it is heading. The ring pulls every agent, and the \
                 agents push one another apart."
            );
        }
        let links = Link::ALL.map(|link| {
            let number = world.springs().filter(|&spring| Link::of(spring) == link).count();
            format!("{number} {} ({}, {})", link.name(), link.pattern(), link.color(palette).word())
        });
        format!(
            "{opening} They hang from the ring in {}: each link pulls on the agents at its ends, \
             weight pulls them down, and they push one another apart. Links: {}.",
            count(self.settings.strands.min(number), "chain"),
            links.join(", ")
        )
    }
}
