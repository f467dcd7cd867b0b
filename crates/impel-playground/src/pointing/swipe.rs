//! A finger that lands on a slider or a number may only mean to scroll.
//!
//! So the control does not get the drag until the finger has shown its way. Sideways, it is the
//! control's. Up or down, it is the page's.

use eframe::egui::scroll_area::ScrollAreaOutput;
use eframe::egui::{Context, Id, Order, Rect};

use super::{SLOP, fingers_down};

#[derive(Default)]
pub(crate) struct Swipe {
    /// What egui drags when it scrolls the page, and where the page is.
    page: Option<(Id, Rect)>,
    /// The control that the finger is on, while its way is not known.
    waiting: Option<Id>,
}

/// Lets a control be dragged in any direction.
pub(crate) fn exempt(ctx: &Context, control: Id) {
    ctx.data_mut(|data| data.insert_temp(exemption(control), ()));
}

/// Where egui keeps the mark that [`exempt`] leaves.
fn exemption(control: Id) -> Id {
    control.with("takes any drag")
}

impl Swipe {
    /// Gives the drag to whom it is for. Call it before the page is laid out.
    pub fn judge(&mut self, ctx: &Context) {
        let (from, to) =
            ctx.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        let press = from.zip(to).filter(|_| fingers_down(ctx) > 0);
        let (Some((from, to)), Some((page, room))) = (press, self.page) else {
            self.waiting = None;
            return;
        };
        let is_exempt = |id: Id| ctx.data(|data| data.get_temp::<()>(exemption(id))).is_some();
        if let Some(control) = ctx.drag_started_id()
            && control != page
            && room.contains(from)
            && ctx.layer_id_at(from).is_none_or(|layer| layer.order == Order::Background)
            && !is_exempt(control)
        {
            self.waiting = Some(control);
            // The control whose drag stopped last is told where the finger is, and a slider would
            // jump there. So the drag passes through a control that does not exist.
            ctx.set_dragged_id(Id::NULL);
            ctx.set_dragged_id(page);
        }
        let way = to - from;
        if let Some(control) = self.waiting.take_if(|_| way.length() > SLOP)
            && way.x.abs() > way.y.abs()
        {
            ctx.set_dragged_id(control);
        }
    }

    /// Notes the scroll area that the page is in.
    pub fn watch<T>(&mut self, area: &ScrollAreaOutput<T>) {
        self.page = Some((area.id.with("area"), area.inner_rect));
    }
}
