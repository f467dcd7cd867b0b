//! The outlines in an SVG drawing, as polylines in viewBox units.
//!
//! usvg resolves shapes, styles, `<use>` and transforms. It sees only a copy of the drawing
//! that [`geometry`] has cut down to those, after [`budget`] has bounded the work, so no
//! drawing can make it open a file or run for long.

mod budget;
mod css;
mod flatten;
mod geometry;

use usvg::roxmltree::{Document, ParsingOptions};

use super::{DataFile, Outline};
use crate::{Error, Warning};

/// The default distance of a chord from its curve, as a share of the drawing's diagonal.
const RELATIVE_TOLERANCE: f64 = 1.0 / 4000.0;

/// Effects refer to elements that the copy leaves out, and a broken reference hides a shape.
const NO_EFFECTS: &str =
    "* { filter: none !important; mask: none !important; clip-path: none !important }";

/// Reads every visible shape. `tolerance` is how far a chord may lie from its curve.
pub(crate) fn read(
    file: DataFile<'_>,
    tolerance: Option<f64>,
    most_segments: usize,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Outline>, Error> {
    let xml = parse(file)?;
    budget::check(file, &xml, most_segments)?;
    let copy = geometry::copy(file, &xml)?;

    let options = usvg::Options { style_sheet: Some(NO_EFFECTS.into()), ..Default::default() };
    let mut resolvers = usvg::Resolvers::default();
    resolvers.image_href.resolve_data = Box::new(|_, _, _, _| None);
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let whole = xml.root_element().range();
    let tree = usvg::Tree::from_str(&copy.text, &options, &resolvers)
        .map_err(|error| file.error(whole.clone(), format!("cannot read the drawing: {error}")))?;

    // Bare geometry is filled too, by default, but its author did not draw the closing edge.
    let mut shapes = flatten::Shapes::collect(tree.root(), copy.origin, copy.text.contains("fill"));
    if copy.has_page {
        shapes.drop_backdrops([tree.size().width(), tree.size().height()].map(f64::from));
    }
    let tolerance = tolerance.unwrap_or(shapes.diagonal() * RELATIVE_TOLERANCE);
    let outlines = shapes
        .outlines(tolerance, most_segments)
        .ok_or_else(|| budget::too_many_segments(file, whole.clone(), most_segments))?;

    let help = "convert text and images to paths in the editor";
    if outlines.is_empty() {
        let empty = file.error(whole, "the drawing has no visible path or shape");
        return Err(empty.with_help_if(copy.unread.map(|_| help)));
    }
    warnings.extend(copy.unread.map(|element| {
        file.error(element, "text, images and other files make no walls").with_help(help).into()
    }));
    Ok(outlines)
}

fn parse<'a>(file: DataFile<'a>) -> Result<Document<'a>, Error> {
    if file.text.trim().is_empty() {
        return Err(file.error(0..0, "the drawing is empty"));
    }
    budget::check_entities(file)?;
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: budget::MOST_NODES, ..Default::default() };
    let xml = Document::parse_with_options(file.text, options).map_err(|error| {
        let place = error.pos();
        let message = error.to_string().replace(&format!(" at {place}"), "");
        let lines = file.text.split_inclusive('\n').take(place.row as usize - 1);
        let line = &file.text[lines.map(str::len).sum()..];
        let column = line.char_indices().nth(place.col as usize - 1).map_or(0, |(at, _)| at);
        file.error_in(&line[column..column], format!("this is not valid SVG: {message}"))
    })?;
    let root = xml.root_element();
    if root.tag_name().name() != "svg" {
        let message = format!("a drawing starts with `<svg>`, not `<{}>`", root.tag_name().name());
        return Err(file.error(root.range(), message));
    }
    Ok(xml)
}
