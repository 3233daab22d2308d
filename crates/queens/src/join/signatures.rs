//! Arranging a crowded colour's placements by which of the longest diagonals they use.
//!
//! About half of the placements use each of those. If all in a slice use some of them, then so many halves
//! of the probes need not meet that slice.

use super::bitsets::{Bitsets, LANE_BITS, SLICE_BITS};
use super::groups::Groups;
use super::probes::{BUNDLE, Probes};
use super::quarter::{Placement, Quarter};

/// The longest diagonals of one colour. A placement's signature has a bit for each.
#[derive(Debug)]
pub(super) struct Signatures {
    size: usize,
    diagonals: Vec<usize>,
}

/// What the arrangement of a quarter does not show.
#[derive(Debug, Default)]
pub(super) struct Labels {
    /// For each probe, or each bit of the slices, the number of its set of columns.
    pub(super) columns: Vec<u16>,
    /// For each slice, what the signatures of all its placements have in common.
    pub(super) common: Vec<usize>,
}

impl Signatures {
    /// Those of the squares whose row and column add up to this `parity`.
    pub(super) fn new(size: usize, parity: usize) -> Self {
        let ways = [(0, parity), (size, (size + 1 + parity) % 2)];
        let mut diagonals = Vec::from_iter(ways.into_iter().flat_map(|(first, parity)| {
            (0..size).map(move |step| ((2 * step + parity + 1).abs_diff(size), first + step))
        }));
        diagonals.sort_unstable();
        // A board of 14 has about one slice, each further row doubles them, and each bit tells twice as many apart.
        let bits = size.saturating_sub(14).min(12);
        Self { size, diagonals: diagonals[..bits].iter().map(|diagonal| diagonal.1).collect() }
    }

    fn of(&self, quarter: &Quarter, placement: Placement) -> usize {
        let used = quarter.diagonals(placement);
        self.diagonals
            .iter()
            .fold(0, |signature, diagonal| signature << 1 | (used >> diagonal & 1) as usize)
    }

    /// Probes with a group for each signature.
    pub(super) fn probes(&self, quarter: Quarter, by_columns: &Groups) -> (Probes, Labels) {
        let signed = by_columns
            .members
            .iter()
            .map(|&(placement, _)| (placement, self.of(&quarter, placement)));
        let groups = Groups::new(1 << self.diagonals.len(), signed);
        let probes = Probes::new(quarter, &groups);
        let mut columns = vec![0; probes.groups.len() * BUNDLE];
        probes
            .places(&groups)
            .zip(&by_columns.members)
            .for_each(|(place, member)| columns[place] = member.1 as u16);
        (probes, Labels { columns, common: Vec::new() })
    }

    /// Bitsets with one full slice in each band.
    pub(super) fn bitsets(&self, quarter: &Quarter, by_columns: &Groups) -> (Bitsets, Labels) {
        let sign = |&(placement, set): &(Placement, usize)| {
            (self.of(quarter, placement) as u16, set as u16, placement)
        };
        let mut signed = Vec::from_iter(by_columns.members.iter().map(sign));
        // In the order of the Gray code, a slice that spans two signatures loses only one bit.
        signed.sort_unstable_by_key(|member| {
            [1, 2, 4, 8].iter().fold(member.0, |rank, shift| rank ^ rank >> shift)
        });
        let members =
            signed.iter().enumerate().map(|(place, member)| (member.2, place / LANE_BITS));
        let groups = Groups::new(signed.len().div_ceil(LANE_BITS), members);
        let common = signed
            .chunks(SLICE_BITS)
            .map(|slice| slice.iter().fold(!0, |all, member| all & usize::from(member.0)));
        let labels = Labels {
            columns: signed.iter().map(|member| member.1).collect(),
            common: common.collect(),
        };
        (Bitsets::new(self.size, quarter, &groups), labels)
    }
}
