//! Which bodies a measure or a rule takes in.

use std::any::Any;
use std::sync::Arc;

use impel::{BodyId, BodyKey, BodyView, Party, Region, Selection, Vector, WallId, World};

/// A [`Region`] of either dimension.
#[derive(Clone, Debug)]
pub(super) struct AnyRegion(Option<Arc<dyn Any + Send + Sync>>);

impl AnyRegion {
    pub fn new<const D: usize>(region: Option<Region<D>>) -> Self {
        Self(region.map(|region| Arc::new(region) as _))
    }

    /// With no region, every point is inside.
    pub fn contains<const D: usize>(&self, point: Vector<D>) -> bool {
        let region = self.0.as_ref().and_then(|region| region.downcast_ref::<Region<D>>());
        region.is_none_or(|region| region.contains(point))
    }
}

/// What the names of a selection mean as a step begins. A body loses its name when it goes, so they must be
/// looked up before the step that may take it.
pub(super) struct Cast<'a> {
    /// With none, it has everything.
    selection: Option<&'a Selection>,
    named: Vec<Party>,
}

impl<'a> Cast<'a> {
    pub fn new<const D: usize>(selection: Option<&'a Selection>, world: &World<D>) -> Self {
        let mut named = Vec::new();
        for key in selection.map_or(&[][..], Selection::keys) {
            named.extend(world.body(key.clone()).map(|body| Party::Body(body.id())));
            named.extend(matches!(key, BodyKey::Name(_)).then(|| scenery(key, world)).flatten());
        }
        Self { selection, named }
    }

    pub fn has_body<const D: usize>(&self, body: BodyView<'_, D>) -> bool {
        let is_in = |key: &BodyKey| matches!(key, BodyKey::Name(group) if body.is_in(group));
        self.has(Party::Body(body.id()))
            || self.selection.is_some_and(|all| all.keys().iter().any(is_in))
    }

    /// Whether it names this very thing.
    pub fn has(&self, party: Party) -> bool {
        self.selection.is_none() || self.named.contains(&party)
    }
}

/// The wall that a key names or numbers, or the bounds.
pub(super) fn scenery<const D: usize>(key: &BodyKey, world: &World<D>) -> Option<Party> {
    match key {
        BodyKey::Name(name) => {
            let bounds = world.bounds().filter(|_| name == "bounds").map(|_| Party::Bounds);
            world.find_wall(name).map(Party::Wall).or(bounds)
        }
        BodyKey::Id(id) => Some(Party::Wall(world.wall(WallId::from_number(id.number()))?.id())),
        _ => None,
    }
}

/// A body that took part in an event of the last step, even if it is now gone. The end of a touch may tell of
/// one that went earlier, and so `may_be_long_gone`.
pub(super) fn witness<const D: usize>(
    world: &World<D>,
    id: BodyId,
    may_be_long_gone: bool,
) -> Option<BodyView<'_, D>> {
    if may_be_long_gone { world.body(id) } else { impel::internal::last_seen(world, id) }
}
