//! A stack with a conditional push that does not branch.

use std::ops::{Deref, DerefMut};

/// Whether a domain changed, or became fixed, is close to a coin toss, so the processor would
/// often mispredict a branch on it.
#[derive(Clone, Debug, Default)]
pub(super) struct Stack<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Stack<T> {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn push_if(&mut self, wanted: bool, item: T) {
        match self.items.get_mut(self.len) {
            Some(place) => *place = item,
            None => self.grow(item),
        }
        self.len += usize::from(wanted);
    }

    #[cold]
    fn grow(&mut self, item: T) {
        self.items.push(item);
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.items[self.len])
    }

    #[inline]
    pub(super) fn truncate(&mut self, len: usize) {
        debug_assert!(len <= self.len);
        self.len = len;
    }
}

impl<T> Deref for Stack<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for Stack<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
