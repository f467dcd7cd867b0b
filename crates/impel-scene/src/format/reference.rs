//! The reference page, made from the declarations.

use impel::Body;
use impel::params::{Interval, Kind, Param, Params};

use super::Section;
use crate::text::tree::tidy;

const OPENING: &str = "\
# Scene reference

Every table and key of a scene file. `impel schema --markdown` writes this page from the
declarations in the code, so edit those. [Scenes](scenes.md) explains the format.

A vector has one part for each dimension, and is shown here in 2D. An angle is in radians, or text
such as `\"90deg\"`. A target is a point, a body's name, or `{ nearest = \"group\" }`.
";

/// Tables that many keys take are described once, at the end.
const SHARED: [&str; 2] = ["region", "curve"];

/// A spawn's tables, and the lists whose keys they take.
const JOINTS: [(&str, &str); 3] = [("spring", "spring"), ("bend", "bend"), ("gas", "blob")];

const MANY_BODIES: &str =
    "It also takes the keys of a [body](#body), and a number may be `{ between = [low, high] }`.";

pub(crate) fn write(top_keys: &[Param], sections: &[Section]) -> String {
    let mut page = Page { text: OPENING.to_owned(), shared: Vec::new() };
    let links = sections.iter().map(|section| format!("[`{0}`](#{0})", section.name));
    page.paragraph(&links.collect::<Vec<_>>().join(" · "));
    page.paragraph("## Top-level keys");
    page.table(top_keys);
    let body_keys = Body::<2>::declared();
    for section in sections {
        page.paragraph(&format!("## `{}`", section.heading()));
        page.paragraph(section.doc);
        if section.takes_ranges {
            page.paragraph(MANY_BODIES);
        }
        let is_own = |key: &&Param| !section.takes_ranges || !body_keys.contains(key);
        page.table(&section.keys.iter().filter(is_own).cloned().collect::<Vec<_>>());
        for kind in &section.kinds {
            page.paragraph(&format!("### `kind = \"{}\"`", kind.name));
            page.paragraph(kind.doc);
            page.table(&kind.keys);
        }
    }
    for (name, keys) in std::mem::take(&mut page.shared) {
        page.paragraph(&format!("## A {name}"));
        page.table(&keys);
    }
    page.text
}

struct Page {
    text: String,
    shared: Vec<(&'static str, Vec<Param>)>,
}

impl Page {
    fn paragraph(&mut self, text: &str) {
        self.text += &format!("\n{}\n", without_code_links(text));
    }

    fn table(&mut self, params: &[Param]) {
        if !params.is_empty() {
            self.text += "\n| key | value | default | meaning |\n|---|---|---|---|\n";
            self.rows("", params);
        }
    }

    fn rows(&mut self, prefix: &str, params: &[Param]) {
        for param in params {
            let key = format!("{prefix}{}", param.name);
            let joint = JOINTS.iter().find(|(key, _)| *key == param.name);
            let joint = joint.filter(|_| matches!(param.kind, Kind::Table(_)));
            let inner = inner_keys(&param.kind).filter(|_| joint.is_none());
            let is_shared = inner.is_some() && SHARED.contains(&param.name);
            let mut value = match joint {
                Some((_, list)) => format!("a [{list}](#{list}), less its bodies"),
                None if is_shared => format!("a [{0}](#a-{0})", param.name),
                None => shape(&param.kind),
            };
            let bounded = ![Interval::ANY, Interval::COORDINATE].contains(&param.range);
            if bounded {
                value += &format!(", {}", range(param.range));
            }
            if !param.unit.is_empty() {
                value += &format!(" ({})", param.unit);
            }
            let default = match &param.default {
                _ if param.required => "required".to_owned(),
                Some(default) if default.as_table().is_none() => format!("`{}`", tidy(default)),
                _ => String::new(),
            };
            let cells = [format!("`{key}`"), value, default, without_code_links(param.doc)];
            let cells = cells.map(|cell| cell.replace('|', "\\|").replace('\n', " "));
            self.text += &format!("| {} |\n", cells.join(" | "));
            match inner {
                Some(keys) if !is_shared => self.rows(&format!("{key}."), keys),
                Some(keys) if self.shared.iter().all(|(name, _)| *name != param.name) => {
                    self.shared.push((param.name, keys.to_vec()));
                }
                _ => {}
            }
        }
    }
}

/// Leaves out the bound that every length has.
fn range(range: Interval) -> String {
    match range {
        Interval::LENGTH => Interval::NON_NEGATIVE.to_string(),
        Interval::POSITIVE_LENGTH => Interval::POSITIVE.to_string(),
        _ => range.to_string(),
    }
}

fn inner_keys(kind: &Kind) -> Option<&[Param]> {
    match kind {
        Kind::Table(params) => Some(params),
        Kind::List(item) => inner_keys(item),
        Kind::OneOf(kinds) => kinds.iter().find_map(inner_keys),
        _ => None,
    }
}

fn shape(kind: &Kind) -> String {
    match kind {
        Kind::Bool => "true or false".into(),
        Kind::Integer => "whole number".into(),
        Kind::Number => "number".into(),
        Kind::Text => "text".into(),
        Kind::Vector(_) => "vector".into(),
        Kind::Choice(names) => format!("`{}`", names.join("`, `")),
        Kind::List(item) => format!("list of {}", shape(item)),
        Kind::Table(_) => "table".into(),
        Kind::OneOf(kinds) => kinds.iter().map(shape).collect::<Vec<_>>().join(" or "),
        Kind::Formula => "formula".into(),
        Kind::Color => "colour".into(),
        Kind::Body => "body".into(),
        Kind::Selection => "group, body, or a list of them".into(),
        Kind::Target(_) => "target".into(),
        _ => "value".into(),
    }
}

/// Turns rustdoc's ``[`Name`](path)`` into plain `` `Name` ``.
fn without_code_links(doc: &str) -> String {
    let (mut text, mut rest) = (String::new(), doc);
    while let Some((before, link)) = rest.split_once("[`")
        && let Some((name, after)) = link.split_once("`]")
        && !after.starts_with("(#")
    {
        text += &format!("{before}`{name}`");
        rest = after
            .strip_prefix('(')
            .and_then(|path| path.split_once(')'))
            .map_or(after, |end| end.1);
    }
    text + rest
}
