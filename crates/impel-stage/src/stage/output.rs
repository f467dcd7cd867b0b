//! What a stage shows: shapes and alt text.

use impel::{BodyId, World2};
use impel_picture::{Frame, Palette};
use impel_scene::in_world;

use super::Stage;
use crate::toys::Toy;
use crate::{Histogram, Lens, Shot};

impl Stage {
    /// Turns on trails and steady framing, which cost a little in each step.
    pub fn watch(&mut self) {
        in_world!(self.scene.world(), world => self.sight.watch(world));
    }

    /// Drops the trails laid so far, which makes a clone that is kept for rewinding smaller.
    pub fn forget_trails(&mut self) {
        self.sight.forget_trails();
    }

    /// The scene's colours.
    pub fn palette(&self) -> Palette {
        self.view().palette()
    }

    /// The mapping between the world and the pixels of a shot.
    pub fn lens(&self, shot: &Shot) -> Lens {
        let lens = |shot: &Shot| in_world!(self.scene.world(), world => self.sight.lens(world, self.toy_frame(), shot));
        let [width, height] = shot.size;
        if height > width && self.toy.as_ref().is_some_and(|toy| toy.may_stand_on_end()) {
            return lens(&Shot { size: [height, width], ..*shot }).on_end();
        }
        lens(shot)
    }

    pub(crate) fn toy_frame(&self) -> Option<[[f32; 2]; 2]> {
        self.toy().and_then(|(toy, world)| toy.frame(world))
    }

    /// Replaces what is in `frame` with the scene.
    pub fn draw(&self, shot: &Shot, frame: &mut Frame) {
        let (optics, title) = ((self.lens(shot), *shot), self.scene.title().unwrap_or_default());
        in_world!(self.scene.world(), world => self.sight.draw(world, optics, frame, |canvas| {
            if let Some(band) = &self.band {
                band.draw(canvas, world.time() - f64::from(1.0 - shot.between) * world.dt());
            }
            match self.toy() {
                Some((toy, world)) => toy.draw(world, canvas),
                None => {
                    canvas.world();
                    self.sight.draw_caption(title, canvas);
                }
            }
        }));
        frame.title.push_str(title);
        frame.description.push_str(self.scene.description().unwrap_or_default());
    }

    /// How a formula's value is spread over a group, or over all bodies, in so many `bins`.
    pub fn histogram(
        &self,
        formula: &str,
        group: Option<&str>,
        bins: usize,
    ) -> impel::Result<Histogram> {
        let on = group.map(impel::Selection::from);
        in_world!(self.scene.world(), world => Histogram::of(world, &formula.into(), on.as_ref(), bins, None))
    }

    /// The body under a pixel of a shot, or within `reach` pixels of it.
    pub fn pick(&self, shot: &Shot, pixel: [f32; 2], reach: f32) -> Option<BodyId> {
        let optics = (self.lens(shot), *shot);
        in_world!(self.scene.world(), world => self.sight.pick(world, optics, pixel, reach))
    }

    /// Live alt text: the scene's description, and then what is on screen now.
    pub fn describe(&self) -> String {
        let shot = Shot::new(self.view().size());
        let now = match self.toy() {
            Some((toy, world)) => toy.describe(world, &self.palette()),
            None => {
                let lens = self.lens(&shot);
                in_world!(self.scene.world(), world => self.sight.describe(world, &lens, &shot))
            }
        };
        format!("{} {now}", self.scene.description().unwrap_or_default().trim())
            .trim_start()
            .to_owned()
    }

    fn toy(&self) -> Option<(&dyn Toy, &World2)> {
        self.toy.as_deref().zip(self.scene.world().get())
    }
}
