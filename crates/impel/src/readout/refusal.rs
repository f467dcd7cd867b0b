//! Says why a step was refused.

use super::explanation::explain_by_formula;
use crate::links::instability;
use crate::{Error, ErrorKind, World};

/// The error for a step that would have thrown the body in `row` out of range.
pub(crate) fn refusal<const D: usize>(world: &World<D>, row: usize) -> Error {
    let body = world.bodies.view(row);
    let explanation = explain_by_formula(world).ok();
    let sizes = explanation.iter().flat_map(|explanation| explanation.parts()).filter_map(|part| {
        let size = part.force_on(body.id())?.length() + part.torque_on(body.id())?.abs();
        Some((part.name(), if size.is_finite() { size } else { f32::INFINITY }))
    });
    let largest = sizes.filter(|part| part.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
    let (cause, help) = match (largest, instability(&world.links, &world.bodies, &world.settings)) {
        (Some(("springs", _)) | None, Some(warning)) => (warning.message, warning.help),
        (Some((name, f32::INFINITY)), _) => (
            format!("`{name}` gives it a force that is not a finite number"),
            "look for a division by zero, the root of a negative number, or a curve with no `shift` or `max`".to_owned(),
        ),
        (Some((name, size)), _) => (
            format!("the largest force on it is `{name}`, at {size:.2e}"),
            "weaken that force, raise `rate`, or give the body `damping` or a `max_speed`".to_owned(),
        ),
        (None, None) => (
            format!("it is moving at {:.2e}", body.velocity().length()),
            "give it a `max_speed`, keep any `restitution` to 1, or add bounds".to_owned(),
        ),
    };
    let (step, body) = (world.steps() + 1, body.label());
    let message = format!(
        "step {step} was refused, as the position or velocity of {body} would pass 1e15 or stop being finite: {cause}"
    );
    Error::new(ErrorKind::Diverged, message).with_help(help)
}
