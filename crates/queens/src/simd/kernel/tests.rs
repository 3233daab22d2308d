//! The kernel against brute force, on seeded random masks.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::InstructionSet;

fn brute_force(allowed: &[u32], placed: &mut Vec<usize>) -> u128 {
    let row = placed.len();
    let Some(mask) = allowed.get(row) else { return 1 };
    let mut count = 0;
    for column in (0..allowed.len()).filter(|column| mask >> column & 1 == 1) {
        let attacks = |(above, &other): (usize, &usize)| {
            other == column || other.abs_diff(column) == row - above
        };
        if !placed.iter().enumerate().any(attacks) {
            placed.push(column);
            count += brute_force(allowed, placed);
            placed.pop();
        }
    }
    count
}

/// Returns the count.
fn check_every_instruction_set(allowed: &[u32]) -> u128 {
    let expected = brute_force(allowed, &mut Vec::new());
    let mut kernel = Kernel::default();
    for set in InstructionSet::available() {
        assert_eq!(
            kernel.count(allowed, &Run::unlimited(Some(set))),
            Ok(expected),
            "{set} on {allowed:x?}"
        );
    }
    expected
}

/// A solution for any size from 4: the classic staircase of knight's moves.
fn staircase(size: usize) -> Vec<usize> {
    let even = size / 2 * 2;
    let column = |row: usize| match row {
        _ if row == even => row,
        _ if even % 6 != 2 => (2 * row + usize::from(row < even / 2)) % even,
        _ if row < even / 2 => (2 * row + even / 2 - 1) % even,
        _ => even - 1 - (2 * (even - 1 - row) + even / 2 - 1) % even,
    };
    (0..size).map(column).collect()
}

/// Masks with three squares in four allowed, and stray bits beyond the board.
fn dense_masks() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(any::<(u32, u32)>().prop_map(|(a, b)| a | b), 0..=11)
}

/// A solution with up to 14 rows set free, side by side or far apart, which gives boards of
/// every width that brute force can still count.
fn loosened_solution() -> impl Strategy<Value = Vec<u32>> {
    let size = prop_oneof![4..=32usize, 15..=19usize, 31..=32usize];
    let freed = prop::collection::vec((0..32usize, any::<u32>()), 0..=14);
    (size, freed).prop_map(|(size, freed)| {
        let solution = staircase(size);
        let mut allowed: Vec<u32> = solution.iter().map(|column| 1 << column).collect();
        let vacant = freed.iter().fold(0, |vacant, (row, _)| vacant | allowed[row % size]);
        for (row, squares) in freed {
            allowed[row % size] |= squares & vacant;
        }
        allowed
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn equals_brute_force_on_small_boards(allowed in dense_masks()) {
        check_every_instruction_set(&allowed);
    }

    #[test]
    fn equals_brute_force_on_large_boards(allowed in loosened_solution()) {
        prop_assert!(check_every_instruction_set(&allowed) > 0);
    }
}

/// Lanes of 32 bits otherwise fill their stacks only from n = 19, too slow for a test.
#[test]
fn wide_lanes_count_a_whole_board() {
    let board = OpenRows::new(&[u32::MAX; 13]).unwrap();
    for set in InstructionSet::available() {
        fn count_wide<S: Simd>(simd: S, board: &OpenRows, run: &Run) -> Option<u128> {
            search::<S, S::u32s>(simd, &mut Vec::new(), board, u128::MAX, run).ok()
        }
        let run = Run::unlimited(Some(set));
        assert_eq!(dispatch!(run.level, simd => count_wide(simd, &board, &run)), Some(73_712));
    }
}
