//! The kernel and the sieve against a test of every pair, with as many queens as the largest boards have.

use fearless_simd::dispatch;

use super::super::bitsets::{Bitsets, LANES, SLICE_BITS, Vector};
use super::super::groups::Groups;
use super::super::lines::Lines;
use super::super::probes::Probes;
use super::super::quarter::{MAX_QUEENS, Placement, Quarter};
use super::super::sieve::Sieve;
use super::super::signatures::Signatures;
use super::Kernel;
use crate::InstructionSet;
use crate::run::Run;

const SIZE: usize = 30;

/// The first placements of so many queens, on no more columns than keeps them few.
fn sample(parity: u8, queens: usize) -> (Lines, Quarter, Groups) {
    let rows = Lines::choices(SIZE, parity, queens).last().unwrap();
    let columns = if queens <= 3 { SIZE / 2 } else { (queens + 1).min(MAX_QUEENS) };
    let (quarter, mut placements) =
        (Quarter { columns, ..Quarter::new(SIZE, rows, parity) }, Vec::new());
    quarter.list(&mut placements, &Run::unlimited(None)).unwrap();
    placements.truncate(700);
    let sets: Vec<_> = Lines::choices(2 * columns, parity, queens).collect();
    (rows, quarter, Groups::by_columns(&placements, columns, sets.into_iter()))
}

/// Each queen's row and column on the board.
fn squares(rows: Lines, placement: Placement) -> Vec<(usize, usize)> {
    let column = |place| 2 * placement.column(place) + usize::from(rows.parity);
    rows.numbers().enumerate().map(|(place, row)| (row, column(place))).collect()
}

#[test]
fn counts_the_pairs_that_share_no_diagonal() {
    for queens in (0..=MAX_QUEENS).map(|even| [even, 2]).chain([[0, 0], [3, 0], [1, 7], [2, 10]]) {
        let (even_rows, even, probe_groups) = sample(0, queens[0]);
        let (odd_rows, odd, lane_groups) = sample(1, queens[1]);
        let mut expected = vec![
            vec![0; lane_groups.sizes.len().next_multiple_of(LANES)];
            probe_groups.sizes.len()
        ];
        for &(probe, group) in &probe_groups.members {
            let own = squares(even_rows, probe);
            for &(other, lane) in &lane_groups.members {
                let is_safe = |&(row, column): &(usize, usize)| {
                    own.iter().all(|queen| queen.0.abs_diff(row) != queen.1.abs_diff(column))
                };
                expected[group][lane] += u32::from(squares(odd_rows, other).iter().all(is_safe));
            }
        }
        assert!(expected.iter().flatten().any(|&pairs| pairs > 0), "{queens:?}");

        let bitsets = Bitsets::new(SIZE, &odd, &lane_groups);
        let probes = Probes::new(even.clone(), &probe_groups);
        let runs = [
            0..probe_groups.sizes.len() / 2,
            probe_groups.sizes.len() / 2..probe_groups.sizes.len(),
        ];
        for (set, band) in InstructionSet::available().flat_map(|set| {
            (0..lane_groups.sizes.len().div_ceil(LANES)).map(move |band| (set, band))
        }) {
            let (mut kernel, mut counts) =
                (Kernel::default(), vec![Vector::default(); probe_groups.sizes.len()]);
            let slices = bitsets.band(band).chunks(bitsets.stride);
            dispatch!(Run::unlimited(Some(set)).level, simd => kernel.join(simd, &probes, &runs, slices, &mut counts));
            for (counts, expected) in counts.iter().zip(&expected) {
                assert_eq!(counts.0, expected[band * LANES..][..LANES], "{queens:?} on {set}");
            }
        }

        let signatures = Signatures::new(SIZE, 0);
        let (probes, probe_labels) = signatures.probes(even, &probe_groups);
        let (bitsets, labels) = signatures.bitsets(&odd, &lane_groups);
        for set in InstructionSet::available() {
            let (mut sieve, left) =
                (Box::<Sieve>::default(), std::cell::RefCell::new(expected.clone()));
            let mut found = 0;
            for (slice, &common) in labels.common.iter().enumerate() {
                let tick_off = |probe: usize, bit: usize| {
                    let lane = labels.columns[slice * SLICE_BITS + bit];
                    left.borrow_mut()[usize::from(probe_labels.columns[probe])]
                        [usize::from(lane)] -= 1;
                    1
                };
                let slice = (bitsets.band(slice), common);
                found += dispatch!(Run::unlimited(Some(set)).level, simd => sieve.sum(simd, &probes, slice, tick_off)).0;
            }
            assert_eq!(found, expected.iter().flatten().sum::<u32>().into(), "{queens:?} on {set}");
            assert!(left.borrow().iter().flatten().all(|&pairs| pairs == 0), "{queens:?} on {set}");
        }
    }
}
