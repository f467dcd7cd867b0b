//! Parameters, each declared once.
//!
//! `#[derive(Params)]` reads a struct's fields and doc comments. It gives the struct a `new` that
//! takes the required fields, a builder method for each field, and [`Params`], from which loading,
//! validation, saving, the schema, the reference and the inspector all work. If the struct is a force,
//! its [`ForceBuilder`](crate::ForceBuilder) has the same builder methods.
//!
//! ```
//! use impel::params::{Params, Value};
//!
//! /// Pulls bodies to a height.
//! #[derive(Clone, Debug, Params)]
//! struct Lift {
//!     /// Where the pull ends.
//!     #[param(unit = "length")]
//!     height: f32,
//!     /// Force for each unit of distance.
//!     #[param(default = 1.0, unit = "force/length", range = NON_NEGATIVE)]
//!     strength: f32,
//! }
//!
//! let mut lift = Lift::new(10.0).strength(2.0);
//! assert_eq!(lift.get("strength"), Some(Value::Number(2.0)));
//! assert!(lift.set("strength", Some(Value::Number(-1.0))).is_err());
//! ```
//!
//! | `#[param(…)]` on a field | meaning |
//! |---|---|
//! | `default = …`, `default` | its value when not given; with neither, it is required unless an `Option` |
//! | `unit = "…"` | for people; a unit that starts with `rad` also reads text such as `"90deg"` |
//! | `range = …` | a constant or constructor of [`Interval`]; applies to each part of a vector or list |
//! | `key = "…"` | its name in scene files, if not the field's |
//! | `flatten` | its own parameters appear among the struct's |
//! | `skip` | not a parameter. It starts at its default, and edits keep it. A force can be saved only while the field is `==` to its default |
//! | `no_builder` | no builder method |
//!
//! | on the struct | meaning |
//! |---|---|
//! | `kind = "…"` | [`Params::KIND`], if not the struct's name in snake case |
//! | `check = path` | a `fn(&Self) -> Result<()>` for rules that span fields |
//! | `constructor = name` | a private constructor of that name, in place of `new` and `Default` |

mod declaration;
#[doc(hidden)]
pub mod derived;
mod types;
mod value;

pub use declaration::{Interval, Kind, Param};
pub use impel_derive::{Choice, Params};
pub use types::ParamType;
pub use value::Value;

use crate::Result;

/// A set of declared parameters. Derive it: the [module](self) has an example.
pub trait Params: Sized {
    /// The name by which a scene file asks for this type.
    const KIND: &'static str;
    /// The first paragraph of the type's documentation.
    const DOC: &'static str;

    /// Every parameter, in order.
    fn declared() -> Vec<Param>;

    /// Reads and validates a table. Keys that are absent take their defaults.
    fn from_value(value: &Value) -> Result<Self>;

    /// A table of every parameter that has a value.
    fn to_value(&self) -> Value;

    /// Checks each parameter against its range, and against the others.
    fn validate(&self) -> Result<()>;

    /// One parameter's value.
    fn get(&self, key: &str) -> Option<Value> {
        self.to_value().get(key).cloned()
    }

    /// Changes one parameter, or with `None` restores its default. An error changes nothing.
    fn set(&mut self, key: &str, value: Option<Value>) -> Result<()> {
        let mut new = Self::from_value(&self.to_value().with(key, value))?;
        new.inherit(self);
        *self = new;
        Ok(())
    }

    /// A `#[param(skip)]` field, in it or in a table inside it, that may not be at its default.
    #[doc(hidden)]
    fn undescribed(&self) -> Option<&'static str> {
        None
    }

    /// Takes the `#[param(skip)]` fields of an earlier version of itself.
    #[doc(hidden)]
    fn inherit(&mut self, _old: &mut Self) {}

    /// Reads one field in place, which is far quicker than [`set`](Self::set), and validates
    /// nothing. It gives `false`, having done nothing, if `key` is not one field of its own.
    #[doc(hidden)]
    fn assign(&mut self, _key: &str, _value: Option<&Value>) -> Result<bool> {
        Ok(false)
    }
}
