//! Adding, reading, changing and removing springs, bends and blobs.

use super::World;
use crate::links::{SpringRecord, Surroundings};
use crate::{Bend, BendId, Blob, BlobId, Error, Result, Spring, SpringId, SpringView};

impl<const D: usize> World<D> {
    /// Adds a spring. Its rest length, if not given, is the distance between its ends now.
    pub fn add_spring(&mut self, spring: Spring) -> Result<SpringId> {
        self.links.make_room()?;
        let record = SpringRecord::new(spring, &self.bodies, &self.scenery.space())?;
        Ok(SpringId(self.links.add(record, &self.bodies)))
    }

    /// A spring.
    pub fn spring(&self, id: SpringId) -> Option<SpringView<'_, D>> {
        Some(SpringView::of(&self.links, self.links.springs.place(id.0)?, self.surroundings()))
    }

    /// Every spring, in order of id.
    pub fn springs(&self) -> impl Iterator<Item = SpringView<'_, D>> + Clone {
        let surroundings = self.surroundings();
        self.links
            .springs
            .alive()
            .map(move |(place, _)| SpringView::of(&self.links, place, surroundings))
    }

    /// How many springs there are.
    pub fn spring_count(&self) -> usize {
        self.links.springs.count
    }

    /// The description from which a spring could be added again as it is now.
    pub fn describe_spring(&self, id: SpringId) -> Option<Spring> {
        self.links.springs.place(id.0).map(|place| self.links.springs.all[place].link.describe())
    }

    /// Changes anything about a spring.
    pub fn edit_spring(&mut self, id: SpringId, edit: impl FnOnce(Spring) -> Spring) -> Result<()> {
        let place = self.links.springs.place(id.0).ok_or_else(|| Error::stale(id))?;
        let old = &self.links.springs.all[place].link;
        let mut record =
            SpringRecord::new(edit(old.describe()), &self.bodies, &self.scenery.space())?;
        if record.ids().eq(old.ids()) {
            record.tension = old.tension;
            record.set_solved_pull(old.solved_pull());
        }
        self.links.replace(place, record, &self.bodies);
        Ok(())
    }

    /// Removes a spring.
    pub fn remove_spring(&mut self, id: SpringId) -> Result<()> {
        let place = self.links.springs.place(id.0).ok_or_else(|| Error::stale(id))?;
        self.links.remove::<SpringRecord>(place);
        Ok(())
    }

    /// Adds a bend.
    pub fn add_bend(&mut self, bend: Bend) -> Result<BendId> {
        self.links.make_room()?;
        let bend = bend.settled(&self.bodies, &self.scenery.space())?;
        Ok(BendId(self.links.add(bend, &self.bodies)))
    }

    /// Every bend, in order of id, as it could be added again.
    pub fn bends(&self) -> impl Iterator<Item = (BendId, &Bend)> {
        self.links.bends.alive().map(|(_, stored)| (BendId(stored.id), &stored.link))
    }

    /// Changes anything about a bend.
    pub fn edit_bend(&mut self, id: BendId, edit: impl FnOnce(Bend) -> Bend) -> Result<()> {
        let place = self.links.bends.place(id.0).ok_or_else(|| Error::stale(id))?;
        let bend = edit(self.links.bends.all[place].link.clone())
            .settled(&self.bodies, &self.scenery.space())?;
        self.links.replace(place, bend, &self.bodies);
        Ok(())
    }

    /// Removes a bend.
    pub fn remove_bend(&mut self, id: BendId) -> Result<()> {
        let place = self.links.bends.place(id.0).ok_or_else(|| Error::stale(id))?;
        self.links.remove::<Bend>(place);
        Ok(())
    }

    /// Adds a blob.
    pub fn add_blob(&mut self, blob: Blob) -> Result<BlobId> {
        self.links.make_room()?;
        let blob = blob.settled(&self.bodies, &self.scenery.space())?;
        Ok(BlobId(self.links.add(blob, &self.bodies)))
    }

    /// Every blob, in order of id, as it could be added again.
    pub fn blobs(&self) -> impl Iterator<Item = (BlobId, &Blob)> {
        self.links.blobs.alive().map(|(_, stored)| (BlobId(stored.id), &stored.link))
    }

    /// Changes anything about a blob.
    pub fn edit_blob(&mut self, id: BlobId, edit: impl FnOnce(Blob) -> Blob) -> Result<()> {
        let place = self.links.blobs.place(id.0).ok_or_else(|| Error::stale(id))?;
        let blob = edit(self.links.blobs.all[place].link.clone())
            .settled(&self.bodies, &self.scenery.space())?;
        self.links.replace(place, blob, &self.bodies);
        Ok(())
    }

    /// Removes a blob's pressure. Its bodies and springs stay.
    pub fn remove_blob(&mut self, id: BlobId) -> Result<()> {
        let place = self.links.blobs.place(id.0).ok_or_else(|| Error::stale(id))?;
        self.links.remove::<Blob>(place);
        Ok(())
    }

    fn surroundings(&self) -> Surroundings<'_, D> {
        Surroundings {
            bodies: &self.bodies,
            space: self.scenery.space(),
            time: self.time(),
            settings: &self.settings,
        }
    }
}
