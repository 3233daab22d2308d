//! A stretch of an automaton's items, kept in reversible words.

use std::ops::Range;

use super::states::States;
use crate::store::{Cell, Cells};

pub(super) struct Stretch<const WORDS: usize> {
    pub places: Range<usize>,
    /// Where the items before it lead from the start.
    pub before: States<WORDS>,
    /// From where the items after it lead to an accepting state.
    pub after: States<WORDS>,
}

impl<const WORDS: usize> Stretch<WORDS> {
    /// Returns the first of its new cells.
    pub(super) fn add_to(&self, cells: &mut Cells) -> Cell {
        cells.add(self.words())
    }

    #[inline]
    pub(super) fn load(cells: &Cells, first: Cell) -> Self {
        let words = cells.block(first, 2 + 2 * WORDS);
        Self {
            places: words[0] as usize..words[1] as usize,
            before: States::from_words(&words[2..]),
            after: States::from_words(&words[2 + WORDS..]),
        }
    }

    #[inline]
    pub(super) fn store(&self, cells: &mut Cells, first: Cell) {
        self.words().enumerate().for_each(|(place, word)| cells.update(first.nth(place), word));
    }

    #[inline]
    fn words(&self) -> impl Iterator<Item = i64> {
        let places = [self.places.start as i64, self.places.end as i64];
        places.into_iter().chain(self.before.words()).chain(self.after.words())
    }
}
