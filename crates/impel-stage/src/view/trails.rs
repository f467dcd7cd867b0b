//! Where bodies have been, in bounded memory.

use std::collections::VecDeque;
use std::sync::Arc;

use impel::BodyId;
use impel_picture::Mark;

use super::Canvas;
use super::sprites::Sprite;

/// About the most points that one set of trails keeps. More bodies get coarser trails.
const BUDGET: usize = 60_000;
/// The most points in one trail.
const MOST_POINTS: usize = 200;
/// The opacity of a trail where it leaves its body.
const OPACITY: f32 = 0.7;

#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    pub id: BodyId,
    pub at: [f32; 3],
    pub speed: f32,
}

/// The trails of all bodies whose trails are one length. Clones share the past.
#[derive(Clone, Debug)]
pub(super) struct Trails {
    pub seconds: f32,
    /// Newest first: a time, and the bodies then, in order of id.
    past: VecDeque<(f64, Arc<[Footprint]>)>,
    next_due: f64,
}

impl Trails {
    pub fn new(seconds: f32) -> Self {
        Self { seconds, past: VecDeque::new(), next_due: f64::NEG_INFINITY }
    }

    pub fn is_due(&self, time: f64) -> bool {
        time >= self.next_due
    }

    /// Remembers the bodies as they are at `time`.
    pub fn record(&mut self, time: f64, now: Vec<Footprint>) {
        let points = (BUDGET / now.len().max(1)).clamp(2, MOST_POINTS);
        self.next_due = time + 0.999 * f64::from(self.seconds) / points as f64;
        self.past.push_front((time, now.into()));
        // One point older than the trail stays, for its tail to be cut towards.
        let young = self.past.partition_point(|(then, _)| time - then < self.seconds.into());
        self.past.truncate(young + 2);
    }

    /// Starts to draw the trails as they are at the time `now`.
    pub fn pen(&self, now: f64) -> Pen<'_> {
        let past = self.past.iter().filter(|(then, _)| *then < now);
        let past = past.map(|(then, bodies)| ((now - then) as f32, &bodies[..])).collect();
        Pen { seconds: self.seconds, past }
    }
}

/// Draws trails, for bodies that come in order of id.
pub(super) struct Pen<'a> {
    seconds: f32,
    /// Each age, with the bodies of that time that are not yet passed.
    past: Vec<(f32, &'a [Footprint])>,
}

impl Pen<'_> {
    pub fn draw(&mut self, sprite: &Sprite, speed: f32, canvas: &mut Canvas<'_>) {
        let width = (0.55 * sprite.radius).clamp(sprite.radius.min(1.0), 5.0 * canvas.unit);
        let (mut later, mut later_age) = (Footprint { id: sprite.id, at: sprite.at, speed }, 0.0);
        let (mut from, mut from_age) = (sprite.seen.pixel, 0.0);
        for (age, bodies) in &mut self.past {
            while bodies.first().is_some_and(|body| body.id < sprite.id) {
                *bodies = &bodies[1..];
            }
            let Some(&earlier) = bodies.first().filter(|body| body.id == sprite.id) else { break };
            let Some(mut to) = canvas.lens.project(earlier.at) else { break };
            let is_last = *age >= self.seconds;
            if is_last {
                let share = (self.seconds - from_age) / (*age - from_age);
                to = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
            }
            let is_broken = jumped(later, earlier, *age - later_age);
            (later, later_age) = (earlier, *age);
            // Points are passed over until they make a segment worth a mark.
            if !is_broken && !is_last && (to[0] - from[0]).abs() + (to[1] - from[1]).abs() < 4.0 {
                continue;
            }
            if !is_broken {
                let left = 1.0 - (from_age + age.min(self.seconds)) / (2.0 * self.seconds);
                let color = sprite.color.faded(OPACITY * left);
                canvas.frame.mark(Mark::band(
                    from,
                    to,
                    (width * (0.4 + 0.6 * left)).max(width.min(1.0)),
                    color,
                ));
            }
            if is_last {
                break;
            }
            (from, from_age) = (to, *age);
        }
    }
}

/// Whether a body went further than its speed explains: it wrapped, or was put somewhere else.
fn jumped(a: Footprint, b: Footprint, seconds: f32) -> bool {
    let apart: f32 = (0..3).map(|axis| (a.at[axis] - b.at[axis]) * (a.at[axis] - b.at[axis])).sum();
    let possible = 2.0 * a.speed.max(b.speed) * seconds;
    apart > possible * possible
}
