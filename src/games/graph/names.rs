//! The names of a graph's positions, numbered in order of first appearance.
//!
//! Reading a large graph is mostly looking names up, and that is mostly waiting for memory. So a
//! short name lies whole in its entry of the hash table, and names are numbered in batches, whose
//! entries are all fetched before any is needed.

use std::hint::black_box;

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A name of up to so many bytes is its own tag.
const SHORT: usize = 11;

/// Names, end to end.
#[derive(Default)]
pub(super) struct NameList {
    text: String,
    ends: Vec<usize>,
}

impl NameList {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len());
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|number| &self[number])
    }
}

impl std::ops::Index<usize> for NameList {
    type Output = str;

    fn index(&self, number: usize) -> &str {
        &self.text[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }
}

/// A short name and one more than its length, or a long one's hash and `u8::MAX`. So no tag is all
/// zeros, as that of a free entry is.
type Tag = [u8; SHORT + 1];

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Entry {
    tag: Tag,
    number: u32,
}

pub(super) struct Names {
    pub(super) list: NameList,
    /// Open addressing, in a power of two of entries, at most three quarters full.
    entries: Vec<Entry>,
    /// Random, so that no file can make its names collide.
    seed: u64,
}

impl Default for Names {
    fn default() -> Self {
        Self { list: NameList::default(), entries: vec![Entry::default()], seed: fastrand::u64(..) }
    }
}

impl Names {
    pub(super) fn number_of(&self, name: &str) -> Option<u32> {
        let tag = self.tag(name);
        let entry = self.entries[self.find(self.home(&tag), &tag, name)];
        (entry.tag == tag).then_some(entry.number)
    }

    /// The number of each of `names`. Those that are new are added.
    pub(super) fn number_all(&mut self, names: &NameList) -> Vec<u32> {
        self.reserve(names.len());
        let tags: Vec<Tag> = names.iter().map(|name| self.tag(name)).collect();
        let homes: Vec<usize> = tags.iter().map(|tag| self.home(tag)).collect();
        black_box(homes.iter().fold(0, |any, &home| any | self.entries[home].number));
        let number = |(name, (tag, home)): (&str, (Tag, usize))| {
            let place = self.find(home, &tag, name);
            if self.entries[place].tag != tag {
                self.entries[place] = Entry { tag, number: self.list.len() as u32 };
                self.list.push(name);
            }
            self.entries[place].number
        };
        names.iter().zip(tags.into_iter().zip(homes)).map(number).collect()
    }

    fn tag(&self, name: &str) -> Tag {
        let (mut tag, name) = (Tag::default(), name.as_bytes());
        if name.len() <= SHORT {
            tag[..name.len()].copy_from_slice(name);
            tag[SHORT] = name.len() as u8 + 1;
        } else {
            tag[..8].copy_from_slice(&xxh3_64_with_seed(name, self.seed).to_le_bytes());
            tag[SHORT] = u8::MAX;
        }
        tag
    }

    /// Where the search for a tag starts. The top bits keep the order of entries as the table grows.
    fn home(&self, tag: &Tag) -> usize {
        ((u128::from(xxh3_64_with_seed(tag, self.seed)) * self.entries.len() as u128) >> 64)
            as usize
    }

    /// The name's entry, or else the free one that it would take.
    fn find(&self, mut place: usize, tag: &Tag, name: &str) -> usize {
        loop {
            let entry = &self.entries[place];
            let is_it = || name.len() <= SHORT || self.list[entry.number as usize] == *name;
            if entry.tag[SHORT] == 0 || entry.tag == *tag && is_it() {
                return place;
            }
            place = (place + 1) & (self.entries.len() - 1);
        }
    }

    fn reserve(&mut self, more: usize) {
        let needed = ((self.list.len() + more) * 4 / 3 + 1).next_power_of_two();
        if needed <= self.entries.len() {
            return;
        }
        let old = std::mem::replace(&mut self.entries, vec![Entry::default(); needed]);
        for entry in old.into_iter().filter(|entry| entry.tag[SHORT] != 0) {
            let places = (self.home(&entry.tag)..needed).chain(0..);
            let mut free = places.filter(|&place| self.entries[place].tag[SHORT] == 0);
            let place = free.next().expect("the table is not full");
            self.entries[place] = entry;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn numbers_follow_first_appearance_for_names_of_any_length() {
        let (mut random, mut names) = (fastrand::Rng::with_seed(9), Names::default());
        let mut expected = HashMap::new();
        for size in 0..100 {
            let mut batch = NameList::default();
            for _ in 0..size {
                batch.push(&("\0".repeat(random.usize(..14)) + &"é".repeat(random.usize(..40))));
            }
            for (name, number) in batch.iter().zip(names.number_all(&batch)) {
                let next = expected.len() as u32;
                assert_eq!(number, *expected.entry(name.to_owned()).or_insert(next));
                assert_eq!(
                    (names.number_of(name), &names.list[number as usize]),
                    (Some(number), name)
                );
            }
        }
        assert_eq!(names.number_of("absent"), None);
    }
}
