use impel::params::{ParamType, Params, Value};
use impel::{Error, Vector};

use crate::entry::{Context, Fault};
use crate::readers::svg;
use crate::spawn::joints::Joint;
use crate::spawn::layout::{Layout, Site, SpawnKind};
use crate::spawn::polygons::{self, Polygon};
use crate::spawn::shapes::Shapes;

/// 2D only: a polygon whose outline is its surface. It is `rigid`, or with a `spring` a jelly. `mass`
/// is that of the whole, and `collide` is true by default.
#[derive(Params)]
pub(crate) struct Shape {
    /// Its corners in the world, in order round it. Here `holes` are in the world too.
    #[param(unit = "length", range = COORDINATE)]
    points: Option<Vec<Vector<2>>>,
    /// In place of `points`: an SVG file. Each closed outline is a shape, or a hole in the one round it.
    svg: Option<String>,
    /// Where the point (0, 0) of an `svg` lands, with its y turned to point up.
    #[param(default, unit = "length", range = COORDINATE)]
    offset: Vector<2>,
    /// The length of one viewBox unit of an `svg`.
    #[param(default = 1.0, unit = "length", range = POSITIVE_LENGTH)]
    scale: f64,
    /// With `svg`: how far an edge may stray from its curve; by default, 1/4000 of the drawing.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    tolerance: Option<f64>,
    /// Makes it one rigid body.
    #[param(default = false)]
    rigid: bool,
    /// About how far apart a jelly's bodies are. By default a plump shape gets about 60 of them.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    spacing: Option<f32>,
    /// The indices of the bodies to fix; -1 is the last.
    #[param(default)]
    pin: Vec<i64>,
}

impl<const D: usize> SpawnKind<D> for Shape {
    const JOINTS: &'static [(Joint, bool)] = &[(Joint::Spring, false), (Joint::Gas, false)];

    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        if D != 2 {
            return Err(Error::invalid("shapes are only in 2D").at("kind").into());
        }
        self.check_together(site.entry)?;
        let polygons = match (&self.points, &self.svg) {
            (Some(points), _) => {
                let holes = site.entry.get("holes").map_or(Ok(Vec::new()), Vec::read);
                let holes = holes.map_err(|error| error.at("holes"))?;
                vec![Polygon { points: points.clone(), holes }]
            }
            (None, Some(file)) => self.drawn(file, site.context)?,
            (None, None) => {
                let help = "give the shape `points`, or an `svg`";
                return Err(impel::internal::missing("points").with_help(help).into());
            }
        };
        let (spacing, pin, is_drawn) = (self.spacing, self.pin.clone(), self.svg.is_some());
        Ok(Layout {
            shapes: Some(Shapes { polygons, spacing, pin, is_drawn }),
            ..Layout::default()
        })
    }
}

impl Shape {
    fn check_together(&self, entry: &Value) -> impel::Result<()> {
        let refuse = |keys: &[&str], message: &str| {
            let given = keys.iter().find(|key| entry.get(key).is_some());
            given.map_or(Ok(()), |&key| Err(Error::invalid(message).at(key)))
        };
        match self.svg {
            Some(_) => refuse(&["points", "holes"], "cannot be given with `svg`")?,
            None => {
                refuse(&["offset", "scale", "tolerance"], "applies only to a shape with `svg`")?
            }
        }
        refuse(&["outline"], "a shape has its outline from `points` or `svg`")?;
        if self.rigid {
            refuse(&["spring"], "cannot go with `rigid`: a shape is either rigid or a jelly")?;
            refuse(&["spacing", "gas"], "applies only to a jelly, and this shape is `rigid`")
        } else if entry.get("spring").is_none() {
            let help = "add `rigid = true`, or for a jelly `spring = { stiffness = 100 }`";
            Err(Error::invalid("a shape needs either `rigid` or `spring`").with_help(help))
        } else {
            Ok(())
        }
    }

    /// The polygons of a drawing, placed as a wall's are.
    fn drawn(&self, file: &str, context: &mut Context<'_>) -> Result<Vec<Polygon>, Fault> {
        let tolerance = self.tolerance.map(|length| length / self.scale);
        let most = context.limits.wall_segments;
        let outlines = context
            .read("svg", file, |file, warnings| svg::read(file, tolerance, most, warnings))?;
        let [left, top] = self.offset.to_array().map(f64::from);
        let place = |&[x, y]: &[f64; 2]| {
            Vector::new([(left + self.scale * x) as f32, (top - self.scale * y) as f32])
        };
        // A path that is left open is still painted as if it were closed.
        let closed = outlines.iter().filter(|line| line.closed || line.is_filled);
        let rings = closed.map(|line| line.points.iter().map(place).collect());
        let polygons = polygons::nested(rings.collect()).map_err(|error| error.at("svg"))?;
        let help = "close its paths, or turn their strokes into paths, in the editor";
        if polygons.is_empty() {
            let error =
                Error::invalid(format!("`{file}` has no closed outline to make a shape of"));
            return Err(error.with_help(help).at("svg").into());
        }
        if outlines.iter().any(|line| !line.closed && !line.is_filled) {
            let warning = crate::Error::new(format!("the open paths in `{file}` make no shapes"));
            context.warnings.push(warning.with_help(help).into());
        }
        Ok(polygons)
    }
}
