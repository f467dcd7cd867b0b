//! A copy of a drawing that holds only its geometry and styles.

use std::ops::Range;

use usvg::roxmltree::{Document, Node};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";

const KEPT: [&str; 15] = [
    "svg", "g", "a", "defs", "symbol", "use", "switch", "style", "path", "rect", "circle",
    "ellipse", "line", "polyline", "polygon",
];

pub(super) struct Copy {
    pub text: String,
    /// The corner of the viewBox, which usvg moves to zero.
    pub origin: [f64; 2],
    /// The first element that shows something and has no outline to read.
    pub unread: Option<Range<usize>>,
}

pub(super) fn copy(xml: &Document<'_>) -> Copy {
    let root = xml.root_element();
    let view_box =
        root.attribute("viewBox").and_then(|text| text.parse::<svgtypes::ViewBox>().ok());
    let origin = view_box.map_or([0.0; 2], |view_box| [view_box.x, view_box.y]);
    let mut copy = Copy { text: String::new(), origin, unread: None };
    copy.element(root, view_box.is_some());
    copy
}

pub(super) fn is_kept(node: Node<'_, '_>) -> bool {
    is_svg(node) && KEPT.contains(&node.tag_name().name())
}

fn is_svg(node: Node<'_, '_>) -> bool {
    node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG))
}

impl Copy {
    /// Without a size of its own, the root's user units are those of its viewBox.
    fn element(&mut self, node: Node<'_, '_>, drop_size: bool) {
        let tag = node.tag_name().name();
        self.text.extend(["<", tag]);
        let mut written = Vec::new();
        for attribute in node.attributes() {
            let name = attribute.name();
            let is_link = attribute.namespace() == Some(XLINK) && name == "href";
            let is_size = drop_size && matches!(name, "width" | "height");
            let repeats = name == "href" && written.contains(&name);
            if (attribute.namespace().is_none() || is_link) && !is_size && !repeats {
                self.attribute(name, attribute.value());
                written.push(name);
            }
        }
        self.text.push('>');
        for child in node.children() {
            match child.tag_name().name() {
                _ if child.is_text() && tag == "style" => self.escaped(child.text().unwrap_or("")),
                _ if is_kept(child) => self.element(child, false),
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
