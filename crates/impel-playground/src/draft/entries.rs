//! New entries for each section, with enough keys to be seen and to act.

use impel::params::Value;
use impel_scene::internal::{Section, Variant};
use impel_scene::{Document, Error};

use super::Draft;

/// A spring that gives, and bounces a few times. A frequency suits any mass and any size of scene.
pub(crate) fn soft_spring() -> Value {
    Value::table([("frequency", 1.0.into()), ("damping_ratio", 0.05.into())])
}

/// A spring that holds a chain or a cloth together under its own weight.
pub(crate) fn taut_spring() -> Value {
    Value::table([("frequency", 20.0.into()), ("damping_ratio", 0.3.into())])
}

/// `table` with the keys of `more`, which win.
pub(crate) fn merged(table: Value, more: &Value) -> Value {
    let more = more.as_table().unwrap_or_default().iter();
    more.fold(table, |table, (key, value)| table.with(key, Some(value.clone())))
}

fn with<const N: usize>(table: Value, keys: [(&str, Value); N]) -> Value {
    merged(table, &Value::table(keys))
}

impl Draft<'_> {
    /// Adds an entry to a section, near the middle of the view.
    pub fn add(&mut self, section: &Section, kind: Option<&Variant>) -> Result<(), Error> {
        let hints = &self.sheet.hints;
        let needed = match kind {
            Some(kind) => {
                merged(Value::table([("kind", kind.name.into())]), &hints.table(&kind.keys))
            }
            None => hints.table(&section.keys),
        };
        // Each new entry stands a little apart from the last.
        let shift = (self.sheet.entries(section.name).len() % 8) as f64;
        match (section.name, kind.map_or("", |kind| kind.name)) {
            ("body", _) => {
                let body = self.body(self.vacancy(0), false);
                self.push("body", body);
            }
            ("spring", _) => drop(self.tie("spring", &["a", "b"], &soft_spring())),
            ("bend", _) => {
                let ends = self.tie("bend", &["a", "b", "c"], &needed);
                // A bend holds an angle, and something else must hold its arms.
                for arm in ends.windows(2).filter(|arm| !self.sheet.has_spring(&arm[0], &arm[1])) {
                    let ends = Value::table([("a", arm[0].clone()), ("b", arm[1].clone())]);
                    self.push("spring", merged(ends, &taut_spring()));
                }
            }
            // A blob is nothing without a skin, which its spawn makes.
            ("blob", _) => {
                let mut sections = self.sheet.sections.iter().map(|(section, _)| section);
                let spawn = sections.find(|section| section.name == "spawn").unwrap_or(section);
                return self.add(spawn, spawn.kinds.iter().find(|kind| kind.name == "blob"));
            }
            ("spawn", kind) => {
                let spawn = self.spawn(kind, needed)?;
                self.push("spawn", spawn);
            }
            // These go by their target's velocity, which a point lacks.
            ("force", kind @ ("pursue" | "evade" | "match_velocity")) => {
                self.tie("force", &["target"], &self.force(kind, needed));
            }
            ("force", "species") if hints.groups.is_empty() => self.add_species(needed),
            ("force", kind) => self.push("force", self.force(kind, needed)),
            ("wall", _) => {
                self.push("wall", self.wall([-3.0, 3.0].map(|x| hints.near(x, shift - 3.0))))
            }
            ("emitter", _) => self.push("emitter", self.emitter(hints.near(shift - 1.0, 3.0))),
            ("bounds", _) => {
                self.put(
                    "bounds",
                    with(Value::table([("kind", "bounce".into())]), hints.corners()),
                );
            }
            ("values" | "grid" | "track" | "measure" | "rule", _) => self.add_logic(section.name),
            ("sound", _) => self.put("sound", self.sound()),
            ("toy", kind) => {
                self.put("toy", needed);
                self.furnish_toy(kind)?;
            }
            (list, _) if section.is_list => self.push(list, needed),
            (table, _) => self.put(table, needed),
        }
        Ok(())
    }

    /// With no groups to be species, it makes two.
    fn add_species(&mut self, needed: Value) {
        let hints = &self.sheet.hints;
        let groups = ["chasers", "chased"].map(|stem| self.free_name(stem));
        let region =
            Value::table([("center", hints.place(hints.center)), ("radius", hints.lengths(4.0))]);
        let mut members = Vec::from_iter(groups.iter().map(|name| Value::from(name.as_str())));
        for name in &members {
            let keys =
                [("kind", "scatter".into()), ("name", name.clone()), ("count", Value::Integer(30))];
            self.push(
                "spawn",
                with(Value::table(keys), [("region", region.clone()), ("damping", 9.0.into())]),
            );
        }
        // A body by itself can be a species too.
        members.extend(hints.bodies.iter().map(|name| name.as_str().into()));
        self.push("force", with(self.force("species", needed), [("groups", Value::List(members))]));
    }

    fn sound(&self) -> Value {
        let speeds = [0.0, 3.0 * self.sheet.hints.amount("length/s")];
        Value::table([("speeds", Value::from_iter(speeds))])
    }

    /// Adds what a toy needs before it can be played.
    fn furnish_toy(&mut self, kind: &str) -> Result<(), Error> {
        let sheet = self.sheet;
        if kind == "soundrop" && sheet.entries("emitter").is_empty() {
            self.push("emitter", self.emitter(sheet.hints.near(0.0, 3.0)));
        }
        if kind != "instrument" && sheet.entries("sound").is_empty() {
            self.set("sound".into(), self.sound());
        }
        if kind == "instrument" && !sheet.hints.bodies.iter().any(|name| name == "ring") {
            // Its unit of length is a point of the window, so the built-in's own parts fit any scene.
            let model =
                impel_stage::builtin("instrument").ok_or_else(|| Error::new("no instrument"))?;
            let model = Document::parse(model.text())?;
            for list in ["body", "spawn", "force"] {
                model
                    .get(&format!("{list}[0]"))
                    .into_iter()
                    .for_each(|entry| self.push(list, entry.clone()));
            }
            self.set("toy.swarm".into(), Value::from_iter(model.get("force[0].name").cloned()));
        }
        Ok(())
    }

    fn put(&mut self, table: &str, keys: Value) {
        self.added = Some(table.to_owned());
        self.set(table.to_owned(), keys);
    }

    /// A place for the `nth` new body. They zigzag, so that no three are in line.
    fn vacancy(&self, nth: usize) -> [f32; 3] {
        let number = self.sheet.entries("body").len() + nth;
        let (column, row) = (number % 5, number / 5 % 5);
        let up = 3.0 - 1.5 * row as f64 - 0.7 * (column % 2) as f64;
        self.sheet.hints.near(1.7 * column as f64 - 3.3, up)
    }

    /// Adds an entry whose `ends` are the newest bodies. If they are too few, or are tied like
    /// that already, it adds more. Returns their names.
    fn tie(&mut self, list: &'static str, ends: &[&str], keys: &Value) -> Vec<Value> {
        let count = self.sheet.entries("body").len();
        let mut names: Vec<Value> =
            (count.saturating_sub(ends.len())..count).map(|index| self.name_body(index)).collect();
        let has_these = |tie: &Value| {
            ends.iter().all(|end| tie.get(end).is_some_and(|body| names.contains(body)))
        };
        if ends.len() > 1 && self.sheet.entries(list).iter().any(|entry| has_these(&entry.table)) {
            names.remove(0);
        }
        let bodies: Vec<Value> = (0..ends.len() - names.len())
            .map(|nth| self.body(self.vacancy(nth), count + nth == 0 && ends.len() > 1))
            .collect();
        names.extend(bodies.iter().filter_map(|body| body.get("name").cloned()));
        let tied = Value::table(ends.iter().copied().zip(names.clone()));
        self.push(list, merged(keys.clone(), &tied));
        bodies.into_iter().for_each(|body| self.push("body", body));
        names
    }

    /// A line in 2D. In 3D, where there are none, a box that has the line as its diagonal.
    pub fn wall(&self, [from, to]: [[f32; 3]; 2]) -> Value {
        let hints = &self.sheet.hints;
        if hints.dimensions == 2 {
            return Value::table([(
                "points",
                [from, to].map(|end| hints.place(end)).into_iter().collect(),
            )]);
        }
        let thickness = 0.2 * hints.length as f32;
        let min = [0, 1, 2].map(|axis| from[axis].min(to[axis]) - thickness);
        let max = [0, 1, 2].map(|axis| from[axis].max(to[axis]) + thickness);
        Value::table([("min", hints.place(min)), ("max", hints.place(max))])
    }

    /// Its balls have a lifetime, so that they do not gather for ever.
    pub fn emitter(&self, at: [f32; 3]) -> Value {
        let hints = &self.sheet.hints;
        let keys =
            [("position", hints.place(at)), ("every", 0.5.into()), ("lifetime", 20.0.into())];
        with(hints.ball(Value::table(keys)), [("radius", hints.lengths(0.2))])
    }

    /// A force of `kind`, which has the keys that it needs, with those that make it felt.
    pub fn force(&self, kind: &str, needed: Value) -> Value {
        let hints = &self.sheet.hints;
        let amount = |unit| Value::from(hints.amount(unit));
        let [x, y, _] = hints.center.map(|part| hints.coordinate(part.into()));
        match kind {
            "radial" | "vortex" | "pair" => with(needed, [("softening", hints.lengths(1.0))]),
            "gravitation" => {
                let constant =
                    super::rounded(hints.amount("force·length²") / (hints.mass * hints.mass), 2);
                with(needed, [("constant", constant.into()), ("softening", hints.lengths(1.0))])
            }
            "seek" | "pursue" => with(needed, [("arrival_radius", hints.lengths(1.0))]),
            "navigate" => with(needed, [("target", hints.place(hints.center))]),
            "form" => with(
                needed,
                [
                    ("text", "hi".into()),
                    ("offset", hints.place(hints.center)),
                    ("scale", hints.lengths(4.0)),
                ],
            ),
            "species" => {
                let groups = hints.groups.iter().map(String::as_str).collect();
                with(needed, [("groups", groups), ("radius", hints.lengths(3.0))])
            }
            // It is on every body, and each must fit in its spacing.
            "fluid" => {
                let spacing = super::rounded(hints.length.max(2.0 * hints.largest_radius), 2);
                with(needed, [("spacing", spacing.into())])
            }
            "drag" => with(needed, [("linear", amount("force/speed"))]),
            "angular_friction" => with(needed, [("magnitude", amount("force·length/rad"))]),
            "field" => with(needed, [("x", format!("{} * sin(t)", hints.amount("force")).into())]),
            "follow_flow" => with(needed, [("x", "cos(t)".into()), ("y", "sin(t)".into())]),
            "climb" => with(needed, [("height", format!("-(x - ({x}))^2 - (y - ({y}))^2").into())]),
            "separation" | "alignment" | "cohesion" | "flock" => {
                with(needed, [("radius", hints.lengths(3.0))])
            }
            _ => needed,
        }
    }

    fn spawn(&mut self, kind: &str, needed: Value) -> Result<Value, Error> {
        let hints = &self.sheet.hints;
        let place = |right, up| hints.place(hints.near(right, up));
        let spawn =
            with(needed, [("name", self.free_name(kind).into()), ("radius", hints.lengths(0.1))]);
        let lattice = [("origin", place(-2.0, 3.0)), ("spacing", hints.lengths(0.4))];
        Ok(match kind {
            "ring" => {
                with(spawn, [("center", place(0.0, 0.0)), ("ring_radius", hints.lengths(2.0))])
            }
            "grid" => with(spawn, lattice),
            "cloth" => with(with(spawn, lattice), [("pin", "top".into())]),
            "chain" => {
                let pin = Value::from_iter([0_i64]);
                with(spawn, [("from", place(0.0, 3.0)), ("to", place(4.0, 3.0)), ("pin", pin)])
            }
            "blob" => with(spawn, [("center", place(0.0, 0.0)), ("count", 20_i64.into())]),
            "shape" => {
                let corners =
                    [place(-1.0, 0.0), place(1.0, 0.0), place(1.0, 2.0), place(-1.0, 2.0)];
                let keys = [("points", corners.into_iter().collect()), ("rigid", true.into())];
                with(spawn, keys).with("radius", None)
            }
            "graph" => {
                let ends = [["a", "b"], ["b", "c"], ["c", "a"], ["c", "d"]];
                let links = ends.into_iter().map(Value::from_iter).collect();
                with(
                    spawn,
                    [
                        ("links", links),
                        ("center", place(0.0, 0.0)),
                        ("spacing", hints.lengths(1.5)),
                    ],
                )
            }
            "points" => with(spawn, [("file", self.table_at_hand()?.into())]),
            _ => spawn,
        })
    }

    fn table_at_hand(&self) -> Result<String, Error> {
        let mut names = self.sheet.source.files().contents().into_iter().map(|(name, _)| name);
        let is_table = |name: &String| {
            [".csv", ".tsv", ".txt", ".json"].iter().any(|end| name.to_lowercase().ends_with(end))
        };
        let advice = "these points come from a file: open a CSV file of x and y first";
        names.rfind(is_table).ok_or_else(|| Error::new(advice))
    }
}
