//! Bodies: how they are described, stored, named and selected.

mod body;
mod color;
mod columns;
mod details;
mod groups;
mod key;
mod names;
mod rows;
mod table;
mod template;
mod view;

pub use body::Body;
pub use color::Color;
pub(crate) use columns::{Columns, Kinematics, retain_rows};
pub use groups::Groups;

use crate::BodyId;
pub use key::{BodyKey, Selection};
pub(crate) use rows::{Members, Rows};
pub(crate) use table::Bodies;
pub use template::BodyTemplate;
pub(crate) use template::{range_value, read_range};
pub use view::BodyView;
