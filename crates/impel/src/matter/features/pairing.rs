//! Chooses which features of two things may touch in a step.

use super::{Feature, Form, Pairing, Stance};
use crate::Vector;
use crate::collision::SweepContext;
use crate::math::{Precise, max};

/// Two features that may touch. The second is a point, unless both are lines.
pub(in crate::matter) struct Candidate<'a, const D: usize> {
    pub features: [&'a Feature<D>; 2],

    /// For a point that is inside a polygon: the normal of this edge, which is its nearest way out.
    pub way_out: Option<Precise<D>>,
}

/// Whether two features are of forms that meet, in this order.
fn can_meet<const D: usize>(first: &Feature<D>, second: &Feature<D>, is_swapped: bool) -> bool {
    match (first.form, second.form) {
        (Form::Point(_), Form::Point(_)) => !is_swapped && first.radius + second.radius > 0.0,
        // In 3D, the only other lines are the edges of a box, which a point meets as a whole.
        (Form::Line, Form::Point(_)) => D == 2 || first.is_link(),
        (_, Form::Point(_)) => true,
        (Form::Line, Form::Line) => D == 3 && !is_swapped,
        _ => false,
    }
}

/// Visits the pairs of features from two lists that are near enough to touch.
///
/// Each thing is expected to go by its `travels`, or to stop short, and both together may stray by
/// `leeway`. `is_inside(thing, point)` says whether a point is within the polygon of one.
pub(in crate::matter) fn pair_up<'a, const D: usize>(
    context: &SweepContext<'_, D>,
    lists: [&'a [Feature<D>]; 2],
    (travels, leeway, size): ([Vector<D>; 2], f32, f32),
    is_inside: impl Fn(usize, Precise<D>) -> bool,
    mut visit: impl FnMut(Candidate<'a, D>),
) {
    for (own, other) in [(0, 1), (1, 0)] {
        let is_swapped = own == 1;
        let has_edges = lists[own].iter().any(|feature| matches!(feature.form, Form::Edge));
        for second in lists[other] {
            let pairing = |first: &'a Feature<D>, last_normal| Pairing {
                context,
                features: [first, second],
                stances: [first, second].map(Stance::still),
                size,
                last_normal,
            };
            let firsts = || lists[own].iter().filter(|first| can_meet(first, second, is_swapped));
            let mut way_out = None;
            if has_edges && second.is_point() && is_inside(own, second.at[0]) {
                let edges = firsts().filter(|first| matches!(first.form, Form::Edge));
                let exits = edges.map(|edge| (edge, pairing(edge, Some(Precise::ZERO)).at(0.0)));
                let behind =
                    exits.filter(|(_, it)| it.counts && it.gap <= -f64::from(second.radius));
                way_out = behind.max_by(|a, b| a.1.gap.total_cmp(&b.1.gap));
            }
            for first in firsts() {
                let meeting = pairing(first, None).at(0.0);
                // A point that is behind a line can reach it only by coming back.
                let radii = first.radius + second.radius;
                let distance = meeting.gap as f32 + radii;
                let is_behind = distance < 0.0 && matches!(first.form, Form::Line | Form::Edge);
                let normal = meeting.normal.narrow() * if is_behind { -1.0 } else { 1.0 };
                let gap = if is_behind { -distance - radii - size } else { meeting.gap as f32 };
                let approach =
                    max(normal.dot(travels[own]), 0.0) + max(-normal.dot(travels[other]), 0.0);
                let way_out = way_out.filter(|(edge, _)| edge.number == first.number);
                if gap < leeway + approach || way_out.is_some() {
                    let way_out = way_out.map(|(_, exit)| exit.normal);
                    visit(Candidate { features: [first, second], way_out });
                }
            }
        }
    }
}
