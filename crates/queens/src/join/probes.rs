//! A quarter's placements, as the side of a join that is taken one at a time.

use super::bitsets::LANES;
use super::groups::Groups;
use super::quarter::Quarter;

/// Probes come in bundles of one group, so that the kernel's loop is flat and unrolled.
pub(super) const BUNDLE: usize = 4;

/// Where an entry begins among the words of a table.
pub(super) type Key = u16;

/// The first entry, which nothing fits. It pads bundles.
const NOBODY: Key = 0;

#[derive(Debug)]
pub(super) struct Probes {
    pub(super) quarter: Quarter,
    /// For each probe, a key for each pair of rows. After [`NOBODY`], the table has an entry for each
    /// two columns of the first pair, then of the second, and so on, and for each of a lone last row.
    /// Without any row, it has one that everything fits.
    pub(super) keys: Vec<Key>,
    /// The group of each bundle.
    pub(super) groups: Vec<u16>,
    /// The first bundle of each group, and the end. No group is without one.
    pub(super) starts: Vec<usize>,
    /// The most probes in one group.
    pub(super) longest: usize,
}

impl Probes {
    pub(super) fn new(quarter: Quarter, groups: &Groups) -> Self {
        let sizes = &groups.sizes;
        let mut probes = Self {
            quarter,
            keys: Vec::new(),
            groups: Vec::new(),
            starts: vec![0],
            longest: sizes.iter().copied().max().unwrap_or(0),
        };
        for (size, group) in sizes.iter().zip(0..) {
            probes.groups.extend(std::iter::repeat_n(group, size.div_ceil(BUNDLE).max(1)));
            probes.starts.push(probes.groups.len());
        }
        let (width, rows, columns) =
            (probes.key_len(), probes.quarter.rows.len(), probes.quarter.columns);
        probes.keys = vec![NOBODY; probes.groups.len() * BUNDLE * width];
        for (&(placement, _), place) in groups.members.iter().zip(probes.places(groups)) {
            for (key, row) in probes.keys[place * width..][..width].iter_mut().zip((0..).step_by(2))
            {
                let scale = if row + 1 < rows { columns } else { 1 };
                let entry = 1
                    + row / 2 * columns * columns
                    + placement.column(row) * scale
                    + placement.column(row + 1);
                *key = (entry * LANES) as Key;
            }
        }
        probes
    }

    /// Where each member of the `groups` that it was made of is among the probes.
    pub(super) fn places<'a>(&self, groups: &'a Groups) -> impl Iterator<Item = usize> + use<'a> {
        let mut ends: Vec<_> = self.starts.iter().map(|start| start * BUNDLE).collect();
        groups.members.iter().map(move |&(_, group)| {
            ends[group] += 1;
            ends[group] - 1
        })
    }

    /// The keys of each probe of each bundle. `KEYS` must be [`Self::key_len`].
    #[inline(always)]
    pub(super) fn bundles<const KEYS: usize>(&self) -> &[[[Key; KEYS]; BUNDLE]] {
        self.keys.as_chunks().0.as_chunks().0
    }

    /// The keys of one probe.
    pub(super) fn key_len(&self) -> usize {
        self.quarter.rows.len().div_ceil(2).max(1)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.keys[..]) + size_of_val(&self.groups[..]) + size_of_val(&self.starts[..])
    }
}
