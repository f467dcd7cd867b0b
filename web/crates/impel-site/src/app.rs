//! The playground, and what a page adds to it: links, kept work, jobs and alt text.

use eframe::egui::{self, Context, Ui};
use impel_playground::{Opening, Playground};
use impel_scene::{Error, Source};
use impel_stage::link;

use crate::Page;
use crate::host::{Browser, Jobs};

/// The seconds of each frame that jobs may take. One slice always runs.
const JOB_BUDGET: f64 = 0.004;
/// The seconds between two reports to the page.
const REPORT_EVERY: f64 = 0.25;

/// The work that the page had kept.
pub struct Kept {
    /// The scene that was kept, as last saved.
    pub saved: Option<String>,
    /// Its text as last edited.
    pub unsaved: Option<String>,
}

/// The playground in a page, as an eframe app.
pub struct Site {
    playground: Playground,
    ctx: Context,
    page: Page,
    jobs: Jobs,
    /// What the page has: the document as last saved, which undo leads back to, and as it is.
    kept: Option<[Source; 2]>,
    next_report: f64,
}

impl Site {
    /// Takes up the kept work, and then follows the address.
    pub fn new(
        context: &eframe::CreationContext<'_>,
        page: Page,
        kept: &Kept,
    ) -> Result<Self, Error> {
        let open = |source: Source| Opening::scene(&source, None, &[]);
        let fragment = page.fragment();
        let first = match (&kept.saved, &*fragment) {
            (Some(saved), "") => link::unpack(saved).and_then(open).map(Opening::with_gallery),
            (Some(saved), _) => link::unpack(saved).and_then(open),
            (None, "") => Opening::gallery(),
            (None, fragment) => link::read(fragment).and_then(open),
        };
        let (opening, problem) = match first {
            Ok(opening) => (opening, None),
            Err(problem) => (Opening::gallery()?, Some(problem)),
        };
        let jobs = Jobs::default();
        let host = Box::new(Browser::new(page.clone(), jobs.clone()));
        let mut playground = Playground::new(context, host, opening);
        if page.is_touch_screen() {
            Playground::expect_fingers(&context.egui_ctx);
        }
        let saved = playground.scene();
        kept.unsaved.iter().for_each(|text| playground.restart_with(&saved.with_text(text)));
        problem.into_iter().for_each(|problem| playground.show_problem(problem));

        let ctx = context.egui_ctx.clone();
        let mut site = Self { playground, ctx, page, jobs, kept: None, next_report: 0.0 };
        if kept.saved.is_some() {
            site.follow(&fragment);
        }
        Ok(site)
    }

    /// The playground, to change from outside a frame.
    pub fn playground(&mut self) -> &mut Playground {
        self.ctx.request_repaint();
        &mut self.playground
    }

    /// Opens a link, unless it is to the scene that is open.
    pub fn follow(&mut self, fragment: &str) {
        match link::read(fragment) {
            _ if fragment.is_empty() => {}
            Ok(scene) if link::is_same(&scene, &self.playground.document()) => {}
            Ok(scene) => self.playground.visit(scene, &self.ctx),
            Err(problem) => self.playground().show_problem(problem),
        }
        self.ctx.request_repaint();
    }

    /// Opens a scene, its data files, or both.
    pub fn open_files(&mut self, files: Vec<(String, Vec<u8>)>) {
        if let Err(problem) = self.playground.open_files(files, &self.ctx) {
            self.playground.show_problem(problem);
        }
        self.keep();
        self.ctx.request_repaint();
    }

    /// Gives the page the work as it is, if that is news.
    pub fn keep(&mut self) {
        let now = [self.playground.document_as_saved(), self.playground.document()];
        let is_kept = |kept: &[Source; 2]| kept.iter().zip(&now).all(|(a, b)| is_identical(a, b));
        if self.kept.as_ref().is_some_and(is_kept) {
            return;
        }
        let [saved, scene] = &now;
        let unsaved = Some(scene.text()).filter(|text| *text != saved.text());
        self.page.keep(&self.title(), link::pack(saved).ok().as_deref(), unsaved);
        // An address that no longer gives this scene would be passed on by mistake.
        let is_linked =
            || link::read(&self.page.fragment()).is_ok_and(|old| link::is_same(&old, scene));
        if self.kept.is_some() && !is_linked() {
            self.page.drop_fragment();
        }
        self.kept = Some(now);
    }

    fn title(&self) -> String {
        let stage = self.playground.stage();
        stage.scene().title().unwrap_or(stage.source().name()).to_owned()
    }

    fn run_jobs(&mut self) {
        let started = self.page.now();
        let mut jobs = self.jobs.borrow_mut();
        while let Some(mut job) = jobs.pop_front() {
            jobs.extend(job().then_some(job));
            self.ctx.request_repaint();
            if self.page.now() - started > JOB_BUDGET {
                break;
            }
        }
    }

    fn report(&mut self) {
        let started = self.page.now();
        self.keep();
        let unsaved = if self.playground.is_unsaved() { " (unsaved)" } else { "" };
        let title = format!("{}{unsaved} – impel", self.title());
        self.page.describe(&title, &self.playground.alt_text(&self.ctx));
        // Packing large data files is slow, and must not take much of the time.
        let now = self.page.now();
        self.next_report = now + REPORT_EVERY.max(10.0 * (now - started));
    }
}

fn is_identical(a: &Source, b: &Source) -> bool {
    a.name() == b.name() && a.text() == b.text() && a.files().contents() == b.files().contents()
}

impl eframe::App for Site {
    fn logic(&mut self, ctx: &Context, frame: &mut eframe::Frame) {
        self.playground.logic(ctx, frame);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.playground.ui(ui, frame);
        self.run_jobs();
        match self.next_report - self.page.now() {
            ..=0.0 => self.report(),
            // This may be the last frame before the playground rests.
            wait => self.ctx.request_repaint_after_secs(wait as f32),
        }
    }

    #[cfg(target_arch = "wasm32")]
    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.playground.clear_color(visuals)
    }
}
