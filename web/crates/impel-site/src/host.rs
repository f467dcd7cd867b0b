//! A host with no disk and no threads.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use impel_playground::{Browsing, Host, Job, Sound};
use impel_scene::{Error, Source};

use crate::Page;
use crate::sound::Band;

/// The work that takes turns between frames.
pub(crate) type Jobs = Rc<RefCell<VecDeque<Job>>>;

pub(crate) struct Browser {
    page: Page,
    jobs: Jobs,
    band: Band,
}

impl Browser {
    pub fn new(page: Page, jobs: Jobs) -> Self {
        Self { page, jobs, band: Band::default() }
    }
}

impl Host for Browser {
    fn now(&self) -> f64 {
        self.page.now()
    }

    fn read(&mut self, path: &Path) -> Result<Source, Error> {
        Err(Error::new(format!("a page cannot read `{}`", path.display())))
    }

    fn exists(&self, _: &Path) -> bool {
        false
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let name = path.file_name().ok_or(io::ErrorKind::InvalidFilename)?;
        self.page.download(&name.to_string_lossy(), bytes);
        Ok(())
    }

    fn watch(&mut self, _: &[PathBuf]) -> io::Result<()> {
        Ok(())
    }

    fn has_changed(&mut self) -> bool {
        false
    }

    /// What is picked arrives as dropped files do, by `Site::open_files`.
    fn browse(&mut self, _: Option<&Path>) -> Browsing {
        self.page.pick_files();
        Box::pin(std::future::ready(None))
    }

    fn offer_drafts(&mut self) {
        self.page.offer_drafts();
    }

    fn spawn(&mut self, job: Job) {
        self.jobs.borrow_mut().push_back(job);
    }

    fn play(&mut self, sound: &Sound<'_>) -> Option<String> {
        self.band.play(sound, &self.page)
    }

    fn share(&mut self, scene: &Source) -> Result<(), Error> {
        impel_stage::link::write(scene).map(|fragment| self.page.share(&fragment))
    }

    fn announce(&mut self, news: &str) {
        self.page.announce(news);
    }
}
