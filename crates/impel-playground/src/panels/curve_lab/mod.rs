//! A force against distance, sampled from its real kernel, with its keys at hand.

mod plot;
mod points;
mod recast;

use eframe::egui::{ComboBox, Ui};
use impel::{BodyId, Profile};
use impel_stage::Camera;
use points::PointEditor;
use recast::Recast;

use super::inspector::{self, Form, Inspector};
use crate::draft::variant;
use crate::forces::ForceView;
use crate::player::Player;
use crate::widgets::{choice, heading};
use crate::{theme, world};

const SAMPLES: usize = 240;

#[derive(Default)]
pub(crate) struct CurveLab {
    /// The place of the plotted force among the scene's.
    force: Option<usize>,
    /// The last profile, and the force, text and probe that it is of.
    profile: Option<(Subject, Result<Profile, String>)>,
    points: PointEditor,
}

type Subject = (usize, std::sync::Arc<str>, Option<BodyId>);

impl CurveLab {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        player: &mut Player,
        inspector: &mut Inspector,
        view: &ForceView,
        camera: Camera,
    ) {
        let sheet = inspector.sheet(player, camera);
        let forces =
            sheet.sections.iter().find(|(section, all)| section.name == "force" && !all.is_empty());
        let Some((section, entries)) = forces else {
            ui.weak("This scene has no force to plot. Add one in the inspector.");
            return;
        };
        let own_keys = |entry| variant(section, entry).map_or(&[][..], |variant| &variant.keys);
        let has_curve = |entry| own_keys(entry).iter().any(|param| param.name == "curve");
        let first = || entries.iter().position(has_curve).unwrap_or(0);
        let mut index = self.force.filter(|&index| index < entries.len()).unwrap_or_else(first);
        let menu = ComboBox::from_id_salt("plotted").selected_text(entries[index].label());
        let menu = menu.width(180.0).show_ui(ui, |ui| {
            for (offer, entry) in entries.iter().enumerate() {
                if choice(ui, offer == index, entry.label()) {
                    index = offer;
                }
            }
        });
        menu.response.accessible_name("Force to plot");
        self.force = Some(index);
        let entry = &entries[index];

        let subject = (index, sheet.text.clone(), view.selected);
        self.profile.take_if(|(known, _)| *known != subject);
        let (_, profile) = self.profile.get_or_insert_with(|| {
            let sample =
                world::profile(player.stage(), entry.label(), view.selected, None, SAMPLES);
            (subject, sample.map_err(|error| error.to_string()))
        });
        heading(ui, "The whole force");
        ui.weak(plot::what_it_adds_up(entry));
        let reach = match profile {
            Ok(profile) => plot::show(ui, profile, entry.label()),
            Err(problem) => {
                ui.colored_label(theme::ERROR, &*problem);
                sheet.hints.length
            }
        };

        let mut form = Form::new(&sheet);
        let written = entry.table.get("curve");
        if let Some(curve) = written {
            let limit = world::curve_limit(player.stage(), entry.label());
            self.points.show(
                ui,
                &format!("{}.curve", entry.path),
                curve,
                limit,
                &mut form.draft.changes,
            );
        }
        if has_curve(entry) {
            let has_points = written.is_some_and(|curve| curve.get("points").is_some());
            let (stage, like) = (player.stage(), view.selected);
            let recast = Recast { stage, sheet: &sheet, entry, like, reach };
            ui.horizontal_wrapped(|ui| {
                if (has_points || written.is_none()) && ui.button("Use a power curve").clicked() {
                    form.draft.changes.extend(recast.as_power());
                }
                if !has_points && ui.button("Draw with points").clicked() {
                    form.draft.changes.extend(recast.as_points());
                }
            });
        }
        ui.separator();
        let weight = section.keys.iter().filter(|param| param.name == "weight");
        let mut keys: Vec<_> = own_keys(entry).iter().chain(weight).collect();
        keys.retain(|param| param.name != "curve" || written.is_some());
        // The curve is first, and keys that must be set before they do anything are last.
        keys.sort_by_key(|param| {
            (param.name != "curve", !param.required && param.default.is_none())
        });
        keys.into_iter().for_each(|param| form.key(ui, entry, param));
        inspector::advice(ui, &sheet);
        inspector::apply(ui.ctx(), &form.draft, player);
    }
}
