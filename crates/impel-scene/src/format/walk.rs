//! The values of a scene beside their declarations.

use impel::PathStep;
use impel::params::{Kind, Param, Value};

use super::Section;

/// Is given the path to a value, what is declared to stand there, and the value.
pub(crate) type Visitor<'a> = &'a mut dyn FnMut(&[PathStep], &Kind, &Value);

/// Visits every value that `sections` declare, whether or not it is of the declared kind.
pub(crate) fn walk(tree: &Value, sections: &[Section], visit: Visitor<'_>) {
    for section in sections {
        let Some(given) = tree.get(section.name) else { continue };
        let tables = given.as_list().unwrap_or(std::slice::from_ref(given));
        let mut path = vec![PathStep::from(section.name)];
        for (index, table) in tables.iter().enumerate() {
            path.truncate(1);
            path.extend(section.is_list.then_some(PathStep::Index(index)));
            let kind = table.get("kind").and_then(Value::as_text);
            let variant = section.kinds.iter().find(|variant| Some(variant.name) == kind);
            walk_table(table, &section.keys, &mut path, visit);
            walk_table(table, variant.map_or(&[], |variant| &variant.keys), &mut path, visit);
        }
    }
}

fn walk_table(table: &Value, declared: &[Param], path: &mut Vec<PathStep>, visit: Visitor<'_>) {
    for (key, value) in table.as_table().unwrap_or_default() {
        let Some(param) = declared.iter().find(|param| param.name == key) else { continue };
        path.push(param.name.into());
        walk_value(value, &param.kind, path, visit);
        path.pop();
    }
}

fn walk_value(value: &Value, kind: &Kind, path: &mut Vec<PathStep>, visit: Visitor<'_>) {
    let kind = kind.form_of(value);
    visit(path, kind, value);
    let mut enter = |step: PathStep, value: &Value, kind: &Kind| {
        path.push(step);
        walk_value(value, kind, path, visit);
        path.pop();
    };
    match (kind, value) {
        (Kind::Table(declared), _) => walk_table(value, declared, path, visit),
        (Kind::Target(_), Value::Table(_)) => {
            if let Some(nearest) = value.get("nearest") {
                enter("nearest".into(), nearest, &Kind::Selection);
            }
        }
        (_, Value::List(items)) => {
            let item_kind = match kind {
                Kind::List(item_kind) => item_kind,
                Kind::Selection => &Kind::Body,
                Kind::Vector(_) | Kind::Target(_) => &Kind::Number,
                _ => return,
            };
            for (index, item) in items.iter().enumerate() {
                enter(index.into(), item, item_kind);
            }
        }
        _ => {}
    }
}
