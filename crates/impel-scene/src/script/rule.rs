//! `[[rule]]`

use impel::params::{Choice, Interval, Params, Value};
use impel::{Error, Formula, Groups, Region, Result, Selection};

use super::{Moment, NameOrId, refuse_idle, require};

/// The keys that have a word for a name. Any other is one letter, digit or sign.
const NAMED_KEYS: [&str; 9] =
    ["space", "enter", "tab", "escape", "delete", "up", "down", "left", "right"];

/// Does something when something happens. Rules act after each step, and what they do is seen by the next.
#[derive(Params)]
#[param(check = Self::check_together)]
pub(crate) struct RuleTable<const D: usize> {
    /// What paths call it.
    pub name: Option<String>,
    /// What sets it off: an event of the step; a `time`; its `test` becoming true; a `key` going down, or
    /// `key_up`; or the pointer's `press`, `release` or `move`.
    pub when: When,
    /// The group, body or list of them that it is about. Of two bodies in an event, either may be this one.
    /// With a time, test or key, it fires for each of them; with the pointer, for the one under it.
    pub body: Option<Selection>,
    /// What that body must have met: groups, bodies, walls, or `"bounds"`.
    pub other: Option<Selection>,
    /// With `break`: the spring's name or id.
    pub spring: Option<NameOrId>,
    /// With `cross`: only on the way in, or with `false` only on the way out.
    pub entering: Option<bool>,
    /// With `key` or `key_up`: a letter, a digit, a sign, `space`, `enter`, `tab`, `escape`, `delete`, `up`,
    /// `down`, `left` or `right`; by default, any.
    pub key: Option<String>,
    /// With `time`: when it first fires; by default, after one `every`.
    #[param(unit = "s, beats or bars", range = NON_NEGATIVE)]
    pub at: Option<Moment>,
    /// With `time`: how often it fires again.
    #[param(unit = "s, beats or bars", range = at_least(1e-6))]
    pub every: Option<Moment>,
    /// It fires only if this is true. With `when = "test"`, it fires as this becomes true.
    pub test: Option<Formula>,
    /// It fires only if the body, or else the pointer, is inside this.
    pub region: Option<Region<D>>,
    /// It fires only the `nth` time that all of the above hold.
    #[param(range = at_least(1.0))]
    pub nth: Option<u64>,
    /// How likely it then is to fire, from 0 to 1, by the world's seed.
    pub chance: Option<Formula>,
    /// How long it waits before it acts.
    #[param(unit = "s, beats or bars", range = NON_NEGATIVE)]
    pub after: Option<Moment>,
    /// Paths, and the values to give them. A number, or a part of a vector, may be a formula in quotes.
    pub set: Option<Value>,
    /// Names in `[values]`, and the numbers or formulas to add to them.
    pub add: Option<Value>,
    /// As `set`, for keys of the body, such as `color` or `velocity`.
    pub change: Option<Value>,
    /// A group, or list of them, that the body leaves.
    pub leave: Option<Groups>,
    /// A group, or list of them, that the body joins.
    pub join: Option<Groups>,
    /// Makes bodies where the body was, or else at the pointer, or else at the emitter.
    pub emit: Option<Burst>,
    /// Whom it removes. A wall is switched off.
    pub remove: Option<Removed>,
    /// Switches it on or off.
    #[param(default = true)]
    pub enabled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Choice)]
pub(crate) enum When {
    Hit,
    Cross,
    Break,
    Arrive,
    Unreachable,
    Expire,
    Time,
    Test,
    Key,
    KeyUp,
    Press,
    Release,
    Move,
}

impl When {
    pub fn is_event(self) -> bool {
        self.has_other() || matches!(self, Self::Arrive | Self::Unreachable | Self::Expire)
    }

    pub fn is_key(self) -> bool {
        matches!(self, Self::Key | Self::KeyUp)
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Press | Self::Release | Self::Move)
    }

    fn has_other(self) -> bool {
        matches!(self, Self::Hit | Self::Cross | Self::Break)
    }
}

#[derive(Clone, Debug, Params)]
pub(crate) struct Burst {
    /// The emitter's name. It may be switched off.
    pub emitter: String,
    /// How many bodies, as far as the emitter's own `count` and `max_bodies` allow.
    #[param(default = Formula::from("1"))]
    pub count: Formula,
}

#[derive(Clone, Copy, Debug, PartialEq, Choice)]
pub(crate) enum Removed {
    Body,
    Other,
    Both,
}

/// What rules call a key. A browser's names, such as `ArrowLeft`, are understood too.
pub fn key_name(key: &str) -> String {
    match key.to_lowercase().trim_start_matches("arrow") {
        " " => "space",
        "backspace" => "delete",
        plain => plain,
    }
    .to_owned()
}

impl<const D: usize> RuleTable<D> {
    pub fn has_body(&self) -> bool {
        self.when.is_event() || self.body.is_some()
    }

    fn check_together(&self) -> Result<()> {
        let when = self.when;
        let conditions = [
            ("other", self.other.is_some(), when.has_other()),
            ("spring", self.spring.is_some(), when == When::Break),
            ("entering", self.entering.is_some(), when == When::Cross),
            ("key", self.key.is_some(), when.is_key()),
            ("at", self.at.is_some(), when == When::Time),
            ("every", self.every.is_some(), when == When::Time),
        ];
        refuse_idle(&conditions, "a rule with this `when`")?;
        require("at", when != When::Time || self.at.is_some() || self.every.is_some())?;
        require("test", when != When::Test || self.test.is_some())?;
        let about_a_body = [
            ("region", self.region.is_some() && !when.is_pointer()),
            ("change", self.change.is_some()),
            ("leave", self.leave.is_some()),
            ("join", self.join.is_some()),
            ("remove", self.remove.is_some()),
        ];
        refuse_idle(
            &about_a_body.map(|(key, is_given)| (key, is_given, self.has_body())),
            "a rule with no `body`",
        )?;
        if self.remove.is_some_and(|removed| removed != Removed::Body) && !when.has_other() {
            return Err(
                Error::invalid("only a `hit`, `cross` or `break` has an other").at("remove")
            );
        }
        let chance = self.chance.as_ref().and_then(|chance| chance.to_string().parse().ok());
        chance
            .map_or(Ok(()), |chance| Interval::UNIT.check(chance))
            .map_err(|error| error.at("chance"))?;
        if let Some(key) = self.key.as_deref().map(key_name)
            && key.chars().count() != 1
            && !NAMED_KEYS.contains(&&*key)
        {
            return Err(Error::invalid(format!("no key is called `{key}`"))
                .suggesting(&key, NAMED_KEYS)
                .at("key"));
        }
        let acts = about_a_body[1..].iter().any(|key| key.1)
            || self.set.is_some()
            || self.add.is_some()
            || self.emit.is_some();
        let help = "give it `set`, `add`, `change`, `leave`, `join`, `emit` or `remove`";
        if acts { Ok(()) } else { Err(Error::invalid("this rule does nothing").with_help(help)) }
    }
}
