//! A copy of a drawing that holds only its geometry and styles.

use std::ops::Range;

use usvg::roxmltree::{Document, Node};

use super::css::{self, Variables};
use crate::Error;
use crate::readers::DataFile;

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";

const KEPT: [&str; 15] = [
    "svg", "g", "a", "defs", "symbol", "use", "switch", "style", "path", "rect", "circle",
    "ellipse", "line", "polyline", "polygon",
];

pub(super) struct Copy<'a> {
    file: DataFile<'a>,
    variables: Variables,
    pub text: String,
    /// The corner of the viewBox, which usvg moves to zero.
    pub origin: [f64; 2],
    /// Whether the drawing says how large its page is.
    pub has_page: bool,
    /// The first element that shows something and has no outline to read.
    pub unread: Option<Range<usize>>,
}

pub(super) fn copy<'a>(file: DataFile<'a>, xml: &Document<'_>) -> Result<Copy<'a>, Error> {
    let root = xml.root_element();
    let view_box =
        root.attribute("viewBox").and_then(|text| text.parse::<svgtypes::ViewBox>().ok());
    let origin = view_box.map_or([0.0; 2], |view_box| [view_box.x, view_box.y]);
    let has_page =
        view_box.is_some() || root.has_attribute("width") && root.has_attribute("height");
    let mut variables = Variables::default();
    for node in xml.descendants().filter(|node| is_kept(*node)) {
        css::rules(&sheet(node)).iter().for_each(|(_, block)| variables.learn(block));
        variables.learn(node.attribute("style").unwrap_or_default());
    }
    let mut copy = Copy { file, variables, text: String::new(), origin, has_page, unread: None };
    copy.element(root, view_box.is_some())?;
    Ok(copy)
}

/// The text of a `<style>`, and nothing for any other element.
pub(super) fn sheet(node: Node<'_, '_>) -> String {
    let texts = node.children().filter(|_| node.tag_name().name() == "style");
    texts.filter_map(|text| text.text()).collect()
}

pub(super) fn is_kept(node: Node<'_, '_>) -> bool {
    is_svg(node) && KEPT.contains(&node.tag_name().name())
}

/// Whether a `<use>` refers to something in its own file.
fn is_local(node: Node<'_, '_>) -> bool {
    node.attributes().any(|link| link.name() == "href" && link.value().trim().starts_with('#'))
}

fn is_svg(node: Node<'_, '_>) -> bool {
    node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG))
}

impl Copy<'_> {
    /// Without a size of its own, the root's user units are those of its viewBox.
    fn element(&mut self, node: Node<'_, '_>, drop_size: bool) -> Result<(), Error> {
        let tag = node.tag_name().name();
        self.text.extend(["<", tag]);
        let mut written = Vec::new();
        for attribute in node.attributes() {
            let name = attribute.name();
            let is_link = attribute.namespace() == Some(XLINK) && name == "href";
            let is_size = drop_size && matches!(name, "width" | "height");
            let repeats = name == "href" && written.contains(&name);
            if (attribute.namespace().is_none() || is_link) && !is_size && !repeats {
                let value = match name {
                    "style" => self.translate(
                        attribute.value(),
                        node.has_attribute("transform"),
                        attribute.range(),
                    )?,
                    "fill" | "stroke" => {
                        css::paint(&self.variables.substitute(attribute.value().trim())).into()
                    }
                    _ => attribute.value().into(),
                };
                self.attribute(name, &value);
                written.push(name);
            }
        }
        self.text.push('>');
        let sheet = sheet(node);
        let rules = css::rules(&sheet);
        let any_moves = rules.iter().any(|(_, block)| css::moves(block));
        for (selectors, block) in rules {
            let block = self.translate(block, any_moves, node.range())?;
            self.escaped(&format!("{selectors}{{{block}}}"));
        }
        for child in node.children() {
            match child.tag_name().name() {
                "use" if is_kept(child) && !is_local(child) => {
                    self.unread.get_or_insert(child.range());
                }
                _ if is_kept(child) => self.element(child, false)?,
                _ if !is_svg(child) => {}
                // Only whether a shape is painted matters, so any paint becomes a flat one.
                "linearGradient" | "radialGradient" | "pattern" => {
                    self.text.push_str("<linearGradient");
                    self.attribute("id", child.attribute("id").unwrap_or(""));
                    self.text.push_str("><stop/></linearGradient>");
                }
                "text" | "flowRoot" | "image" if self.unread.is_none() => {
                    self.unread = Some(child.range());
                }
                _ => {}
            }
        }
        self.text.extend(["</", tag, ">"]);
        Ok(())
    }

    fn translate(&self, block: &str, is_moved: bool, place: Range<usize>) -> Result<String, Error> {
        let help =
            "give the element a `transform` attribute in its place, or flatten it in the editor";
        self.variables
            .translate(block, is_moved)
            .map_err(|why| self.file.error(place, why).with_help(help))
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.text.extend([" ", name, "=\""]);
        self.escaped(value);
        self.text.push('"');
    }

    fn escaped(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '&' => self.text.push_str("&amp;"),
                '<' => self.text.push_str("&lt;"),
                '>' => self.text.push_str("&gt;"),
                '"' => self.text.push_str("&quot;"),
                _ => self.text.push(character),
            }
        }
    }
}
