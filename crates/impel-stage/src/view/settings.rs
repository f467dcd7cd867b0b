//! The `[view]` table.

use std::cmp::max_by;

use impel::params::{Choice, Params};
use impel::{Color, Error, Formula, Result, World};
use impel_picture::{MAX_SIDE, Palette, TEXT_CONTRAST};
use impel_scene::{Scene, Warning, in_world};

use super::grids::GridLook;
use super::notices::Notice;
use super::plots::Plot;
use super::shading::{ColorBy, Ramp, Span};
use crate::blame;

/// Of styles, grids, plots or texts. Each is drawn in every frame, and some keep a past of their own.
const MOST_ENTRIES: usize = 100;

/// How a scene is drawn. Nothing here changes how it moves.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(check = View::check, constructor = unchecked)]
pub struct View {
    /// The width and height of a picture.
    #[param(default = vec![960, 540], unit = "pixels", range = between(1.0, MAX_SIDE as f64))]
    #[param(no_builder)]
    size: Vec<u32>,
    /// The set of colours. Each meets WCAG level AA on its own background.
    #[param(default = PaletteName::Night, no_builder)]
    palette: PaletteName,
    /// A background in place of the palette's. If the palette cannot be read on it, one that can
    /// takes its place.
    #[param(no_builder)]
    background: Option<Color>,
    /// A colour that the background blends into towards the bottom, as a sky does.
    #[param(no_builder)]
    pub(super) horizon: Option<Color>,
    /// The lowest corner of what is in view. Without it, the view fits the bounds, or else follows
    /// the bodies.
    #[param(unit = "length", range = COORDINATE, no_builder)]
    pub(super) min: Option<Vec<f32>>,
    /// The highest corner of what is in view.
    #[param(unit = "length", range = COORDINATE, no_builder)]
    pub(super) max: Option<Vec<f32>>,
    /// Magnifies the view about its centre.
    #[param(default = 1.0, range = between(0.01, 100.0), no_builder)]
    pub(super) zoom: f32,
    /// What decides the colour of a body that has none of its own: its `group`; or along the ramp, its
    /// `speed`, its `heading` from left to right, its `index`, or a formula.
    #[param(default = ColorBy::Group, no_builder)]
    pub(super) color_by: ColorBy,
    /// Two or more colours, in place of the palette's ramp.
    #[param(no_builder)]
    pub(super) ramp: Option<Ramp>,
    /// The values of a formula at the two ends of the ramp. Without it, they are its least and greatest.
    #[param(no_builder)]
    pub(super) range: Option<Span>,
    /// A formula that multiplies the size at which each body is drawn.
    #[param(no_builder)]
    pub(super) size_by: Option<Formula>,
    /// With `add`, bodies and trails shine as light does, so that a crowd of faint ones glows.
    #[param(default = Blending::Normal, no_builder)]
    pub(super) blend: Blending,
    /// The speeds at the two ends of the colour ramp. Without it, they follow the bodies.
    #[param(unit = "length/s", range = NON_NEGATIVE, no_builder)]
    pub(super) speeds: Option<Vec<f32>>,
    /// How far back in time a moving body's trail reaches.
    #[param(default = 0.0, unit = "s", range = between(0.0, 600.0), no_builder)]
    pub(super) trails: f32,
    /// The radius at which a body of radius 0 is drawn, in a picture 540 pixels high. Without it,
    /// more bodies are drawn smaller.
    #[param(unit = "pixels", range = between(0.1, 100.0), no_builder)]
    pub(super) dot: Option<f32>,
    /// The share of its rest length by which a spring must change to be drawn as fully stretched
    /// or compressed.
    #[param(default = 0.25, range = POSITIVE, no_builder)]
    pub(super) strain: f32,
    /// Whether to draw targets, paths, regions, rails and emitters.
    #[param(default = true, no_builder)]
    pub(super) guides: bool,
    /// Whether to write each body's name beside it, where there is room.
    #[param(default = false, no_builder)]
    pub(super) labels: bool,
    /// Whether an exported picture shows the scene's title.
    #[param(default = true, no_builder)]
    pub(super) caption: bool,
    /// Whether to show a key to the colours. Without it, an exported picture has one for speed or a formula,
    /// if it has a caption.
    #[param(no_builder)]
    pub(super) legend: Option<bool>,
    /// Where a 3D scene is seen from.
    #[param(default = Eye::unchecked(), no_builder)]
    pub(super) camera: Eye,
    /// The look of particular groups or bodies. The last that applies to a body counts. There
    /// are at most 100.
    #[param(default, no_builder)]
    pub(super) style: Vec<Style>,
    /// The grids to draw, from the back to the front; by default, all.
    #[param(no_builder)]
    pub(super) grid: Option<Vec<GridLook>>,
    /// Charts that are drawn over the scene.
    #[param(default, no_builder)]
    pub(super) plot: Vec<Plot>,
    /// Words that are written over the scene.
    #[param(default, no_builder)]
    pub(super) text: Vec<Notice>,
}

/// Where a 3D scene is seen from.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(constructor = unchecked)]
pub(super) struct Eye {
    /// The turn about the y axis. At 0 the camera looks along -z.
    #[param(default = 0.5, unit = "rad", no_builder)]
    pub yaw: f32,
    /// How far above the horizon the camera is.
    #[param(default = 0.3, unit = "rad", range = between(-1.571, 1.571), no_builder)]
    pub pitch: f32,
    /// How fast the camera circles the scene.
    #[param(default = 0.0, unit = "rad/s", range = between(-10.0, 10.0), no_builder)]
    pub turn: f32,
    /// The strength of perspective, as an angle of view; 0 has none.
    #[param(default = 0.8, unit = "rad", range = between(0.0, 2.5), no_builder)]
    pub fov: f32,
}

/// The look of a group or a body.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(constructor = unchecked)]
pub(super) struct Style {
    /// The name of a group or a body.
    #[param(no_builder)]
    pub on: String,
    /// Its outline. Without it, an agent is a dart, a fixed point a diamond, and the rest discs.
    #[param(no_builder)]
    pub shape: Option<Figure>,
    /// Its colour.
    #[param(no_builder)]
    pub color: Option<Color>,
    /// In place of the view's.
    #[param(no_builder)]
    pub color_by: Option<ColorBy>,
    /// In place of the view's.
    #[param(no_builder)]
    pub ramp: Option<Ramp>,
    /// In place of the view's.
    #[param(no_builder)]
    pub range: Option<Span>,
    /// In place of the view's.
    #[param(no_builder)]
    pub size_by: Option<Formula>,
    /// In place of the view's.
    #[param(no_builder)]
    pub blend: Option<Blending>,
    /// Its radius in a picture 540 pixels high, in place of its true one.
    #[param(unit = "pixels", range = between(0.1, 1000.0), no_builder)]
    pub size: Option<f32>,
    /// The radius of a halo, as a multiple of its own.
    #[param(default = 0.0, range = between(0.0, 100.0), no_builder)]
    pub glow: f32,
    /// The length of its trail, in place of the view's.
    #[param(unit = "s", range = between(0.0, 600.0), no_builder)]
    pub trails: Option<f32>,
}

/// The outline of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub(crate) enum Figure {
    Disc,
    Ring,
    Dart,
    Square,
    Diamond,
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub(super) enum Blending {
    Normal,
    Add,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
enum PaletteName {
    Night,
    Paper,
    Ember,
    Dusk,
}

impl View {
    /// A scene's `[view]`, checked against its world.
    pub(crate) fn of(scene: &Scene) -> Result<Self, impel_scene::Error> {
        let view = scene.read_table::<Self>("view")?.unwrap_or_default();
        let dimensions = scene.world().dimensions();
        for (path, corner) in [("view.min", &view.min), ("view.max", &view.max)] {
            if corner.as_ref().is_some_and(|corner| corner.len() != dimensions) {
                return Err(scene.error_at(path, format!("must be a list of {dimensions} numbers")));
            }
        }
        in_world!(scene.world(), world => view.check_names(world))
            .map_err(|(path, error)| blame(scene, &format!("view.{path}"), &error.into()))?;
        Ok(view)
    }

    /// Refuses a formula or a grid that the world does not know, and gives its path.
    fn check_names<const D: usize>(&self, world: &World<D>) -> Result<(), (String, Error)> {
        let styles =
            self.style.iter().zip(0..).map(|(style, at)| {
                (format!("style[{at}]."), style.color_by.as_ref(), &style.size_by)
            });
        for (path, color_by, size_by) in
            styles.chain([(String::new(), Some(&self.color_by), &self.size_by)])
        {
            for (key, formula) in
                [("color_by", color_by.and_then(ColorBy::formula)), ("size_by", size_by.as_ref())]
            {
                let checked = formula
                    .into_iter()
                    .try_for_each(|formula| world.evaluator(formula, &[]).map(drop));
                checked.map_err(|error| {
                    (format!("{path}{key}"), ColorBy::advise(error, key, formula))
                })?;
            }
        }
        let grids = self
            .grid
            .iter()
            .flatten()
            .zip(0..)
            .map(|(grid, at)| ("grid", at, grid.check_names(world)));
        let plots =
            self.plot.iter().zip(0..).map(|(plot, at)| ("plot", at, plot.check_names(world)));
        let texts =
            self.text.iter().zip(0..).map(|(text, at)| ("text", at, text.check_names(world)));
        grids.chain(plots).chain(texts).try_for_each(|(list, at, checked)| {
            checked.map_err(|(key, error)| (format!("{list}[{at}].{key}"), error))
        })
    }

    /// A warning for each style that names nothing, and for a body that cannot be seen.
    pub(crate) fn warnings(&self, scene: &Scene) -> Vec<Warning> {
        let names_something =
            |name: &str| in_world!(scene.world(), world => impel::internal::is_known(world, name));
        let idle = self.style.iter().enumerate().filter(|(_, style)| !names_something(&style.on));
        let idle = idle.map(|(index, style)| {
            let message = format!("no body or group is called `{}`", style.on);
            scene.error_at(&format!("view.style[{index}].on"), message).into()
        });
        idle.chain(self.camouflage(scene)).collect()
    }

    fn camouflage(&self, scene: &Scene) -> Option<Warning> {
        const INVISIBLE: f32 = 1.3;
        let background = self.palette().background;
        // A clear colour is meant not to be seen.
        let is_lost = |color: &Color| {
            color.to_array()[3] == 255 && super::paint(*color).contrast(background) < INVISIBLE
        };
        let own = in_world!(scene.world(), world => {
            let bodies = world.bodies().filter_map(|body| body.color());
            bodies.chain(world.walls().filter_map(|wall| wall.color())).find(is_lost)
        });
        let color = own.or(self.style.iter().filter_map(|style| style.color).find(is_lost))?;
        let message =
            format!("the colour {color} can hardly be seen on the background {background}");
        let help = "change the colour, or set `palette` or `background` in [view]";
        Some(scene.error_at("view", message).with_help(help).into())
    }

    /// Each length of trail that some body may have.
    pub(super) fn trail_lengths(&self) -> Vec<f32> {
        let styled = self.style.iter().filter_map(|style| style.trails);
        let mut lengths: Vec<f32> = styled.chain([self.trails]).filter(|&s| s > 0.0).collect();
        lengths.sort_by(f32::total_cmp);
        lengths.dedup();
        lengths
    }

    /// The width and height of a picture, in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.size[0], self.size[1]]
    }

    /// The background, if it can be seen through.
    pub(super) fn tint(&self) -> Option<impel_picture::Color> {
        self.background.map(super::paint).filter(|color| color.a < 255)
    }

    pub(crate) fn palette(&self) -> Palette {
        let palette = match self.palette {
            PaletteName::Night => Palette::NIGHT,
            PaletteName::Paper => Palette::PAPER,
            PaletteName::Ember => Palette::EMBER,
            PaletteName::Dusk => Palette::DUSK,
        };
        let Some(color) = self.background else { return palette };
        let background = super::paint(color).over(palette.background);
        let contrast = |palette: &Palette| palette.ink.contrast(background);
        let other =
            max_by(Palette::NIGHT, Palette::PAPER, |a, b| contrast(a).total_cmp(&contrast(b)));
        Palette { background, ..if contrast(&palette) < TEXT_CONTRAST { other } else { palette } }
    }

    fn check(&self) -> Result<()> {
        let refuse = |key: &str, message: &str| Err(Error::invalid(message).at(key));
        if self.size.len() != 2 {
            return refuse("size", "must be a width and a height, such as [960, 540]");
        }
        let lengths = [
            ("style", self.style.len()),
            ("grid", self.grid.as_ref().map_or(0, Vec::len)),
            ("plot", self.plot.len()),
            ("text", self.text.len()),
        ];
        if let Some((list, _)) = lengths.into_iter().find(|(_, length)| *length > MOST_ENTRIES) {
            return refuse(list, &format!("a view can have at most {MOST_ENTRIES} {list}s"));
        }
        if self.speeds.as_ref().is_some_and(|ends| ends.len() != 2 || ends[0] >= ends[1]) {
            return refuse("speeds", "must be a low speed and a higher one, such as [0, 50]");
        }
        match (&self.min, &self.max) {
            (Some(_), None) => refuse("min", "needs `max` too"),
            (None, Some(_)) => refuse("max", "needs `min` too"),
            (Some(min), Some(max)) if min.iter().zip(max).any(|(low, high)| low >= high) => {
                refuse("max", "must be above `min` on every axis")
            }
            _ => Ok(()),
        }
    }
}

impl Default for View {
    fn default() -> Self {
        Self::unchecked()
    }
}
