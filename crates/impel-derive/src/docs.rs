//! Words a parameter's declaration for rustdoc.

use quote::ToTokens;
use syn::{Expr, Lit};

use crate::attributes::Field;

/// Its meaning, and then its unit, default and range.
pub fn describe(field: &Field) -> String {
    // A constant's name tells a reader nothing, so the field's own comment may give the default.
    let default = field.default.as_ref().filter(|_| !field.notes.contains("Default:"));
    let facts = [
        (!field.unit.is_empty()).then(|| format!("Unit: {}.", field.unit)),
        default.and_then(|default| value(default, field)).map(|text| format!("Default: {text}.")),
        (!field.notes.is_empty()).then(|| field.notes.clone()),
        field.range.as_ref().and_then(range).map(|text| format!("Range: {text}.")),
    ];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    format!("{}\n\n{}", field.doc, facts.join(" ")).trim_end().to_owned()
}

fn value(default: &Expr, field: &Field) -> Option<String> {
    if !code(default).ends_with("Default::default()") {
        return Some(format!("`{}`", code(default)));
    }
    let syn::Type::Path(ty) = &field.ty else { return None };
    match ty.path.segments.last()?.ident.to_string().as_str() {
        "Vector" | "Formula" | "f32" | "f64" => Some("zero".into()),
        "Vec" | "String" => Some("empty".into()),
        _ => Some("that of its type".into()),
    }
}

fn range(range: &Expr) -> Option<String> {
    let (name, ends) = match range {
        Expr::Call(call) => (code(&call.func), call.args.iter().map(end).collect()),
        other => (code(other), Vec::new()),
    };
    Some(match (name.as_str(), &ends[..]) {
        ("ANY", _) => return None,
        ("NON_NEGATIVE", _) => "at least 0".into(),
        ("POSITIVE", _) => "above 0".into(),
        ("UNIT", _) => "from 0 to 1".into(),
        ("COORDINATE", _) => "from -1e15 to 1e15".into(),
        ("LENGTH", _) => "from 0 to 1e15".into(),
        ("POSITIVE_LENGTH", _) => "above 0 and at most 1e15".into(),
        ("at_least", [low]) => format!("at least {low}"),
        ("between", [low, high]) => format!("from {low} to {high}"),
        _ => format!("`{}`", code(range)),
    })
}

fn end(end: &Expr) -> String {
    match end {
        Expr::Lit(literal) if matches!(literal.lit, Lit::Float(_)) => {
            code(end).trim_end_matches(".0").to_owned()
        }
        Expr::Unary(negated) => format!("-{}", self::end(&negated.expr)),
        Expr::Cast(cast) => self::end(&cast.expr),
        _ => format!("`{}`", code(end).trim_start_matches("std::f64::consts::")),
    }
}

/// Tokens print with spaces between them all, or as they were typed, depending on the compiler.
fn code(expression: &Expr) -> String {
    let text = expression.to_token_stream().to_string();
    let tightened = [(" :: ", "::"), (":: ", "::"), (" (", "("), (" ,", ","), ("- ", "-")];
    tightened.into_iter().fold(text, |text, (loose, tight)| text.replace(loose, tight))
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::describe;
    use crate::attributes::Declaration;

    #[test]
    fn builders_state_the_unit_default_and_range() {
        let input = parse_quote! {
            struct Sample {
                /// Power.
                #[param(default = -1.0, unit = "s", range = between(-64.0, limits::MOST as f64))]
                power: f32,
                /// Place.
                #[param(default, range = COORDINATE)]
                place: Vector<2>,
                /// Lag.
                ///
                /// Default: 1/60.
                #[param(default = LAG, range = NON_NEGATIVE)]
                lag: f32,
                /// Ends.
                #[param(default = Ends::Zero)]
                ends: Ends,
                /// Name.
                name: Option<String>,
            }
        };
        let fields = Declaration::parse(&input).unwrap().fields;
        assert_eq!(
            fields.iter().map(describe).collect::<Vec<_>>(),
            [
                "Power.\n\nUnit: s. Default: `-1.0`. Range: from -64 to `limits::MOST`.",
                "Place.\n\nDefault: zero. Range: from -1e15 to 1e15.",
                "Lag.\n\nDefault: 1/60. Range: at least 0.",
                "Ends.\n\nDefault: `Ends::Zero`.",
                "Name.",
            ]
        );
    }
}
