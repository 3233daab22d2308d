//! Grouping placements by their set of columns.

use super::lines::Lines;
use super::quarter::Placement;

const UNWANTED: u16 = u16::MAX;

/// Numbers some sets of columns.
#[derive(Debug)]
pub(super) struct Groups {
    /// By the bits of a set.
    numbers: Vec<u16>,
    len: usize,
}

impl Groups {
    pub(super) fn new(available: usize, sets: impl ExactSizeIterator<Item = Lines>) -> Self {
        let mut groups = Self { numbers: vec![UNWANTED; 1 << available], len: sets.len() };
        sets.zip(0..).for_each(|(set, number)| groups.numbers[usize::from(set.bits)] = number);
        groups
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The placements that belong to a group, each with its number.
    pub(super) fn members(
        &self,
        placements: &[Placement],
    ) -> impl Iterator<Item = (Placement, usize)> {
        placements.iter().filter_map(|&placement| {
            let number = self.numbers[usize::from(placement.columns())];
            (number != UNWANTED).then_some((placement, number.into()))
        })
    }

    pub(super) fn sizes(&self, placements: &[Placement]) -> Vec<usize> {
        let mut sizes = vec![0; self.len];
        self.members(placements).for_each(|(_, group)| sizes[group] += 1);
        sizes
    }
}
