//! A frame as an SVG drawing.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::{
    Align, Blend, Color, Frame, Layer, Mark, Polygon, Shape, Text, lettering::BASELINE, mark::DART,
};

/// Writes `frame` as SVG. Its title and description become the drawing's, and text stays text.
pub fn write_svg(frame: &Frame, mut out: impl Write) -> io::Result<()> {
    let [width, height] = frame.size;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="Ubuntu, system-ui, sans-serif">"#
    )?;
    for (tag, text) in [("title", &frame.title), ("desc", &frame.description)] {
        if !text.is_empty() {
            writeln!(out, "<{tag}>{}</{tag}>", Escaped(text))?;
        }
    }
    writeln!(
        out,
        r#"<rect width="{width}" height="{height}" {}/>"#,
        fill(frame.tint.unwrap_or(frame.background))
    )?;
    if frame.marks().iter().any(|mark| mark.blend == Blend::Add) {
        // An editor that lacks the second has the first, which looks much the same.
        writeln!(
            out,
            "<style>.light>*{{mix-blend-mode:screen;mix-blend-mode:plus-lighter}}</style>"
        )?;
    }
    let mut glows = std::collections::HashSet::new();
    for layer in frame.layers() {
        match layer {
            Layer::Marks(marks) => {
                for run in marks.chunk_by(|a, b| a.blend == b.blend) {
                    let is_light = run[0].blend == Blend::Add;
                    write!(out, "{}", if is_light { "<g class=\"light\">\n" } else { "" })?;
                    for mark in run {
                        if mark.shape == Shape::Glow && glows.insert(mark.color) {
                            write_gradient(mark.color, &mut out)?;
                        }
                        write_mark(mark, &mut out)?;
                    }
                    write!(out, "{}", if is_light { "</g>\n" } else { "" })?;
                }
            }
            Layer::Image(image) => {
                let [[left, top], [right, bottom]] = image.corners;
                let [x, y, width, height] = [left, top, right - left, bottom - top].map(Px);
                let png = BASE64_STANDARD.encode(image.to_png()?);
                writeln!(
                    out,
                    r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" href="data:image/png;base64,{png}"/>"#
                )?;
            }
            Layer::Polygon(polygon) => write_polygon(polygon, &mut out)?,
            Layer::Text(text) => write_text(text, &mut out)?,
        }
    }
    writeln!(out, "</svg>")
}

fn write_polygon(polygon: &Polygon, out: &mut impl Write) -> io::Result<()> {
    write!(out, r#"<path d=""#)?;
    polygon.rings.iter().try_for_each(|ring| write!(out, "{}z", Path(ring)))?;
    write!(out, r#"" {}"#, fill(polygon.color))?;
    if let Some(edge) = polygon.edge {
        let paint = paint("stroke", "stroke-opacity", edge.color);
        write!(out, r#" {paint} stroke-width="{}" stroke-linejoin="round""#, Px(edge.width))?;
    }
    writeln!(out, "/>")
}

fn write_mark(mark: &Mark, out: &mut impl Write) -> io::Result<()> {
    let Mark { center: [x, y], axis: [ax, ay], reach, breadth, stroke, color, shape, .. } = *mark;
    let place =
        |[along, across]: [f32; 2]| [x + along * ax - across * ay, y + along * ay + across * ax];
    let circle = |radius| format!(r#"circle cx="{}" cy="{}" r="{}""#, Px(x), Px(y), Px(radius));
    // SVG centres a stroke on its path, and a mark's lies inside its edge.
    let hollow = stroke > 0.0 && stroke < reach.min(breadth);
    let inset = if hollow { stroke / 2.0 } else { 0.0 };
    let paint = if hollow { pen(color, stroke) } else { fill(color) };
    match shape {
        Shape::Disc => writeln!(out, "<{} {paint}/>", circle(reach - inset)),
        Shape::Glow => writeln!(out, r#"<{} fill="url(#{})"/>"#, circle(reach), glow_id(color)),
        Shape::Dart => {
            let [tip, wing, notch] = DART.map(|corner| corner.map(|part| part * (reach - inset)));
            let corners = [tip, wing, notch, [wing[0], -wing[1]]].map(place);
            let join = if hollow { r#" stroke-linejoin="round""# } else { "" };
            writeln!(out, r#"<path d="{}z" {paint}{join}/>"#, Path(&corners))
        }
        Shape::Box => {
            let (a, b) = (reach - inset, breadth - inset);
            let corners = [[a, b], [-a, b], [-a, -b], [a, -b]].map(place);
            writeln!(out, r#"<path d="{}z" {paint}/>"#, Path(&corners))
        }
        Shape::Line => {
            let ends = [[-reach, 0.0], [reach, 0.0]].map(place);
            write!(out, r#"<path d="{}" {} "#, Path(&ends), pen(color, 2.0 * breadth))?;
            if stroke > 0.0 {
                writeln!(out, r#"stroke-dasharray="{}"/>"#, Px(stroke))
            } else {
                writeln!(out, r#"stroke-linecap="round"/>"#)
            }
        }
    }
}

fn glow_id(color: Color) -> String {
    format!("glow-{:08x}", u32::from_be_bytes(color.to_array()))
}

fn write_gradient(color: Color, out: &mut impl Write) -> io::Result<()> {
    write!(out, r#"<radialGradient id="{}">"#, glow_id(color))?;
    let unit = Mark::glow([0.0; 2], 1.0, color);
    for offset in (0..=8u8).map(|stop| f32::from(stop) / 8.0) {
        let paint = paint("stop-color", "stop-opacity", color.faded(unit.coverage(offset, 0.0)));
        write!(out, r#"<stop offset="{offset}" {paint}/>"#)?;
    }
    writeln!(out, "</radialGradient>")
}

fn write_text(text: &Text, out: &mut impl Write) -> io::Result<()> {
    let anchor = match text.align {
        Align::Left => "start",
        Align::Center => "middle",
        Align::Right => "end",
    };
    let (x, y) = (Px(text.position[0]), Px(text.position[1] + BASELINE * text.size));
    writeln!(
        out,
        r#"<text x="{x}" y="{y}" font-size="{}" text-anchor="{anchor}" xml:space="preserve" {}>{}</text>"#,
        Px(text.size),
        fill(text.color),
        Escaped(&text.content)
    )
}

/// Opacity gets its own attribute: many editors cannot read `#rrggbbaa`.
fn paint(name: &str, opacity: &str, color: Color) -> String {
    let solid = format!(r#"{name}="{}""#, Color { a: 255, ..color });
    match color.a {
        255 => solid,
        a => format!(r#"{solid} {opacity}="{}""#, Px(f32::from(a) / 255.0)),
    }
}

fn fill(color: Color) -> String {
    paint("fill", "fill-opacity", color)
}

fn pen(color: Color, width: f32) -> String {
    let paint = paint("stroke", "stroke-opacity", color);
    format!(r#"fill="none" {paint} stroke-width="{}""#, Px(width))
}

/// A number to a hundredth, with no trailing zeros.
struct Px(f32);

impl Display for Px {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (f64::from(self.0) * 100.0).round() / 100.0 + 0.0)
    }
}

struct Path<'a>(&'a [[f32; 2]]);

impl Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, &[x, y])| {
            write!(f, "{}{} {}", if index == 0 { 'M' } else { 'L' }, Px(x), Px(y))
        })
    }
}

/// Text with its markup disarmed, and without the characters that XML forbids.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '\n' | '\t' => f.write_char(letter),
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => f.write_char(' '),
            _ => f.write_char(letter),
        })
    }
}
