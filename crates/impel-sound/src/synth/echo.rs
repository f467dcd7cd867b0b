use super::delay::{Delay, LowPass};
use super::effects::send;
use super::{Block, Effects, ramp};

/// Repeats that swap sides, each duller and quieter than the last.
pub(super) struct Echo {
    sides: [(Delay, LowPass); 2],
    rate: f32,
}

impl Echo {
    pub fn new(rate: f32) -> Self {
        let side = || (Delay::new(Effects::LONGEST_ECHO, rate), LowPass::new(4500.0, rate));
        Self { sides: [side(), side()], rate }
    }

    pub fn process(&mut self, block: &mut Block, from: &Effects, to: &Effects) {
        if from.echo == 0.0 && to.echo == 0.0 {
            return;
        }
        let [old_age, age] = [from, to].map(|at| (at.echo_time * self.rate).round() as usize);
        for (index, frame) in block.iter_mut().enumerate() {
            let feedback = ramp(from.echo, to.echo, index);
            // A new echo time fades in; sliding to it would bend the pitch.
            let [left, right] = self.sides.each_mut().map(|(delay, tone)| {
                tone.filter(ramp(delay.read(old_age), delay.read(age), index))
            });
            *frame = [frame[0] + feedback * right, frame[1] + feedback * left];
            let send = send(from.echo, index);
            self.sides[0].0.write(send * frame[0]);
            self.sides[1].0.write(send * frame[1]);
        }
        if to.echo == 0.0 {
            for (delay, tone) in &mut self.sides {
                delay.clear();
                tone.clear();
            }
        }
    }
}
