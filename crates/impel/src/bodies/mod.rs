//! Bodies: how they are described, stored, named and selected.

mod births;
mod body;
mod collide;
mod color;
mod columns;
mod details;
mod goal;
mod groups;
mod key;
mod lifetimes;
mod members;
mod names;
mod outline;
mod rows;
mod runs;
mod table;
mod template;
mod traits;
mod user_data;
mod view;
mod watched;

pub use body::Body;
pub use collide::Collide;
pub use color::Color;
pub(crate) use columns::{Columns, Kinematics};
pub(crate) use goal::Destination;
pub use goal::Goal;
pub use groups::Groups;

use crate::BodyId;
pub use key::{BodyKey, Selection};
pub(crate) use lifetimes::NEVER;
pub(crate) use members::Members;
pub(crate) use names::NameRun;
pub(crate) use outline::{Corner, Outline, segments_meet};
pub(crate) use rows::Rows;
pub(crate) use runs::{Closing, Runs};
pub(crate) use table::{Bodies, Prepaid};
pub use template::BodyTemplate;
pub(crate) use template::{range_value, read_range};
pub(crate) use traits::Traits;
pub(crate) use user_data::UserData;
pub use view::BodyView;
pub(crate) use watched::Watched;
