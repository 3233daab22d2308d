//! Rules, completion and checking, against brute force and the published counts.

use ferz_queens::{Error, Flaw, Method, Position, Queens, Rule, Square};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// OEIS A051906 and A051223, from n = 1.
const TOROIDAL: [u128; 14] = [1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4524, 0];
const KNIGHT: [u128; 14] = [1, 0, 0, 0, 0, 0, 0, 0, 0, 4, 44, 156, 1876, 5180];

/// Walks each way that a queen moves.
fn attacks(rule: Rule, size: usize, from: Square, to: Square) -> bool {
    let size = size as i64;
    let reaches = |rows: i64, columns: i64| {
        let square = [from.row as i64 + rows, from.column as i64 + columns];
        let wrap = |index: i64| if rule == Rule::Toroidal { index.rem_euclid(size) } else { index };
        square.map(wrap) == [to.row as i64, to.column as i64]
    };
    let slides =
        |step| reaches(step, 0) || reaches(0, step) || reaches(step, step) || reaches(step, -step);
    let leaps = |rows: i64| [-1, 1].into_iter().any(|side| reaches(rows, side * (3 - rows.abs())));
    (1 - size..size).any(slides) || (rule == Rule::Knight && [-2, -1, 1, 2].into_iter().any(leaps))
}

fn brute_force(
    position: &Position,
    rule: Rule,
    placed: &mut Vec<Square>,
    found: &mut Vec<Vec<Square>>,
) {
    let size = position.size();
    if placed.len() == size {
        found
            .extend(position.queens().all(|queen| placed.contains(&queen)).then(|| placed.clone()));
        return;
    }
    let row = placed.len();
    for square in (0..size).map(|column| Square::new(row, column)) {
        let is_attacked = placed.iter().any(|&queen| attacks(rule, size, queen, square));
        if !is_attacked && position.blocked().all(|blocked| blocked != square) {
            placed.push(square);
            brute_force(position, rule, placed, found);
            placed.pop();
        }
    }
}

fn positions(sizes: std::ops::Range<usize>, queens: usize) -> impl Strategy<Value = Position> {
    sizes.prop_flat_map(move |size| {
        let squares = |most| {
            prop::collection::vec(
                (0..size, 0..size).prop_map(|(row, column)| Square::new(row, column)),
                0..=most,
            )
        };
        (squares(queens), squares(size * size / 3))
            .prop_map(move |(queens, blocked)| Position::new(size, queens, blocked).unwrap())
    })
}

fn rules() -> impl Strategy<Value = Rule> {
    prop::sample::select(Rule::ALL)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn completions_are_those_of_brute_force(position in positions(1..11, 2), rule in rules()) {
        let mut expected = Vec::new();
        brute_force(&position, rule, &mut Vec::new(), &mut expected);
        let queens = Queens::completing(position).rule(rule);
        let listed: Vec<Vec<_>> = queens.solutions().unwrap().map(|board| board.unwrap().queens().collect()).collect();
        prop_assert_eq!(&listed, &expected);
        let methods = [Method::Csp, Method::Simd].into_iter().take(if rule == Rule::Classic { 2 } else { 1 });
        for queens in methods.map(|method| queens.clone().method(method)).chain([queens.clone()]) {
            prop_assert_eq!(queens.count().unwrap(), expected.len() as u128);
            let solution = queens.solve().unwrap().map(|board| board.queens().collect());
            prop_assert!(solution.map_or(expected.is_empty(), |board| expected.contains(&board)));
        }
    }

    #[test]
    fn the_check_finds_an_attack_exactly_if_there_is_one(position in positions(1..12, 4), rule in rules()) {
        let is_attack = |[a, b]: [Square; 2]| a != b && attacks(rule, position.size(), a, b);
        let has_attack = position.queens().any(|a| position.queens().any(|b| is_attack([a, b])));
        match position.check(rule) {
            Err(Flaw::Attack(attack)) => {
                prop_assert!(is_attack(attack.queens));
                prop_assert!(attack.queens.iter().all(|&named| position.queens().any(|queen| queen == named)));
            }
            verdict => {
                prop_assert!(!has_attack);
                let is_blocked = position.queens().any(|queen| position.blocked().any(|square| square == queen));
                prop_assert_eq!(verdict.is_ok(), !is_blocked && position.queens().len() == position.size());
            }
        }
    }
}

#[test]
fn the_rules_give_the_published_counts() {
    for (rule, counts) in [(Rule::Toroidal, TOROIDAL), (Rule::Knight, KNIGHT)] {
        for (size, expected) in (1..).zip(counts) {
            let queens = Queens::new(size).rule(rule);
            assert_eq!(queens.count().unwrap(), expected, "{rule}, n = {size}");
            assert_eq!(queens.solve().unwrap().is_some(), expected > 0, "{rule}, n = {size}");
            let classes = queens.unique_solutions().unwrap().count() as u128;
            assert_eq!(queens.count_unique().unwrap(), classes, "{rule}, n = {size}");
        }
    }
}

#[test]
fn every_rule_is_solved_on_large_boards() {
    for size in (10..70).chain([1001, 100_001]) {
        for &rule in
            Rule::ALL.iter().filter(|&&rule| rule != Rule::Toroidal || matches!(size % 6, 1 | 5))
        {
            for queens in [Queens::new(size), Queens::new(size).seed(size as u64)] {
                let board = queens.rule(rule).solve().unwrap().unwrap();
                assert_eq!((board.size(), board.check(rule)), (size, Ok(())), "{rule}");
            }
        }
    }
}

/// Large enough to be divided into tasks, and for luck to run out.
#[test]
fn both_methods_agree_on_crowded_boards() {
    let mut random = oorandom::Rand32::new(1);
    let mut solvable = 0;
    for size in [16, 17, 18, 19].repeat(5) {
        let free = [(); 2]
            .map(|()| (0..2 * size).map(|_| random.rand_range(0..100) < 78).collect::<Vec<_>>());
        let squares = (0..size * size).map(|square| Square::new(square / size, square % size));
        let blocked = squares
            .filter(|at| !free[0][at.row + at.column] || !free[1][at.row + size - at.column]);
        let position = Position::new(size, [], blocked).unwrap();
        let queens = Queens::completing(position.clone()).threads(2);
        let is_solvable = queens.clone().verify().count().unwrap() > 0;
        for method in [Method::Csp, Method::Simd] {
            let solution = queens.clone().method(method).solve().unwrap();
            let verdict = solution.map(|board| {
                Position::new(size, board.queens(), position.blocked())
                    .unwrap()
                    .check(Rule::Classic)
            });
            assert_eq!(verdict, is_solvable.then_some(Ok(())), "{method}");
        }
        solvable += usize::from(is_solvable);
    }
    assert!((1..20).contains(&solvable), "{solvable} of 20 boards test only one answer");
}

/// The kernel alone would take years.
#[test]
fn columns_that_share_too_few_rows_are_seen_at_once() {
    let blocked = (2..32).flat_map(|row| [5, 15, 25].map(|column| Square::new(31 - row, column)));
    let queens = Queens::completing(Position::new(32, [], blocked).unwrap());
    assert_eq!((queens.solve().unwrap(), queens.count().unwrap()), (None, 0));
    for size in [30, 40] {
        let blocked = (0..size / 2)
            .flat_map(|row| (size / 2 - 1..size).map(move |column| Square::new(row, column)));
        let queens = Queens::completing(Position::new(size, [], blocked).unwrap());
        assert_eq!((queens.solve().unwrap(), queens.count().unwrap()), (None, 0));
    }
}

#[test]
fn a_thousand_rows_are_completed() {
    let whole = Queens::new(1000).seed(1).solve().unwrap().unwrap();
    for step in [1000, 2, 1] {
        let position = Position::new(1000, whole.queens().step_by(step).skip(30), []).unwrap();
        let board = Queens::completing(position.clone()).solve().unwrap().unwrap();
        let with_given = Position::new(1000, board.queens().chain(position.queens()), []).unwrap();
        assert_eq!(with_given.check(Rule::Classic), Ok(()));
    }
}

#[test]
fn refusals_say_which_methods_can() {
    let position = || Queens::completing(Position::parse("b4 d5", Some(8)).unwrap());
    let refusals: [Error; 10] = [
        Queens::new(8).rule(Rule::Knight).method(Method::Simd).count().unwrap_err(),
        Queens::new(7).rule(Rule::Toroidal).method(Method::Local).solve().unwrap_err(),
        Queens::new(8).seed(1).method(Method::Formula).solve().unwrap_err(),
        Queens::new(8).rule(Rule::Knight).verify().count().unwrap_err(),
        Queens::new(8).rule(Rule::Knight).checkpoint("unused").count().unwrap_err(),
        position().method(Method::Join).count().unwrap_err(),
        position().method(Method::Scan).solve().unwrap_err(),
        position().count_unique().unwrap_err(),
        Position::new(4, [Square::new(1, 4)], []).unwrap_err(),
        Position::new(usize::MAX, [], []).unwrap_err(),
    ];
    insta::assert_snapshot!(refusals.map(|refusal| refusal.to_string()).join("\n"));
}
