//! Adding, reading, changing and removing springs, bends and blobs.

use super::World;
use crate::links::SpringRecord;
use crate::{Bend, BendId, Blob, BlobId, Error, Result, Spring, SpringId, SpringView};

impl<const D: usize> World<D> {
    /// Adds a spring. Its rest length, if not given, is the distance between its ends now.
    pub fn add_spring(&mut self, spring: Spring) -> Result<SpringId> {
        self.links.make_room()?;
        let id = SpringId(self.links.next_spring);
        self.links.springs.push(SpringRecord::new(self, id, spring)?);
        self.links.next_spring += 1;
        self.links.revision += 1;
        Ok(id)
    }

    /// A spring.
    pub fn spring(&self, id: SpringId) -> Option<SpringView<'_, D>> {
        SpringView::of(self, &self.links.springs[self.spring_index(id).ok()?])
    }

    /// Every spring, in order of id.
    pub fn springs(&self) -> impl Iterator<Item = SpringView<'_, D>> + Clone {
        self.links.springs.iter().filter_map(|record| SpringView::of(self, record))
    }

    /// How many springs there are.
    pub fn spring_count(&self) -> usize {
        if self.bodies.dead == 0 {
            self.links.springs.len() - self.links.dead
        } else {
            self.springs().count()
        }
    }

    /// The description from which a spring could be added again as it is now.
    pub fn describe_spring(&self, id: SpringId) -> Option<Spring> {
        self.spring_index(id).ok().map(|index| self.links.springs[index].describe())
    }

    /// Changes anything about a spring.
    pub fn edit_spring(&mut self, id: SpringId, edit: impl FnOnce(Spring) -> Spring) -> Result<()> {
        let index = self.spring_index(id)?;
        self.links.springs[index] =
            SpringRecord::new(self, id, edit(self.links.springs[index].describe()))?;
        self.links.revision += 1;
        Ok(())
    }

    /// Removes a spring.
    pub fn remove_spring(&mut self, id: SpringId) -> Result<()> {
        self.links.mark_removed(self.spring_index(id)?);
        Ok(())
    }

    /// Adds a bend.
    pub fn add_bend(&mut self, bend: Bend) -> Result<BendId> {
        self.links.make_room()?;
        let (id, bend) = (BendId(self.links.next_bend), bend.settled(self)?);
        self.links.bends.insert(id, bend);
        self.links.next_bend += 1;
        self.links.revision += 1;
        Ok(id)
    }

    /// Every bend, in order of id, as it could be added again.
    pub fn bends(&self) -> impl Iterator<Item = (BendId, &Bend)> {
        self.links
            .bends
            .iter()
            .filter(|(_, bend)| self.bodies.has_all(bend.ids()))
            .map(|(&id, bend)| (id, bend))
    }

    /// Changes anything about a bend.
    pub fn edit_bend(&mut self, id: BendId, edit: impl FnOnce(Bend) -> Bend) -> Result<()> {
        let bend = edit(self.links.bends.get(&id).ok_or_else(|| Error::stale(id))?.clone())
            .settled(self)?;
        self.links.bends.insert(id, bend);
        self.links.revision += 1;
        Ok(())
    }

    /// Removes a bend.
    pub fn remove_bend(&mut self, id: BendId) -> Result<()> {
        self.links.bends.remove(&id).ok_or_else(|| Error::stale(id))?;
        self.links.revision += 1;
        Ok(())
    }

    /// Adds a blob.
    pub fn add_blob(&mut self, blob: Blob) -> Result<BlobId> {
        self.links.make_room()?;
        let (id, blob) = (BlobId(self.links.next_blob), blob.settled(self)?);
        self.links.blobs.insert(id, blob);
        self.links.next_blob += 1;
        self.links.revision += 1;
        Ok(id)
    }

    /// Every blob, in order of id, as it could be added again.
    pub fn blobs(&self) -> impl Iterator<Item = (BlobId, &Blob)> {
        self.links
            .blobs
            .iter()
            .filter(|(_, blob)| self.bodies.has_all(blob.ids()))
            .map(|(&id, blob)| (id, blob))
    }

    /// Changes anything about a blob.
    pub fn edit_blob(&mut self, id: BlobId, edit: impl FnOnce(Blob) -> Blob) -> Result<()> {
        let blob = edit(self.links.blobs.get(&id).ok_or_else(|| Error::stale(id))?.clone())
            .settled(self)?;
        self.links.blobs.insert(id, blob);
        self.links.revision += 1;
        Ok(())
    }

    /// Removes a blob's pressure. Its bodies and springs stay.
    pub fn remove_blob(&mut self, id: BlobId) -> Result<()> {
        self.links.blobs.remove(&id).ok_or_else(|| Error::stale(id))?;
        self.links.revision += 1;
        Ok(())
    }

    fn spring_index(&self, id: SpringId) -> Result<usize> {
        let index = self.links.springs.binary_search_by_key(&id, |spring| spring.id).ok();
        index
            .filter(|&index| SpringView::of(self, &self.links.springs[index]).is_some())
            .ok_or_else(|| Error::stale(id))
    }
}
