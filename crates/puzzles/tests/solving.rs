//! Each model against brute force, on random puzzles.

use std::time::Duration;

use ferz_puzzles::{Graph, Grid, Nonogram, Puzzle, Regions, Search, Sudoku, SudokuSolver, Verdict};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Counts the grids that the checker accepts, of those whose rows are `candidates` that `fit` those above.
fn brute_force(
    puzzle: &impl Puzzle,
    candidates: &[Vec<Vec<u8>>],
    fit: &impl Fn(&[Vec<u8>], &[u8]) -> bool,
    above: &mut Vec<Vec<u8>>,
) -> u64 {
    let Some(rows) = candidates.get(above.len()) else {
        return puzzle.check(&Grid::new(above[0].len(), above.concat()).unwrap()).is_ok().into();
    };
    let mut count = 0;
    for row in rows {
        if fit(above, row) {
            above.push(row.clone());
            count += brute_force(puzzle, candidates, fit, above);
            above.pop();
        }
    }
    count
}

/// Every list of `length` numbers below `base`.
fn words(length: usize, base: usize) -> impl Iterator<Item = Vec<u8>> {
    (0..base.pow(length as u32)).map(move |word| {
        (0..length).map(|place| (word / base.pow(place as u32) % base) as u8).collect()
    })
}

#[track_caller]
fn assert_answer(puzzle: &impl Puzzle, count: u64) {
    for threads in [1, 2] {
        let answer = puzzle.solve(&Search::new().counting().threads(threads));
        let verdict =
            [Verdict::NoSolution, Verdict::Unique, Verdict::Multiple][count.min(2) as usize];
        assert_eq!((answer.verdict, answer.count), (verdict, Some(count)));
        assert_eq!(
            answer.solution.map(|solution| puzzle.check(&solution)),
            (count > 0).then_some(Ok(()))
        );
    }
}

fn runs_of(line: impl Iterator<Item = u8>) -> Vec<usize> {
    let text: String = line.map(|cell| if cell == 1 { '#' } else { ' ' }).collect();
    text.split_whitespace().map(str::len).collect()
}

fn nonogram_of(picture: &[Vec<u8>]) -> Nonogram {
    let rows = picture.iter().map(|row| runs_of(row.iter().copied()));
    let columns =
        (0..picture[0].len()).map(|column| runs_of(picture.iter().map(|row| row[column])));
    Nonogram::new(rows.collect(), columns.collect()).unwrap()
}

fn sudoku_of(size: usize, cells: Vec<u8>) -> Sudoku {
    Sudoku::new(Grid::new(size, cells).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sudokus_have_the_counts_of_brute_force(clues in vec(prop_oneof![3 => Just(0), 1 => 1..=4_u8], 16)) {
        let sudoku = sudoku_of(4, clues.clone());
        let rows = words(4, 5).filter(|row| (1..=4).all(|value| row.contains(&value))).collect();
        let fit = |above: &[Vec<u8>], row: &[u8]| above.iter().all(|other| other.iter().zip(row).all(|(a, b)| a != b));
        let count = brute_force(&sudoku, &vec![rows; 4], &fit, &mut Vec::new());
        assert_answer(&sudoku, count);

        let clash = SudokuSolver::new().clash(&sudoku, &Search::new()).unwrap();
        prop_assert_eq!(clash.is_some(), count == 0);
        let clash = clash.unwrap_or_default();
        for left_out in (0..clash.len()).chain(clash.first().map(|_| usize::MAX)) {
            let mut cells = vec![0; 16];
            for (_, clue) in clash.iter().enumerate().filter(|(place, _)| *place != left_out) {
                cells[clue.row * 4 + clue.column] = clue.value;
                prop_assert_eq!(clues[clue.row * 4 + clue.column], clue.value);
            }
            prop_assert_eq!(sudoku_of(4, cells).solve(&Search::new()).verdict == Verdict::NoSolution, left_out == usize::MAX);
        }
    }

    #[test]
    fn nonograms_have_the_counts_of_brute_force(picture in vec(vec(0..2_u8, 6), 1..6), is_shuffled in prop::bool::weighted(0.2)) {
        let fair = nonogram_of(&picture);
        let mut rows = fair.rows().to_vec();
        rows.rotate_left(usize::from(is_shuffled));
        let candidates: Vec<_> = rows.iter().map(|clue| words(6, 2).filter(|row| runs_of(row.iter().copied()) == *clue).collect()).collect();
        let nonogram = Nonogram::new(rows, fair.columns().to_vec()).unwrap();
        let count = brute_force(&nonogram, &candidates, &|_, _| true, &mut Vec::new());
        prop_assert!(count > 0 || is_shuffled);
        assert_answer(&nonogram, count);
    }

    #[test]
    fn regions_have_the_counts_of_brute_force(size in 1..=8_usize, moved in vec((0..64_usize, 0..8_usize), 0..12)) {
        let stars = if size == 8 { 2 } else { 1 };
        let mut labels: Vec<usize> = (0..size * size).map(|cell| cell / size).collect();
        // The first column keeps every label in use.
        for (cell, label) in moved.into_iter().filter(|(cell, _)| cell % size > 0) {
            labels[cell % (size * size)] = label % size;
        }
        let board = Regions::new(labels.chunks(size), stars).unwrap();
        let rows = words(size, 2).filter(|row| runs_of(row.iter().copied()) == vec![1; stars]).collect();
        let fit = |above: &[Vec<u8>], row: &[u8]| (0..size).filter(|&column| row[column] == 1).all(|column| {
            let touches = above.last().is_some_and(|last| last[column.saturating_sub(1)..size.min(column + 2)].contains(&1));
            !touches && above.iter().filter(|other| other[column] == 1).count() < stars
        });
        assert_answer(&board, brute_force(&board, &vec![rows; size], &fit, &mut Vec::new()));
    }

    #[test]
    fn graphs_get_the_colours_of_brute_force(vertices in 0..14_usize, pairs in vec((0..14_usize, 0..14_usize), 0..90)) {
        let edges: Vec<_> = pairs.into_iter().filter(|&(a, b)| a != b && a.max(b) < vertices).collect();
        let graph = Graph::new(vertices, edges.iter().copied()).unwrap();
        let least = (0..).find(|&colours| can_colour(&edges, vertices, colours, &mut Vec::new())).unwrap();
        let best = graph.colour(&Search::new());
        prop_assert_eq!((best.colours, best.lower_bound, graph.check(&best.solution)), (least, least, Ok(())));
        prop_assert!(best.solution.iter().all(|&colour| colour < least));
    }
}

fn can_colour(
    edges: &[(usize, usize)],
    vertices: usize,
    colours: usize,
    chosen: &mut Vec<usize>,
) -> bool {
    if edges.iter().any(|&(a, b)| a.max(b) < chosen.len() && chosen[a] == chosen[b]) {
        return false;
    }
    chosen.len() == vertices
        || (0..colours.min(chosen.len() + 1)).any(|colour| {
            chosen.push(colour);
            let fits = can_colour(edges, vertices, colours, chosen);
            chosen.pop();
            fits
        })
}

/// Mycielski's construction adds a colour and no triangle, so the clique is no help.
fn mycielski(colours: usize) -> Graph {
    let grow = |graph: Graph, _| {
        let size = graph.vertex_count();
        let copies = graph.edges().flat_map(|(a, b)| [(a, b), (a, b + size), (a + size, b)]);
        Graph::new(2 * size + 1, copies.chain((size..2 * size).map(|copy| (copy, 2 * size))))
            .unwrap()
    };
    (2..colours).fold(Graph::new(2, [(0, 1)]).unwrap(), grow)
}

#[test]
fn graphs_without_triangles_are_proved() {
    for colours in 2..=5 {
        let best = mycielski(colours).colour(&Search::new());
        assert_eq!((best.colours, best.is_optimal()), (colours, true));
    }
}

#[test]
fn empty_sudokus_have_the_published_counts() {
    assert_answer(&sudoku_of(4, vec![0; 16]), 288);
    // The 28,200,960 grids of 6 by 6, for one first row.
    let first_row = (0..36).map(|cell| if cell < 6 { cell + 1 } else { 0 }).collect();
    assert_answer(&sudoku_of(6, first_row), 28_200_960 / 720);
}

#[test]
fn every_size_and_box_is_solved() {
    for (height, width) in [(2, 3), (3, 2), (2, 4), (2, 5), (3, 4), (4, 3), (4, 4), (4, 5), (5, 5)]
    {
        let size = height * width;
        let value =
            |cell: usize| (cell / size % height * width + cell / size / height + cell) % size + 1;
        let clues =
            (0..size * size).map(|cell| if cell * 7 % 11 < 4 { 0 } else { value(cell) as u8 });
        let sudoku = sudoku_of(size, clues.collect()).with_boxes(height, width).unwrap();
        assert_eq!(sudoku.check(&sudoku.solve(&Search::new()).solution.unwrap()), Ok(()));
    }
}

#[test]
fn generated_sudokus_are_unique_minimal_and_reproducible() {
    let mut solver = SudokuSolver::new();
    for (size, number) in [(4, 0), (6, 0), (9, 0), (9, 1)] {
        let make = |solver: &mut SudokuSolver, seed| {
            solver.generate(size, seed, number, &Search::new()).unwrap().unwrap()
        };
        let sudoku = make(&mut solver, 5);
        assert_eq!(sudoku, make(&mut SudokuSolver::new(), 5));
        assert_ne!(sudoku, make(&mut solver, 6));
        assert_answer(&sudoku, 1);
        for cell in (0..size * size).filter(|&cell| sudoku.clues().cells()[cell] != 0) {
            let mut fewer = sudoku.clues().cells().to_vec();
            fewer[cell] = 0;
            assert_eq!(
                solver.solve(&sudoku_of(size, fewer), &Search::new()).verdict,
                Verdict::Multiple
            );
        }
    }
}

/// The lines need one, two, four and eight words of states.
#[test]
fn long_nonogram_lines_are_solved() {
    for width in [60, 120, 250, 500] {
        let row = |row: usize| {
            (0..width)
                .map(|column: usize| u8::from(!(column * column + 3 * row).is_multiple_of(7)))
                .collect()
        };
        let nonogram = nonogram_of(&(0..5).map(row).collect::<Vec<_>>());
        assert_eq!(nonogram.check(&nonogram.solve(&Search::new()).solution.unwrap()), Ok(()));
    }
}

#[test]
fn the_checkers_name_the_broken_rule() {
    let grid = |width, text: &str| {
        Grid::new(width, text.bytes().map(|digit| digit - b'0').collect()).unwrap()
    };
    let sudoku = sudoku_of(4, [vec![1], vec![0; 15]].concat());
    let board: Regions = "AABB\nAABB\nCCDD\nCCDD".parse().unwrap();
    let nonogram = nonogram_of(&[vec![1, 0], vec![0, 0]]);
    let faults = [
        sudoku.check(&grid(4, "2134341212434321")),
        sudoku.check(&grid(4, "1234234134124123")),
        sudoku.check(&grid(2, "1221")),
        board.check(&grid(4, "1000010000100001")),
        board.check(&grid(4, "0100001010000001")),
        nonogram.check(&grid(2, "0100")),
        mycielski(2).check(&[1, 1]),
    ];
    insta::assert_snapshot!(faults.map(|fault| fault.unwrap_err().to_string()).join("\n"));
}

#[test]
fn a_stopped_search_says_so() {
    let brief = Search::new().time_limit(Duration::from_millis(200));
    let endless = sudoku_of(9, vec![0; 81]).solve(&brief.clone().counting());
    assert_eq!((endless.count, endless.verdict == Verdict::Unique), (None, false));
    let unbegun = sudoku_of(9, vec![0; 81]).solve(&Search::new().time_limit(Duration::ZERO));
    assert_eq!((unbegun.verdict, unbegun.solution), (Verdict::Unknown, None));

    let graph = mycielski(9);
    let best = graph.colour(&brief);
    assert!(best.lower_bound < 9 && best.colours >= 9 && graph.check(&best.solution).is_ok());
}
