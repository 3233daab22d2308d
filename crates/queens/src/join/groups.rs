//! Placements in numbered groups.

use super::lines::Lines;
use super::quarter::Placement;

#[derive(Debug)]
pub(super) struct Groups {
    /// Each placement with the number of its group.
    pub(super) members: Vec<(Placement, usize)>,
    pub(super) sizes: Vec<usize>,
}

impl Groups {
    pub(super) fn new(count: usize, members: impl Iterator<Item = (Placement, usize)>) -> Self {
        let mut sizes = vec![0; count];
        Self { members: members.inspect(|member| sizes[member.1] += 1).collect(), sizes }
    }

    /// A group for each of `sets` of the `available` columns. Placements on other columns are left out.
    pub(super) fn by_columns(
        placements: &[Placement],
        available: usize,
        sets: impl ExactSizeIterator<Item = Lines>,
    ) -> Self {
        let (count, mut numbers) = (sets.len(), vec![None; 1 << available]);
        sets.zip(0_u16..).for_each(|(set, number)| numbers[usize::from(set.bits)] = Some(number));
        let member = |&placement: &Placement| {
            Some((placement, numbers[usize::from(placement.columns())]?.into()))
        };
        Self::new(count, placements.iter().filter_map(member))
    }
}
