//! Walls from SVG: the right geometry from ordinary files, and a quick refusal of bombs.

use impel_scene::{Error, Files, Limits, Loader, Scene, Source};

use crate::{flat, refused, try_load};

fn wall(keys: &str, drawing: &str) -> Result<Scene, Error> {
    try_load(&format!("[[wall]]\nsvg = 'd.svg'\n{keys}"), &[("d.svg", drawing.as_bytes())])
}

fn svg(content: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{content}</svg>"#)
}

/// The wall's polylines, with the drawing's own y.
#[track_caller]
fn outlines(keys: &str, drawing: &str) -> Vec<Vec<[f32; 2]>> {
    let scene = wall(keys, drawing).unwrap_or_else(|error| panic!("{drawing}\n{error}"));
    let wall = flat(&scene).walls().next().unwrap();
    wall.paths().map(|path| path.map(|point| [point.x(), -point.y()]).collect()).collect()
}

#[test]
fn points_are_in_view_box_units_whatever_the_size() {
    let line = r#"<line x1="10" y1="20" x2="30" y2="40" stroke="red"/>"#;
    for root in [
        r#"width="210mm" height="297mm" viewBox="-5 5 50 70""#,
        r#"viewBox="0 0 1 1""#,
        r#"width="9""#,
        "",
    ] {
        let drawing = format!("<svg {root}>{line}</svg>");
        assert_eq!(outlines("", &drawing), [[[10.0, 20.0], [30.0, 40.0]]], "{root}");
    }
    assert_eq!(
        outlines("scale = 2\noffset = [1, -100]", &svg(line)),
        [[[21.0, 140.0], [61.0, 180.0]]]
    );
}

#[test]
fn editors_files_give_only_the_shape_that_shows() {
    let inkscape = r##"<?xml version="1.0" encoding="UTF-8" standalone="no"?>
        <svg width="100mm" height="100mm" viewBox="0 0 100 100" xmlns="http://www.w3.org/2000/svg"
          xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape">
        <defs><marker id="m"><path d="M0 0h9v9z"/></marker><filter id="f"><feGaussianBlur stdDeviation="2"/></filter></defs>
        <g inkscape:groupmode="layer" style="display:none"><circle r="5"/></g>
        <g inkscape:label="Layer 1" transform="translate(10,20)"><g transform="scale(2)">
          <path style="fill:none;stroke:#000;marker-end:url(#m);filter:url(#f)" d="m 0,0 h 5 v 5 z"/>
        </g></g></svg>"##;
    let figma = r##"<svg width="64" height="64" viewBox="0 0 64 64" fill="none" xmlns="http://www.w3.org/2000/svg">
        <g clip-path="url(#c)" mask="url(#k)"><path d="M10 20H20V30" fill="url(#p)"/></g>
        <defs><clipPath id="c"><rect width="64" height="64" fill="white"/></clipPath>
        <mask id="k"><rect width="64" height="64"/></mask><pattern id="p" width="1" height="1"><rect width="1" height="1"/></pattern></defs></svg>"##;
    let icon =
        svg(r#"<path d="M0 0h24v24H0z" fill="none"/><rect width="24" height="24" opacity="0"/>
        <rect width="24" height="24" fill-opacity="0"/><polygon points="10,20 20,20 20,30"/>"#);
    let illustrator = r##"<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/1999/xlink">]>
        <svg xmlns:xlink="&ns;" viewBox="0 0 50 50"><style><![CDATA[ .off{display:none} g > .on{fill:#f00} ]]></style>
        <defs><polygon id="t" points="0 0 10 0 10 10"/></defs><circle class="off" r="3"/><use xlink:href="#t" x="10" y="20"/></svg>"##;
    for drawing in [inkscape, figma, &icon, illustrator] {
        assert_eq!(
            outlines("", drawing),
            [[[10.0, 20.0], [20.0, 20.0], [20.0, 30.0], [10.0, 20.0]]],
            "{drawing}"
        );
    }
}

#[test]
fn an_open_stroke_stays_open() {
    for paint in [r#"fill="none" stroke="red""#, ""] {
        assert_eq!(
            outlines("", &svg(&format!(r#"<path d="M0 0L5 9L10 0" {paint}/>"#)))[0].len(),
            3
        );
    }
}

#[test]
fn curves_keep_within_the_tolerance() {
    for shape in [r#"<circle r="40"/>"#, r#"<path d="M40 0A40 40 0 1 1-40 0a40 40 0 1 1 80 0"/>"#] {
        let ring = &outlines("tolerance = 0.05", &svg(shape))[0];
        assert_eq!(ring.first(), ring.last());
        assert!(ring.len() < 100, "{} points", ring.len());
        for pair in ring.windows(2) {
            let middle = (impel::Vector::new(pair[0]) + pair[1].into()) * 0.5;
            // A cubic itself strays 0.03% of the radius from a quarter circle.
            assert!((middle.length() - 40.0).abs() < 0.05 + 0.012, "{middle:?}");
        }
    }
    // This quadratic is the parabola y = x².
    for [x, y] in &outlines("", &svg(r#"<path d="M-2 4Q0-4 2 4"/>"#))[0] {
        assert!((y - x * x).abs() < 1e-5);
    }
}

#[test]
fn no_other_file_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let other = folder.path().join("other.svg");
    std::fs::write(&other, svg(r#"<circle id="c" r="9"/>"#)).unwrap();
    let other = other.display();
    let drawing = svg(&format!(
        r#"<image href="{other}" width="9" height="9"/><use href="{other}#c"/><path d="M0 0h1"/>"#
    ));
    assert_eq!(outlines("", &drawing), [[[0.0, 0.0], [1.0, 0.0]]]);
    assert!(wall("", &drawing).unwrap().warnings()[0].message().contains("images"));
}

#[test]
fn faults_and_bombs_are_refused_by_name() {
    let doubling = (1..40)
        .map(|n| format!(r##"<g id="g{n}"><use href="#g{0}"/><use href="#g{0}"/></g>"##, n - 1));
    let doubling = format!(r#"<g id="g0"/>{}"#, doubling.collect::<String>());
    let nested = format!("{}{}", "<g>".repeat(50_000), "</g>".repeat(50_000));
    let selector = format!(
        "<style>a {}{{fill:red}}</style>{}{}",
        "g ".repeat(20),
        "<g>".repeat(60),
        "</g>".repeat(60)
    );
    let entities = format!(
        "<!DOCTYPE svg [<!ENTITY a '{}'>]><svg>{}</svg>",
        "x".repeat(50_000),
        "&a;".repeat(50_000)
    );
    for (drawing, words) in [
        (String::new(), &["d.svg", "empty"][..]),
        (svg(""), &["no visible path"]),
        (svg("<text>Hi</text>"), &["convert text"]),
        ("<svg>\n<path d='M0 0h1'>\n</svg>".into(), &["d.svg:3", "not valid SVG"]),
        ("<html/>".into(), &["<html>"]),
        (svg("\n<path d='M0 0L1 1L2 x'/>"), &["d.svg:2:7", "malformed"]),
        (svg("<path d='M0 0A1e300 1e300 0 1 1 1 0'/>"), &["limit"]),
        (svg(r##"<g id="a"><use href="#a"/></g>"##), &["64"]),
        (svg(&doubling), &["limit"]),
        (svg(&nested), &["64"]),
        (svg(&selector), &["style sheet"]),
        (entities, &["entity"]),
        ("<!DOCTYPE svg [<!ENTITY a 'x'><!ENTITY b '&a;&a;'>]><svg>&b;</svg>".into(), &["entity"]),
    ] {
        refused(wall("", &drawing), words);
    }
    refused(wall("tolerance = 1e-14", &svg("<circle r='9'/>")), &["1000000 wall segments"]);
    refused(wall("radius = 1", &svg("<circle r='9'/>")), &["scene.toml:3", "with `svg`"]);

    let files = Files::new().with("d.svg", svg("<circle r='9'/>").into_bytes());
    let source = Source::new("s", "wall = [{ svg = 'd.svg' }]").with_files(files);
    refused(
        Loader::new().limits(Limits::default().wall_segments(8)).load(&source),
        &["8 wall segments"],
    );
}

#[test]
fn a_stroke_shows_however_its_colour_is_spelt() {
    let line = [[[2.0, 8.0], [18.0, 8.0]]];
    for paint in [
        "light-dark(rgb(0, 0, 0), #fff)",
        "color(display-p3 0.9 0 0)",
        "var(--ink, red)",
        "var(--pen)",
        "rgb(0 0 0 / 50%)",
        "oklch(70% 0.1 200)",
        "currentColor",
    ] {
        for shape in [
            format!(
                r#"<path d="M2 8H18" fill="none" style="--x: 1; stroke: {paint} !important"/>"#
            ),
            format!(r#"<path d="M2 8H18" fill="none" stroke="{paint}"/>"#),
            format!(
                r#"<style>:root {{ --pen: blue }} .a {{ /* pen */ stroke: {paint}; fill: none }}</style><path class="a" d="M2 8H18"/>"#
            ),
        ] {
            assert_eq!(outlines("", &svg(&shape)), line, "{shape}");
        }
    }
    for hidden in [
        "stroke: rgb(0 0 0 / 0%)",
        "stroke: var(--no, none)",
        "--no: none; stroke: var(--no, red)",
        "stroke: light-dark(transparent, red)",
        "stroke: rgb(0 0 0 / 50%); display: none",
    ] {
        let shapes = format!(
            r#"<g fill="none" stroke="red"><path d="M2 8H18"/><circle r="3" style="{hidden}"/></g>"#
        );
        assert_eq!(outlines("", &svg(&shapes)), line, "{hidden}");
    }
}

#[test]
fn a_css_transform_moves_a_shape_or_is_refused() {
    let line = |style: &str| {
        svg(&format!(r#"<path d="M0 0H10" stroke="red" transform="scale(3)" style="{style}"/>"#))
    };
    for (style, ends) in [
        ("transform: translate(5px, 2px)", [[5.0, 2.0], [15.0, 2.0]]),
        ("transform: translateY(1in) scale(200%)", [[0.0, 96.0], [20.0, 96.0]]),
        ("transform: rotate(0.25turn)", [[0.0, 0.0], [0.0, 10.0]]),
        ("transform: rotate(180deg); transform-origin: 10px 0", [[20.0, 0.0], [10.0, 0.0]]),
        ("--by: 4px; transform: translateX(var(--by))", [[4.0, 0.0], [14.0, 0.0]]),
        ("transform: none", [[0.0, 0.0], [10.0, 0.0]]),
    ] {
        let found = &outlines("", &line(style))[0];
        let misses =
            found.iter().zip(ends).map(|(&a, b)| (impel::Vector::new(a) - b.into()).length());
        assert!(misses.sum::<f32>() < 1e-4, "{style}: {found:?}");
    }
    for style in [
        "transform: translate(50%)",
        "transform: rotateX(9deg)",
        "rotate: 9deg",
        "transform-box: fill-box",
    ] {
        refused(wall("", &line(style)), &["d.svg:1", "cannot follow", style]);
    }
    let animated =
        "<style>@keyframes k { to { transform: translate(9%) } } path:hover { rotate: 9deg }
        path { transform: translate(1px) }</style><path d='M0 0H10'/>";
    assert_eq!(outlines("", &svg(animated)), [[[1.0, 0.0], [11.0, 0.0]]]);
}

#[test]
fn the_page_behind_a_drawing_is_no_wall_but_a_frame_is() {
    let count = |first: &str| {
        outlines("", &svg(&format!(r#"{first}<path d="M2 8H18" stroke="red"/>"#))).len()
    };
    for page in [
        r#"<rect width="100%" height="100%" style="fill: light-dark(#fff, #111)"/>"#,
        r#"<rect width="100" height="100" fill="black"/><rect x="0.5" width="99" height="100" rx="5" fill="white"/>"#,
        r#"<path d="M-9 -9H200V200H-9Z" fill="white"/>"#,
    ] {
        assert_eq!(count(page), 1, "{page}");
    }
    for shape in [
        r#"<rect width="100" height="100" fill="white" stroke="black"/>"#,
        r#"<rect width="100" height="90" fill="white"/>"#,
        r#"<circle cx="50" cy="50" r="50" fill="white"/>"#,
    ] {
        assert_eq!(count(shape), 2, "{shape}");
    }
    assert_eq!(outlines("", &svg(r#"<rect width="100" height="100" fill="red"/>"#)).len(), 1);
}
