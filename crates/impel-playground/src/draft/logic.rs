//! New values, grids, tracks, measures and rules, each of which works as it stands.

use impel::params::Value;

use super::Draft;

impl Draft<'_> {
    pub(super) fn add_logic(&mut self, section: &'static str) {
        let hints = &self.sheet.hints;
        let number = self.sheet.entries(section).len() + 1;
        let name = |stem: &str| {
            (
                "name",
                Value::from(if number == 1 { stem.to_owned() } else { format!("{stem}{number}") }),
            )
        };
        let entry = match section {
            "grid" => {
                let [min, max] = hints.corners();
                let cell = hints.lengths(if hints.dimensions == 2 { 0.2 } else { 0.5 });
                let layers = hints
                    .groups
                    .iter()
                    .chain(&hints.bodies)
                    .next()
                    .map(|name| Value::from(name.as_str()));
                let keys = [name("scent"), min, max, ("cell", cell), ("decay", 0.5.into())];
                Value::table(keys).with("laid_by", layers)
            }
            "measure" => {
                Value::table([name("pace"), ("kind", "mean".into()), ("value", "speed".into())])
            }
            "track" => {
                let keys = [[0.0, 0.0], [2.0, 1.0]].into_iter().map(Value::from_iter).collect();
                Value::table([
                    ("set", format!("values.{}", self.some_value("level")).into()),
                    ("keys", keys),
                ])
            }
            "rule" => Value::table([
                ("when", "hit".into()),
                ("add", Value::table([(self.some_value("hits"), 1.0.into())])),
            ]),
            _ => {
                // It is written over the scene, so that it does something at once.
                let words = Value::table([(
                    "text",
                    format!("{0} {{{0}}}", self.some_value("gain")).into(),
                )]);
                let view = self.sheet.entries("view").first();
                let old =
                    view.and_then(|view| view.table.get("text")?.as_list()).unwrap_or_default();
                self.set("view.text".into(), old.iter().cloned().chain([words]).collect::<Value>());
                self.added = Some(section.to_owned());
                return;
            }
        };
        self.push(section, entry);
    }

    /// Makes sure that `[values]` has a name.
    fn some_value(&mut self, name: &'static str) -> &'static str {
        if self.sheet.entries("values").iter().all(|values| values.table.get(name).is_none()) {
            self.set(format!("values.{name}"), 0.0);
        }
        name
    }
}
