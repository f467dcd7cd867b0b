//! The bodies and links that a cache must look at again.

use super::graph::{LinkKey, LinkKind};

#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    pub rows: Vec<u32>,
    pub links: Vec<LinkKey>,
    /// Working memory: a bit for each number, all clear between sorts.
    marks: Vec<u64>,
}

impl Changes {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.links.clear();
    }

    /// Leaves each row once, in rising order.
    pub fn sort_rows(&mut self) {
        sort_unique(&mut self.rows, &mut self.marks, |row| row, |row| row);
    }

    /// Leaves each link once, those of each kind in rising order.
    pub fn sort_links(&mut self) {
        const KINDS: [LinkKind; 3] = [LinkKind::Spring, LinkKind::Bend, LinkKind::Blob];
        let number = |link: LinkKey| link.place() as u32 * KINDS.len() as u32 + link.kind() as u32;
        let link = |number: u32| {
            LinkKey::new(KINDS[number as usize % KINDS.len()], number as usize / KINDS.len())
        };
        sort_unique(&mut self.links, &mut self.marks, number, link);
    }
}

/// Sorts items by their numbers, and drops repeats. After a load or a clone everything has changed, and
/// marking each number is then many times quicker than comparing them.
fn sort_unique<T: Copy + PartialEq>(
    items: &mut Vec<T>,
    marks: &mut Vec<u64>,
    number: impl Fn(T) -> u32,
    item: impl Fn(u32) -> T,
) {
    if items.is_sorted_by(|&a, &b| number(a) < number(b)) {
        return;
    }
    let words = items.iter().map(|&it| number(it) / u64::BITS + 1).max().unwrap_or(0) as usize;
    if words > items.len() {
        items.sort_unstable_by_key(|&it| number(it));
        return items.dedup();
    }
    marks.resize(marks.len().max(words), 0);
    for number in items.drain(..).map(number) {
        marks[(number / u64::BITS) as usize] |= 1 << (number % u64::BITS);
    }
    for (word, first) in marks[..words].iter_mut().zip((0..).step_by(u64::BITS as usize)) {
        while *word != 0 {
            items.push(item(first + word.trailing_zeros()));
            *word &= *word - 1;
        }
    }
}
