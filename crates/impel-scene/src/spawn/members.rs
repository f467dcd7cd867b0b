//! The bodies of a spawn: their names, groups and motion.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use impel::params::Value;
use impel::{BodyTemplate, Groups, Result, Vector, World};

use super::Streams;
use super::layout::{Details, Layout};
use crate::{Error, Warning};

/// Adds a body for each place in the layout, and returns their ids.
pub(super) fn add<const D: usize>(
    world: &mut World<D>,
    entry: &Value,
    template: &BodyTemplate<D>,
    layout: &Layout<D>,
    streams: &Streams,
    warnings: &mut Vec<Warning>,
) -> Result<Range<u64>> {
    let stem = entry.get("name").and_then(Value::as_text);
    let groups = super::groups(entry);
    let pinned = layout.skeleton.pin_flags();
    let mut names = Names::new(&layout.details);
    let none = Details::default();

    let mut ids = 0..0;
    for (index, &position) in layout.skeleton.positions.iter().enumerate() {
        let details = layout.details.get(index).unwrap_or(&none);
        let mut body = template.draw(&mut streams.body(index as u64)).position(position);
        if let Some(name) = &details.name {
            body = body.name(names.unique(name));
        } else if let Some(stem) = stem {
            body = body.name(format!("{stem}/{index}"));
        }
        if !groups.is_empty() || details.group.is_some() {
            body = body
                .group(groups.iter().copied().chain(details.group.as_deref()).collect::<Groups>());
        }
        if let Some(mass) = details.mass {
            body = body.mass(mass);
        }
        if let Some(radius) = details.radius {
            body = body.radius(radius);
        }
        let id = world.add_body(if pinned[index] { body.fixed() } else { body })?;
        if let Some(&added) = layout.velocities.get(index) {
            let own = world.body(id).map_or(Vector::ZERO, |body| body.velocity());
            world.set_velocity(id, own + added)?;
        }
        ids = id.number() - index as u64..id.number() + 1;
    }
    warnings.extend(names.first_repeat.map(|name| {
        let file = entry.get("file").and_then(Value::as_text).unwrap_or_default();
        Error::new(format!(
            "names repeat in `{file}`, so a second `{name}` is `{name}-2`, and so on"
        ))
        .with_help("choose other names with `fields = { name = \"…\" }`")
        .into()
    }));
    Ok(ids)
}

/// Tells apart the rows of a file that have the same name.
struct Names<'a> {
    given: HashSet<&'a str>,
    uses: HashMap<&'a str, usize>,
    first_repeat: Option<&'a str>,
}

impl<'a> Names<'a> {
    fn new(rows: &'a [Details]) -> Self {
        let given = rows.iter().filter_map(|row| row.name.as_deref()).collect();
        Self { given, uses: HashMap::new(), first_repeat: None }
    }

    fn unique(&mut self, name: &'a str) -> String {
        let uses = self.uses.entry(name).or_default();
        *uses += 1;
        if *uses == 1 {
            return name.to_owned();
        }
        self.first_repeat.get_or_insert(name);
        while self.given.contains(format!("{name}-{uses}").as_str()) {
            *uses += 1;
        }
        format!("{name}-{uses}")
    }
}
