//! Every method against the others and against the published answers.

use std::collections::BTreeSet;

use ferz_queens::{Board, InstructionSet, Job, Method, Monitor, Queens, Reasoning, Rule, Trace};

/// OEIS A000170, from n = 0.
const ALL: [u128; 17] =
    [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200, 73_712, 365_596, 2_279_184, 14_772_512];

/// OEIS A002562, after the empty board.
const UNIQUE: [u128; 17] =
    [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45_752, 285_053, 1_846_955];

/// The lexicographically first solutions, with columns counted from 1: OEIS A141843.
const FIRST: [&[usize]; 5] = [
    &[1],
    &[2, 4, 1, 3],
    &[1, 5, 8, 6, 3, 7, 2, 4],
    &[1, 3, 5, 2, 9, 12, 10, 13, 4, 6, 8, 11, 7],
    &[1, 3, 5, 2, 4, 13, 15, 12, 18, 20, 17, 9, 16, 19, 8, 10, 7, 14, 6, 11],
];
const FIRST_OF_31: &[usize] = &[
    1, 3, 5, 2, 4, 9, 11, 13, 15, 6, 18, 23, 26, 28, 31, 25, 27, 30, 7, 17, 29, 14, 10, 8, 20, 12,
    16, 19, 22, 24, 21,
];

fn able(job: Job) -> impl Iterator<Item = Method> {
    Method::ALL.iter().copied().filter(move |method| method.does(job))
}

fn list(queens: &Queens) -> Vec<Board> {
    queens.solutions().unwrap().collect::<Result<_, _>>().unwrap()
}

fn assert_first(queens: &Queens, expected: &[usize]) {
    let first = queens.solutions().unwrap().next().unwrap().unwrap();
    assert_eq!(first.columns().map(|column| column + 1).collect::<Vec<_>>(), expected);
}

fn assert_solves(board: &Board, size: usize) {
    let columns: Vec<_> = board.columns().collect();
    assert_eq!(columns.len(), size);
    for (row, &column) in columns.iter().enumerate() {
        assert!(column < size);
        for (above, &other) in columns[..row].iter().enumerate() {
            assert!(other != column && other.abs_diff(column) != row - above, "{columns:?}");
        }
    }
}

#[test]
fn every_method_gives_the_published_counts() {
    for method in able(Job::Count) {
        for size in 0..=11 {
            let queens = Queens::new(size).method(method);
            assert_eq!(queens.count().unwrap(), ALL[size], "{method}, n = {size}");
            assert_eq!(queens.count_unique().unwrap(), UNIQUE[size], "{method}, n = {size}");
        }
    }
}

#[test]
fn every_instruction_set_gives_the_published_counts() {
    assert_eq!(InstructionSet::available().last(), Some(InstructionSet::Portable));
    for set in InstructionSet::available() {
        for (size, &expected) in ALL.iter().enumerate() {
            for method in [Method::Simd, Method::Join] {
                let queens = Queens::new(size).method(method).instruction_set(set);
                assert_eq!(queens.count().unwrap(), expected, "{method}, {set}, n = {size}");
            }
        }
    }
}

/// Here groups outgrow a lane, and the count outgrows 26 bits.
#[test]
fn join_counts_seventeen_queens() {
    let monitor = Monitor::new();
    assert_eq!(Queens::new(17).monitor(&monitor).count().unwrap(), 95_815_104);
    assert_eq!(monitor.method(), Some(Method::Join));
}

#[test]
fn every_method_can_be_verified() {
    for method in able(Job::Count) {
        assert_eq!(Queens::new(9).method(method).verify().count_unique().unwrap(), UNIQUE[9]);
    }
}

#[test]
fn larger_boards_have_the_published_unique_counts() {
    for (size, &expected) in UNIQUE.iter().enumerate().skip(12) {
        assert_eq!(Queens::new(size).count_unique().unwrap(), expected, "n = {size}");
    }
}

#[test]
fn every_method_lists_every_solution_in_order() {
    for (size, &count) in ALL.iter().enumerate().take(11) {
        let expected = list(&Queens::new(size).method(Method::Scan));
        assert_eq!(expected.len() as u128, count);
        assert!(expected.is_sorted_by(|a, b| a < b));
        expected.iter().for_each(|board| assert_solves(board, size));
        for method in able(Job::List) {
            assert_eq!(list(&Queens::new(size).method(method)), expected, "{method}, n = {size}");
        }
    }
}

#[test]
fn lists_begin_with_the_published_first_solutions() {
    for method in able(Job::List) {
        for first in FIRST {
            assert_first(&Queens::new(first.len()).method(method), first);
        }
    }
    assert_first(&Queens::new(31).threads(2), FIRST_OF_31);
}

#[test]
fn every_method_solves_what_can_be_solved() {
    for method in able(Job::Solve) {
        for (size, &count) in ALL.iter().enumerate() {
            let solution = Queens::new(size).method(method).solve().unwrap();
            assert_eq!(solution.is_some(), count > 0, "{method}, n = {size}");
            solution.inspect(|board| assert_solves(board, size));
        }
    }
}

#[test]
fn bitmask_solves_boards_around_32_bits() {
    for size in [31, 32, 33] {
        assert_solves(&Queens::new(size).method(Method::Bitmask).solve().unwrap().unwrap(), size);
    }
}

#[test]
fn csp_solves_large_boards() {
    for size in (4..=130).chain([1000]) {
        assert_solves(&Queens::new(size).method(Method::Csp).solve().unwrap().unwrap(), size);
    }
}

#[test]
fn the_formula_and_local_search_solve_every_size() {
    for size in 4..=300 {
        assert_solves(&Queens::new(size).solve().unwrap().unwrap(), size);
        assert_solves(&Queens::new(size).seed(size as u64).solve().unwrap().unwrap(), size);
    }
}

#[test]
fn giant_boards_pass_the_check() {
    for size in 1_000_000..1_000_006 {
        let board = Queens::new(size).solve().unwrap().unwrap();
        assert_eq!((board.size(), board.check(Rule::Classic)), (size, Ok(())));
    }
    assert_eq!(
        Queens::new(1_000_000).seed(7).solve().unwrap().unwrap().check(Rule::Classic),
        Ok(())
    );
}

#[test]
fn a_thousand_seeds_give_valid_and_varied_boards() {
    let boards: BTreeSet<_> =
        (0..1000).map(|seed| Queens::new(8).seed(seed).solve().unwrap().unwrap()).collect();
    boards.iter().for_each(|board| assert_solves(board, 8));
    assert!(boards.len() > 80, "only {} of the 92", boards.len());
}

#[test]
fn the_unique_list_has_one_board_of_each_class() {
    for (size, &classes) in UNIQUE.iter().enumerate().take(11) {
        let unique: Vec<_> =
            Queens::new(size).unique_solutions().unwrap().map(Result::unwrap).collect();
        assert_eq!(unique.len() as u128, classes, "n = {size}");
        let mut images = BTreeSet::new();
        for board in &unique {
            let mut queens: BTreeSet<_> =
                board.queens().map(|queen| (queen.row, queen.column)).collect();
            for turn in 0..8 {
                let next = |&(row, column): &(usize, usize)| {
                    if turn == 3 { (column, row) } else { (column, size - 1 - row) }
                };
                images.insert(queens.clone());
                queens = queens.iter().map(next).collect();
            }
        }
        assert_eq!(images.len() as u128, ALL[size], "n = {size}");
    }
}

#[test]
fn threads_change_neither_the_count_nor_the_solution_of_csp() {
    let queens = |size, count| Queens::new(size).method(Method::Csp).threads(count);
    let expected = queens(50, 1).solve().unwrap();
    for count in [1, 2, 3, 100] {
        assert_eq!(queens(10, count).count().unwrap(), ALL[10], "{count} threads");
        assert_eq!(queens(50, count).solve().unwrap(), expected, "{count} threads");
    }
}

#[test]
fn threads_change_neither_count_nor_order() {
    let monitor = Monitor::new();
    let queens = Queens::new(13).method(Method::Simd).monitor(&monitor);
    let expected = list(&queens.clone().method(Method::Bitmask));
    let nodes = monitor.nodes();
    for count in [1, 2, 3, 100] {
        let queens = queens.clone().threads(count);
        assert!(list(&queens) == expected, "{count} threads");
        assert_eq!(monitor.nodes(), nodes, "{count} threads");
        assert_eq!(queens.count().unwrap(), ALL[13], "{count} threads");
    }
}

#[test]
fn threads_keep_the_order_under_deep_prefixes() {
    let beginning = |count| {
        let solutions = Queens::new(18).threads(count).solutions().unwrap();
        solutions.take(20_000).map(Result::unwrap).collect::<Vec<_>>()
    };
    assert!(beginning(3) == beginning(1));
}

#[test]
fn the_textbook_methods_search_the_same_tree() {
    for method in [Method::Scan, Method::Flags, Method::Bitmask] {
        let monitor = Monitor::new();
        Queens::new(4).method(method).monitor(&monitor).count().unwrap();
        assert_eq!((monitor.nodes(), monitor.failures(), monitor.progress()), (16, 4, 1.0));
    }
}

#[test]
fn a_board_is_drawn_row_by_row() {
    let board = Queens::new(6).solutions().unwrap().next().unwrap().unwrap();
    insta::assert_snapshot!(board, @r"
    .Q....
    ...Q..
    .....Q
    Q.....
    ..Q...
    ....Q.
    ");
    assert!(board.rows().eq(board.to_string().lines()));
}

#[test]
fn traces_take_the_steps_of_the_textbook() {
    for (size, &count) in ALL.iter().enumerate().take(9) {
        let monitor = Monitor::new();
        Queens::new(size).method(Method::Scan).monitor(&monitor).count().unwrap();
        let [plain, clever] = [Reasoning::Backtracking, Reasoning::Propagation]
            .map(|reasoning| Trace::record(size, reasoning, usize::MAX).unwrap());
        // The nodes of `scan` are the safe squares. A lone square is not even tried.
        let safe = plain.steps().iter().skip(1).filter(|step| !step.is_dead_end).count();
        assert_eq!(safe as u64 + u64::from(size == 1), monitor.nodes(), "n = {size}");
        for trace in [plain, clever] {
            let solutions = trace.steps().iter().filter(|step| step.is_solution);
            let found: Vec<Vec<usize>> = solutions
                .map(|step| step.possible.iter().map(|row| row.ilog2() as usize).collect())
                .collect();
            assert!(
                list(&Queens::new(size))
                    .iter()
                    .map(|board| board.columns().collect::<Vec<_>>())
                    .eq(found.clone())
            );
            assert_eq!((found.len() as u128, trace.is_cut_short()), (count, false));
        }
    }
    // The well-known 876 squares before the first solution.
    assert_eq!(Trace::record(8, Reasoning::Backtracking, 1).unwrap().steps().len(), 1 + 876);
    let long = Trace::record(32, Reasoning::Propagation, 1).unwrap();
    assert_eq!((long.steps().len(), long.is_cut_short()), (1 + Trace::MAX_STEPS, true));
}
