//! Which bodies are drawn as more than a mark: as a polygon, or as part of a liquid or a jelly.

use impel::{BodyId, BodyView, World};

use super::jellies::Jelly;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Mark,
    Shape,
    Liquid,
    Jelly,
}

pub(super) struct Forms<'a, const D: usize> {
    /// The bodies of every liquid, each with its spacing, in order of id.
    pub liquid: Vec<(BodyView<'a, D>, f32)>,
    pub jellies: Vec<Jelly>,
    /// Each body of a jelly, with that one's place among them, in order of id.
    members: Vec<(BodyId, usize)>,
}

impl<'a, const D: usize> Forms<'a, D> {
    /// `has_own_figure` tells which bodies a style asks to be shown as marks.
    pub fn of(world: &'a World<D>, has_own_figure: impl Fn(BodyId) -> bool) -> Self {
        let mut liquid: Vec<_> = world.liquid_bodies().collect();
        liquid.sort_unstable_by_key(|(body, _)| body.id());
        liquid.dedup_by_key(|(body, _)| body.id());
        let mut jellies = Jelly::all(world);
        jellies.retain(|jelly| !has_own_figure(jelly.members[0]));
        let mut members = Vec::new();
        for (place, jelly) in jellies.iter().enumerate() {
            members.extend(jelly.members.iter().map(|&body| (body, place)));
        }
        members.sort_unstable_by_key(|member| member.0);
        Self { liquid, jellies, members }
    }

    /// The place of the jelly that a body is part of.
    #[inline]
    pub fn jelly_of(&self, body: BodyId) -> Option<usize> {
        let found = self.members.binary_search_by_key(&body, |member| member.0).ok()?;
        Some(self.members[found].1)
    }

    /// Gives the form of each body that it is asked about in order of id, and a liquid's spacing.
    #[inline(always)]
    pub fn reader(&self) -> impl FnMut(BodyView<'_, D>) -> (Form, f32) {
        let mut liquid = &self.liquid[..];
        move |body| {
            while let Some(((first, spacing), rest)) = liquid.split_first()
                && first.id() <= body.id()
            {
                liquid = rest;
                if first.id() == body.id() {
                    return (Form::Liquid, *spacing);
                }
            }
            match body.is_shape() {
                true => (Form::Shape, 0.0),
                false if self.jelly_of(body.id()).is_some() => (Form::Jelly, 0.0),
                false => (Form::Mark, 0.0),
            }
        }
    }
}
