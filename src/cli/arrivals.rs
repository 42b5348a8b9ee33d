//! Taking input in groups: as much as is there, and never waiting for more while holding some.

use std::sync::Arc;
use std::{iter, mem, panic, thread};

use parking_lot::{Condvar, Mutex};

/// A group is full once it has so many items, or so many bytes.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub(super) items: usize,
    pub(super) bytes: usize,
}

struct Group<T> {
    items: Vec<T>,
    bytes: usize,
    is_last: bool,
}

impl<T> Group<T> {
    fn new() -> Self {
        Self { items: Vec::new(), bytes: 0, is_last: false }
    }

    fn push(&mut self, item: T, bytes_of: fn(&T) -> usize) {
        self.bytes += bytes_of(&item);
        self.items.push(item);
    }

    fn is_full(&self, limit: Limit) -> bool {
        self.items.len() >= limit.items || self.bytes >= limit.bytes
    }
}

/// The items in groups. If the next item `may_wait` for whoever writes it, a thread reads ahead,
/// and a group is what that has read by then.
pub(super) fn groups<T: Send + 'static>(
    mut items: impl Iterator<Item = T> + Send + 'static,
    may_wait: bool,
    limit: Limit,
    bytes_of: fn(&T) -> usize,
) -> Box<dyn Iterator<Item = Vec<T>>> {
    if !may_wait || limit.items == 1 {
        return Box::new(iter::from_fn(move || {
            let mut group = Group::new();
            while !group.is_full(limit) && !group.is_last {
                match items.next() {
                    Some(item) => group.push(item, bytes_of),
                    None => group.is_last = true,
                }
            }
            Some(group.items).filter(|items| !items.is_empty())
        }));
    }
    let shared = Arc::new((Mutex::new(Group::new()), Condvar::new()));
    let filled = Ending(shared.clone());
    // It is joined only once it has ended, since it may be waiting for input when the output closes.
    let mut reader = Some(thread::spawn(move || {
        let (group, changed) = &*filled.0;
        for item in items {
            let mut group = group.lock();
            group.push(item, bytes_of);
            changed.notify_one();
            changed.wait_while(&mut group, |group| group.is_full(limit));
        }
        drop(filled);
    }));
    Box::new(iter::from_fn(move || {
        let (mut group, changed) = (shared.0.lock(), &shared.1);
        changed.wait_while(&mut group, |group| group.items.is_empty() && !group.is_last);
        if group.items.is_empty() {
            reader.take()?.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
            return None;
        }
        group.bytes = 0;
        changed.notify_one();
        Some(mem::take(&mut group.items))
    }))
}

/// Marks the last group when it is dropped, so that even a panic leaves nobody waiting.
struct Ending<T>(Arc<(Mutex<Group<T>>, Condvar)>);

impl<T> Drop for Ending<T> {
    fn drop(&mut self) {
        let (group, changed) = &*self.0;
        group.lock().is_last = true;
        changed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    const LIMIT: Limit = Limit { items: 5, bytes: 20 };

    #[test]
    fn groups_keep_the_order_and_the_limits() {
        for may_wait in [false, true] {
            let groups = Vec::from_iter(groups(0..100, may_wait, LIMIT, |item| item % 10));
            assert_eq!(groups.concat(), Vec::from_iter(0..100));
            for group in groups {
                let before_last = group[..group.len() - 1].iter().map(|item| item % 10);
                assert!(group.len() <= 5 && before_last.sum::<usize>() < 20, "{group:?}");
            }
        }
    }

    #[test]
    fn an_item_is_passed_on_before_the_next_has_come() {
        let (sender, receiver) = mpsc::channel();
        let mut groups = groups(receiver.into_iter(), true, LIMIT, |_| 1);
        for item in 0..3 {
            sender.send(item).unwrap();
            assert_eq!(groups.next(), Some(vec![item]));
        }
        drop(sender);
        assert_eq!(groups.next(), None);
    }
}
