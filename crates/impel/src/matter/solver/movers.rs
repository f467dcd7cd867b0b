//! Whatever contacts can act on: the bodies, by row, and after them the ground and the moving walls.

use crate::Vector;
use crate::collision::SweepContext;
use crate::math::{Precise, Space};
use crate::matter::Outset;
use crate::matter::features::{Corner, End, Feature, Form, Stance};
use crate::matter::spin::{Twist, swept};
use crate::solver::{Motion, Stretch};

pub(super) const ABSENT: u32 = u32::MAX;

/// How far a mover has come since the step began.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub(super) struct Progress<const D: usize> {
    pub moved: Vector<D>,
    /// When in this drift it was last struck. `moved` is then where its new course would have begun.
    pub struck_at: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame<const D: usize> {
    /// Its centre as the step began.
    pub start: Precise<D>,
    /// The angle that it has turned by since then. It is kept only if it has arms.
    pub turned: f32,
    sin_cos: [f32; 2],
    /// The farthest that it has strayed, if that was further than foreseen.
    pub strayed: f32,
    /// Whether it carries any feature off its centre.
    has_arms: bool,
}

#[derive(Default)]
pub(super) struct Movers<const D: usize> {
    pub velocities: Vec<Twist<D>>,
    /// What is added to each one's drift: the pushes, and the corrections for impacts within it.
    pub shifts: Vec<Twist<D>>,
    /// The rows that have any, some of them twice.
    pub shifted: Vec<u32>,
    pub progress: Vec<Progress<D>>,
    pub frames: Vec<Frame<D>>,
    /// The inverse of each one's mass, and of its inertia.
    pub gives: Vec<[f32; 2]>,
    /// Each one's place in the working copy, if it is one of this cohort's own.
    pub places: Vec<u32>,
    /// The rows of those, in order.
    pub owned: Vec<u32>,
    /// Those that are on rails, with the way that each can move.
    pub beads: Vec<(u32, Vector<D>)>,
    /// The fixed bodies and the moving walls, which keep their velocities.
    driven: Vec<u32>,
    with_arms: Vec<u32>,
    /// It never moves. The walls follow it, in order.
    pub ground: u32,
}

impl<const D: usize> Movers<D> {
    /// Starts on a cohort. `fixed` are the rows of the fixed bodies that anything may touch.
    pub fn begin(&mut self, outset: &Outset<'_, D>, motion: &Motion<D>, fixed: &[u32]) {
        let (bodies, walls) = (outset.bodies, &outset.scenery.walls);
        self.owned.drain(..).for_each(|row| self.places[row as usize] = ABSENT);
        self.with_arms.drain(..).for_each(|mover| self.frames[mover as usize].has_arms = false);
        self.make_room(bodies.len() + 1 + walls.list.len());
        self.beads.clear();
        self.shifted.clear();
        for (place, row) in motion.each_owned() {
            let inertia = bodies.inertia(row);
            let inverse_inertia = if inertia >= f32::MIN_POSITIVE { 1.0 / inertia } else { 0.0 };
            let velocity = Twist { linear: motion.velocity.get(place), angular: bodies.spin(row) };
            let gives = [motion.inverse_mass[place], inverse_inertia];
            self.set(row, bodies.state.position.get(row).into(), velocity, gives);
            self.places[row] = place as u32;
            self.owned.push(row as u32);
            self.beads.extend(bodies.traits[row].has_rail().then_some((row as u32, Vector::ZERO)));
        }

        self.ground = bodies.len() as u32;
        self.set(bodies.len(), Precise::ZERO, Twist::default(), [0.0; 2]);
        self.driven.clear();
        for row in fixed.iter().map(|&row| row as usize) {
            let start =
                Precise::from(bodies.state.position.get(row)) + bodies.remainder.get(row).into();
            let velocity =
                Twist { linear: bodies.state.velocity.get(row), angular: bodies.spin(row) };
            self.set(row, start, velocity, [0.0; 2]);
            self.driven.extend((velocity != Twist::default()).then_some(row as u32));
        }
        for &place in &walls.index(outset.dt).moving {
            let (pose, mover) = (&walls.list[place].pose, self.ground as usize + 1 + place);
            let angular = (pose.axis * pose.spin).narrow();
            let velocity = Twist { linear: pose.velocity.narrow(), angular };
            self.set(mover, pose.pivot + pose.shift, velocity, [0.0; 2]);
            self.driven.push(mover as u32);
        }
    }

    fn make_room(&mut self, len: usize) {
        if self.places.len() < len {
            self.velocities.resize(len, Twist::default());
            self.shifts.resize(len, Twist::default());
            self.progress.resize(len, Progress::default());
            self.frames.resize(len, Frame::default());
            self.gives.resize(len, [0.0; 2]);
            self.places.resize(len, ABSENT);
        }
    }

    #[inline(always)]
    fn set(&mut self, mover: usize, start: Precise<D>, velocity: Twist<D>, gives: [f32; 2]) {
        self.velocities[mover] = velocity;
        self.shifts[mover] = Twist::default();
        self.progress[mover] = Progress::default();
        self.frames[mover] = Frame { start, ..Frame::default() };
        self.gives[mover] = gives;
    }

    #[inline(always)]
    pub fn owns(&self, mover: u32) -> bool {
        self.places[mover as usize] != ABSENT
    }

    /// Takes note of a feature, so that its movers' turning is followed if it must be.
    pub fn follow(&mut self, feature: &Feature<D>) {
        for End { mover, arm } in feature.ends {
            let is_off_center = arm != Precise::ZERO || feature.corner().is_some();
            let frame = &mut self.frames[mover as usize];
            if is_off_center && mover != self.ground && !frame.has_arms {
                frame.has_arms = true;
                self.with_arms.push(mover);
            }
        }
    }

    /// Reads where everything is as a substep begins, `elapsed` seconds into the step.
    pub fn load(
        &mut self,
        context: &SweepContext<'_, D>,
        outset: &Outset<'_, D>,
        motion: &mut Motion<D>,
    ) {
        let elapsed = (context.substep.start - outset.time) as f32;
        let state = &outset.bodies.state;
        for Stretch { rows, places } in &motion.owned {
            let progress = &mut self.progress[rows.clone()];
            let start = state.position.slices().map(|column| &column[rows.clone()]);
            let [origin, offset] = [&motion.origin, &motion.offset]
                .map(|it| it.slices().map(|it| &it[places.clone()]));
            for index in 0..progress.len() {
                let mut jumped = Vector::from_fn(|axis| origin[axis][index] - start[axis][index]);
                if jumped != Vector::ZERO {
                    jumped = outset.space.shortest(jumped);
                }
                let moved = jumped + Vector::from_fn(|axis| offset[axis][index]);
                progress[index] = Progress { moved, struck_at: 0.0 };
            }
        }
        for &mover in &self.driven {
            self.progress[mover as usize].moved = self.velocities[mover as usize].linear * elapsed;
        }
        for index in 0..self.with_arms.len() {
            let mover = self.with_arms[index] as usize;
            let spin = self.velocities[mover].angular;
            let turned = match self.places[mover] {
                ABSENT if D == 2 => spin.z() * elapsed,
                ABSENT => spin.length() * elapsed,
                place => motion.angle[place as usize] - state.angle[mover],
            };
            self.set_turn(mover, turned);
        }
        for (row, tangent) in &mut self.beads {
            *tangent = context.rail_tangent(motion, self.places[*row as usize] as usize);
        }
    }
    fn set_turn(&mut self, mover: usize, turned: f32) {
        self.frames[mover].turned = turned;
        self.frames[mover].sin_cos = libm::sincosf(turned).into();
    }

    pub fn load_velocities(&mut self, motion: &Motion<D>) {
        for Stretch { rows, places } in &motion.owned {
            let velocities = &mut self.velocities[rows.clone()];
            let linear = motion.velocity.slices().map(|column| &column[places.clone()]);
            let spin = &motion.spin[places.clone()];
            for index in 0..velocities.len() {
                velocities[index].linear = Vector::from_fn(|axis| linear[axis][index]);
                if D == 2 {
                    velocities[index].angular[2] = spin[index];
                }
            }
        }
        keep_on_rails(&self.beads, &mut self.velocities);
    }

    pub fn store_velocities(&self, motion: &mut Motion<D>) {
        for Stretch { rows, places } in &motion.owned {
            let velocities = &self.velocities[rows.clone()];
            let linear = motion.velocity.slices_mut().map(|column| &mut column[places.clone()]);
            let spin = &mut motion.spin[places.clone()];
            for index in 0..velocities.len() {
                (0..D).for_each(|axis| linear[axis][index] = velocities[index].linear[axis]);
                if D == 2 {
                    spin[index] = velocities[index].angular[2];
                }
            }
        }
    }

    /// Changes a mover's velocity at `time` in the drift. It goes on from where it then is.
    pub fn strike(&mut self, mover: usize, impulse: Twist<D>, time: f32) {
        let gives = self.gives[mover];
        if gives[0] == 0.0 {
            return;
        }
        let back = gives.map(|give| -give * time);
        self.velocities[mover].add(impulse, gives);
        self.shifts[mover].add(impulse, back);
        self.shifted.push(mover as u32);
        self.progress[mover].moved += impulse.linear * back[0];
        self.progress[mover].struck_at = time;
        if self.frames[mover].has_arms {
            self.set_turn(mover, self.frames[mover].turned + impulse.angular.z() * back[1]);
        }
    }

    /// Where a direction that a mover carries now points. In 3D only walls have any, and they turn steadily.
    #[inline(always)]
    pub fn turned(&self, mover: u32, arm: Precise<D>) -> Precise<D> {
        let frame = &self.frames[mover as usize];
        if frame.turned == 0.0 {
            return arm;
        }
        let [sin, cos] = frame.sin_cos.map(f64::from);
        if D == 2 {
            return arm * cos + arm.perpendicular() * sin;
        }
        let axis = Precise::from(self.velocities[mover as usize].angular.direction());
        let across = arm.around(axis);
        arm + across * sin + across.around(axis) * (1.0 - cos)
    }

    #[inline(always)]
    pub fn center(&self, mover: u32) -> Precise<D> {
        self.frames[mover as usize].start + self.progress[mover as usize].moved.into()
    }

    /// `laps` is what is added to each end to bring it to the contact's side of any seam.
    #[inline(always)]
    pub fn stance(&self, feature: &Feature<D>, laps: &[Vector<D>; 2]) -> Stance<D> {
        let place = |end: usize| {
            let End { mover, arm } = feature.ends[end];
            let arm = self.turned(mover, arm);
            let Twist { linear, angular } = self.velocities[mover as usize];
            let velocity = linear + swept(angular, arm.narrow());
            (self.center(mover) + laps[end].into() + arm, Precise::from(velocity))
        };
        let first = place(0);
        let is_line = matches!(feature.form, Form::Line | Form::Edge) || feature.is_link();
        let second = if is_line { place(1) } else { first };
        let turn = |way: Vector<D>| self.turned(feature.ends[0].mover, way.into()).narrow();
        let corner = feature.corner().map(|Corner { sides, facing }| Corner {
            sides: sides.map(turn),
            facing: turn(facing),
        });
        Stance { ends: [first.0, second.0], velocities: [first.1, second.1], corner }
    }

    /// The [`stance`](Self::stance)'s `laps`, for a feature that was listed at its side of any seam.
    pub fn laps(&self, space: &Space<D>, feature: &Feature<D>) -> [Vector<D>; 2] {
        [0, 1].map(|end| {
            let End { mover, arm } = feature.ends[end];
            space.lap(feature.at[end], self.frames[mover as usize].start + arm).narrow()
        })
    }
}

/// Takes from each bead its motion across its rail.
#[inline]
pub(super) fn keep_on_rails<const D: usize>(beads: &[(u32, Vector<D>)], twists: &mut [Twist<D>]) {
    for &(row, tangent) in beads {
        let linear = &mut twists[row as usize].linear;
        *linear = tangent * tangent.dot(*linear);
    }
}
