//! Keeps the sources in time with the scene's text.

use impel::EmitterId;
use impel::params::{Params, Value};
use impel_scene::internal::entry_id;
use impel_scene::{Error, Scene};

use crate::toys::play::flat;

/// Makes each source's next ball fall when it would if the text had been run from the start.
///
/// A source that is added or retimed during play would otherwise keep the phase of that moment:
/// out of time with the others, and not the rhythm that the saved file plays.
pub(super) fn keep(scene: &mut Scene) -> Result<(), Error> {
    let sources = scene.get("emitter").and_then(Value::as_list).unwrap_or_default().to_vec();
    for (index, source) in sources.iter().enumerate() {
        let number = |key| source.get(key).and_then(Value::as_number);
        let id = entry_id(scene, "emitter", index).map(EmitterId::from_number);
        let (Some(id), Some(every)) = (id, number("every")) else { continue };
        let (world, first) = (flat(scene)?, number("start").unwrap_or(0.0));
        // The engine drops a ball that is due within rounding of now, so that one has gone.
        let rounding = 1e-4 * world.dt();
        let dropped = (((world.time() + rounding - first) / every).floor() + 1.0).max(0.0);
        let next = first + dropped * every;
        let due = world.describe_emitter(id).and_then(|emitter| emitter.get("start")?.as_number());
        if due.is_some_and(|due| (due - next).abs() > rounding) {
            world.edit_emitter(id, |emitter| emitter.start(next))?;
        }
    }
    Ok(())
}
