//! How each body looks, from its own keys, its groups and the `[view]` table.

use impel::params::ParamType;
use impel::{BodyId, BodyKey, BodyView, Role, Selection, World};
use impel_picture::{Color, Palette, SHAPE_CONTRAST};

use super::forms::Forms;
use super::settings::{Figure, Style};
use super::shading::{ColorBy, Shading};
use super::{Sight, liquid, paint};

/// A blue that is deep enough for the palettes' colours to stand out on it.
const WATER: Color = Color::hex(0x2b7de0);
/// A liquid that is coloured along a ramp has this many bands, since each is an outline of its own.
const BANDS: usize = 8;

/// What a body shares with the others of its groups.
#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub style: Option<&'a Style>,
    /// Its place among the shadings.
    shading: usize,
    pub group_color: Color,
    /// Whether a force steers it.
    pub steered: bool,
    /// The length of its trail, in seconds.
    pub trails: f32,
}

pub(super) struct Looks<'a, const D: usize> {
    pub world: &'a World<D>,
    pub sight: &'a Sight,
    pub palette: Palette,
    pub forms: Forms<'a, D>,
    /// The colour of a liquid that is given none.
    water: Color,
    /// The colours that a liquid may have under each shading. With no liquid there are none.
    bands: Vec<[Color; BANDS]>,
    /// The groups of the first body of such a liquid.
    water_groups: Option<&'a [String]>,
    /// Whom each steering force acts on; with no selection, on all.
    steering: Vec<Option<Selection>>,
    /// Bodies that a style or a steering force names singly, in order.
    singled_out: Vec<BodyId>,
    /// That of each style, and last the view's own.
    shadings: Vec<Shading<'a, D>>,
    /// The first id, and one over the span of ids.
    ids: (u64, f32),
}

impl<'a, const D: usize> Looks<'a, D> {
    pub fn new(sight: &'a Sight, world: &'a World<D>) -> Self {
        let steering: Vec<_> = (world.forces().map(|(_, force)| force))
            .filter(|force| force.role() == Role::Steering)
            .map(|force| Selection::read(force.to_value().get("on")?).ok())
            .collect();
        let styled = sight.view.style.iter().map(|style| BodyKey::from(style.on.as_str()));
        let named = steering.iter().flatten().flat_map(|on| on.keys()).cloned().chain(styled);
        let mut singled_out: Vec<_> = named.filter_map(|key| Some(world.body(key)?.id())).collect();
        singled_out.sort_unstable();
        let id = |body: Option<BodyView<'_, D>>| body.map_or(0, |body| body.id().number());
        let (first, last) = (id(world.bodies().next()), id(world.bodies().next_back()));
        let ids = (first, 1.0 / (last - first).max(1) as f32);
        let (palette, speeds) = (sight.view.palette(), sight.speeds(world));
        let styles = sight.view.style.iter().map(Some).chain([None]);
        let shadings: Vec<_> =
            styles.map(|style| Shading::new(&sight.view, style, &palette, speeds, world)).collect();
        let has_own_figure = |body: BodyId| {
            let mut styles = sight.view.style.iter().filter(|style| style.shape.is_some());
            styles.any(|style| world.body(body).is_some_and(|it| it.is_in(&style.on)))
        };
        let forms = Forms::of(world, has_own_figure);
        let is_water_seen = WATER.contrast(palette.background) >= SHAPE_CONTRAST;
        let water = if is_water_seen { WATER } else { palette.compressed };
        let banded = |shading: &Shading<'_, D>| {
            std::array::from_fn(|band| {
                Color::along(&shading.ramp, band as f32 / (BANDS - 1) as f32)
            })
        };
        let bands = shadings.iter().filter(|_| !forms.liquid.is_empty()).map(banded).collect();
        let plain = forms.liquid.iter().find(|(body, _)| body.color().is_none());
        let water_groups = plain.map(|(body, _)| body.groups());
        Self {
            world,
            sight,
            palette,
            forms,
            water,
            bands,
            water_groups,
            steering,
            singled_out,
            shadings,
            ids,
        }
    }

    /// That of a look; or with none, the view's own.
    #[inline(always)]
    pub fn shading(&self, look: Option<&Look<'_>>) -> &Shading<'a, D> {
        &self.shadings[look.map_or(self.shadings.len() - 1, |look| look.shading)]
    }

    /// Calls `visit` with every body and its look, in order of id.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(BodyView<'a, D>, &Look<'a>)) {
        // Bodies of the same groups come in long runs, and share one list of them.
        let mut known: Option<(&[String], Look<'a>)> = None;
        let mut singles = &self.singled_out[..];
        for body in self.world.bodies() {
            let groups = body.groups();
            let mut is_single = false;
            while singles.first().is_some_and(|single| *single <= body.id()) {
                (is_single, singles) = (true, &singles[1..]);
            }
            if is_single || !known.as_ref().is_some_and(|(list, _)| std::ptr::eq(*list, groups)) {
                known = Some((groups, self.look(body, is_single)));
            }
            if let Some((_, look)) = &known {
                visit(body, look);
            }
            if is_single {
                known = None;
            }
        }
    }

    pub fn look(&self, body: BodyView<'a, D>, is_single: bool) -> Look<'a> {
        let (groups, own_name) = (body.groups(), is_single.then(|| body.name()).flatten());
        let is_called =
            |name: &str| own_name.as_deref() == Some(name) || groups.iter().any(|own| own == name);
        let is_meant = |key: &BodyKey| match key {
            BodyKey::Name(name) => is_called(name),
            _ => is_single && *key == body.id().into(),
        };
        let acts =
            |on: &Option<Selection>| on.as_ref().is_none_or(|on| on.keys().iter().any(is_meant));
        let styles = &self.sight.view.style;
        let shading = styles.iter().rposition(|style| is_called(&style.on)).unwrap_or(styles.len());
        let style = styles.get(shading);
        Look {
            style,
            shading,
            group_color: self.palette.nth(self.sight.group_number(groups)),
            steered: self.steering.iter().any(acts),
            trails: style.and_then(|style| style.trails).unwrap_or(self.sight.view.trails),
        }
    }

    #[inline(always)]
    pub fn color(&self, body: BodyView<'_, D>, look: &Look<'_>) -> Color {
        if let Some(color) = body.color().or(look.style.and_then(|style| style.color)) {
            return paint(color);
        }
        let shading = self.shading(Some(look));
        let share = match (shading.by, &shading.color) {
            (_, Some(formula)) => shading.span.share(formula.of(body)),
            _ if body.is_fixed() && !self.sight.is_held(body.id()) => return self.palette.ink,
            (ColorBy::Group | ColorBy::Formula(_), _) => return look.group_color,
            (ColorBy::Speed, _) => {
                let [low, high] = shading.span.0.map(|end| end as f32);
                (body.velocity().length() - low) / (high - low)
            }
            (ColorBy::Heading, _) => 0.5 + 0.5 * body.velocity().direction().x(),
            (ColorBy::Index, _) => (body.id().number() - self.ids.0) as f32 * self.ids.1,
        };
        Color::along(&shading.ramp, share)
    }

    /// Whether a body takes its colour from a ramp.
    #[inline]
    pub fn is_on_ramp(&self, body: BodyView<'_, D>, look: &Look<'_>) -> bool {
        let own = body.color().or(look.style.and_then(|style| style.color));
        own.is_none() && *self.shading(Some(look)).by != ColorBy::Group
    }

    /// As [`color`](Self::color), but the first group that is a liquid is as blue as water.
    #[inline]
    pub fn liquid_color(&self, body: BodyView<'_, D>, look: &Look<'_>) -> Color {
        let color = self.color(body, look);
        if body.color().or(look.style.and_then(|style| style.color)).is_some() {
            return color;
        }
        if self.is_on_ramp(body, look) {
            let bands = &self.bands[look.shading];
            return bands[liquid::nearest(bands, color)];
        }
        let is_water = |groups: &[String]| {
            std::ptr::eq(groups, body.groups()) || groups.first() == body.groups().first()
        };
        if self.water_groups.is_some_and(is_water) { self.water } else { color }
    }

    #[inline(always)]
    pub fn figure(&self, body: BodyView<'_, D>, look: &Look<'_>) -> Figure {
        let is_fixed = body.is_fixed() && !self.sight.is_held(body.id());
        match look.style.and_then(|style| style.shape) {
            Some(figure) => figure,
            None if (look.steered && !is_fixed) || body.faces_velocity() => Figure::Dart,
            None if is_fixed && body.radius() == 0.0 => Figure::Diamond,
            None => Figure::Disc,
        }
    }
}
