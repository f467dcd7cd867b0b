//! Refuses a drawing that is malformed, or small to read and huge to expand.

use std::collections::HashMap;
use std::ops::Range;

use impel::limits::NESTING;
use svgtypes::{Length, PathParser, PathSegment, SimplifyingPathParser};
use usvg::roxmltree::{Document, Node, NodeId};

use super::css;
use super::geometry::{is_kept, sheet};
use crate::Error;
use crate::readers::DataFile;

pub(super) const MOST_NODES: u32 = 4_000_000;
const MOST_ELEMENTS: u64 = 1_000_000;
/// The most text that entities or `<use>` may expand to.
const MOST_BYTES: u64 = 1 << 28;
/// The most comparisons of a style's selector with an element.
const MOST_MATCHES: u64 = 200_000_000;
/// An arc is cut into more pieces the larger it is, without bound.
const LARGEST_NUMBER: f64 = 1e9;

pub(super) fn too_many_segments(file: DataFile<'_>, at: Range<usize>, most: usize) -> Error {
    file.error(at, format!("the drawing passes the limit of {most} wall segments"))
        .with_help("simplify its paths, or give the wall a larger `tolerance`")
}

/// Illustrator declares a few short entities. Nested or heavily used ones are a bomb.
pub(super) fn check_entities(file: DataFile<'_>) -> Result<(), Error> {
    let references = file.text.matches('&').count() as u64;
    for (count, declaration) in file.text.split("<!ENTITY").skip(1).enumerate() {
        let quoted = &declaration[declaration.find(['"', '\'']).unwrap_or(declaration.len())..];
        let value = quoted.get(..1).and_then(|quote| quoted[1..].split_once(quote));
        let fits = value.is_some_and(|(value, _)| {
            !value.contains('&') && (value.len() + count) as u64 * references <= MOST_BYTES / 8
        });
        if !fits {
            return Err(file.error_in(declaration, "this entity expands past the limit"));
        }
    }
    Ok(())
}

pub(super) fn check(file: DataFile<'_>, xml: &Document<'_>, segments: usize) -> Result<(), Error> {
    let mut ids = HashMap::new();
    for (id, node) in xml.descendants().filter_map(|node| Some((node.attribute("id")?, node))) {
        ids.entry(id).or_insert(node);
    }
    let mut meter = Meter { file, ids, known: HashMap::new(), most_segments: segments };
    let size = meter.measure(xml.root_element(), 1)?;

    let styles = xml.descendants().filter(|node| node.tag_name().name() == "style");
    let mut matches = 0_u64;
    for style in styles {
        let sheet = sheet(style);
        for selector in css::rules(&sheet).into_iter().flat_map(|(list, _)| list.split(',')) {
            // Each part after the first may match any ancestor, and matching backtracks.
            let parts = selector.split_whitespace().count();
            let ways = (size.depth as u64).saturating_pow(parts.saturating_sub(1).min(64) as u32);
            matches = matches.saturating_add(ways.saturating_mul(size.elements));
        }
        if matches > MOST_MATCHES {
            return Err(
                file.error(style.range(), "this style sheet is past the limit of complexity")
            );
        }
    }
    Ok(())
}

/// What an element comes to once every `<use>` in it is expanded.
#[derive(Clone, Copy)]
struct Size {
    elements: u64,
    bytes: u64,
    segments: u64,
    depth: usize,
}

struct Meter<'a, 'input> {
    file: DataFile<'a>,
    ids: HashMap<&'a str, Node<'a, 'input>>,
    known: HashMap<NodeId, Size>,
    most_segments: usize,
}

impl<'a, 'input> Meter<'a, 'input> {
    fn measure(&mut self, node: Node<'a, 'input>, level: usize) -> Result<Size, Error> {
        let file = self.file;
        let known = self.known.get(&node.id()).copied();
        if level + known.map_or(0, |size| size.depth - 1) > NESTING {
            let message = format!("nesting is limited to {NESTING} levels, `<use>` included");
            return Err(file.error(node.range(), message));
        }
        if let Some(size) = known {
            return Ok(size);
        }
        let bytes = node.attributes().map(|attribute| attribute.value().len() as u64).sum();
        let mut size = Size { elements: 1, bytes, segments: self.segments(node)?, depth: 1 };
        let links = node.attributes().filter(|attribute| attribute.name() == "href");
        let used = links.filter_map(|link| self.ids.get(link.value().trim().strip_prefix('#')?));
        let used: Vec<_> = used.copied().filter(|_| node.tag_name().name() == "use").collect();
        for child in node.children().chain(used).filter(|child| is_kept(*child)) {
            let part = self.measure(child, level + 1)?;
            size.elements += part.elements;
            size.bytes += part.bytes;
            size.segments += part.segments;
            size.depth = size.depth.max(part.depth + 1);
            if size.segments > self.most_segments as u64 {
                return Err(too_many_segments(file, child.range(), self.most_segments));
            }
            if size.elements > MOST_ELEMENTS || size.bytes > MOST_BYTES {
                let limit = format!("{MOST_ELEMENTS} elements or {} MiB", MOST_BYTES >> 20);
                let message = format!("the drawing expands past the limit of {limit}");
                return Err(file.error(child.range(), message));
            }
        }
        self.known.insert(node.id(), size);
        Ok(size)
    }

    /// The fewest segments in an element's own shape. A viewer draws a malformed path up to its
    /// fault, but a wall with a part missing leaks, so here that is an error.
    fn segments(&self, node: Node<'_, '_>) -> Result<u64, Error> {
        let mut count = 0;
        for attribute in node.attributes().filter(|attribute| attribute.namespace().is_none()) {
            let (name, value) = (attribute.name(), attribute.value());
            let refuse = |why: String| self.file.error(attribute.range(), why);
            let malformed = |error| refuse(format!("`{name}` is malformed: {error}"));
            let too_large =
                || refuse(format!("a number here is past the limit of {LARGEST_NUMBER:e}"));
            match name {
                "d" if value.trim() != "none" => {
                    for segment in PathParser::from(value) {
                        if largest_number(segment.map_err(malformed)?) > LARGEST_NUMBER {
                            return Err(too_large());
                        }
                    }
                    let drawn = SimplifyingPathParser::from(value).flatten().filter(|segment| {
                        !matches!(segment, svgtypes::SimplePathSegment::MoveTo { .. })
                    });
                    count += drawn.take(self.most_segments + 1).count();
                }
                "points" => count += svgtypes::PointsParser::from(value).count().saturating_sub(1),
                "transform" if value.trim() != "none" => {
                    value.parse::<svgtypes::Transform>().map_err(malformed)?;
                }
                "r" | "rx" | "ry" | "width" | "height" if is_too_long(value) => {
                    return Err(too_large());
                }
                _ => {}
            }
        }
        Ok(count as u64)
    }
}

fn is_too_long(length: &str) -> bool {
    length.parse().is_ok_and(|length: Length| length.number.abs() > LARGEST_NUMBER)
}

/// The largest number that moves the pen or sizes an arc.
fn largest_number(segment: PathSegment) -> f64 {
    use PathSegment::*;
    let numbers = match segment {
        EllipticalArc { rx, ry, x, y, .. } => [rx, ry, x, y],
        MoveTo { x, y, .. } | LineTo { x, y, .. } | SmoothQuadratic { x, y, .. } => [x, y, x, y],
        CurveTo { x, y, .. } | SmoothCurveTo { x, y, .. } | Quadratic { x, y, .. } => [x, y, x, y],
        HorizontalLineTo { x, .. } => [x; 4],
        VerticalLineTo { y, .. } => [y; 4],
        ClosePath { .. } => [0.0; 4],
    };
    numbers.into_iter().fold(0.0, |largest, number| number.abs().max(largest))
}
