//! Slitherlink: draw one loop along the lines of a grid. A number says how many sides of its cell
//! the loop has.
//!
//! `cargo run --example slitherlink`

use ferz_csp::{Error, Model, Subgraph, sum};

const PUZZLE: [&str; 10] = [
    ".22.332..3",
    "..21...2..",
    "2...3.2123",
    "3..3212...",
    "32.2.23233",
    "....2.2.2.",
    ".3.22....3",
    ".1...2.212",
    "...2...1..",
    "322.333.3.",
];
const ROWS: usize = PUZZLE.len();
const COLUMNS: usize = PUZZLE[0].len();

/// The points of the grid are numbered row by row.
fn point(row: usize, column: usize) -> usize {
    row * (COLUMNS + 1) + column
}

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let across: Vec<_> = (0..=ROWS).map(|_| model.bool_vars(COLUMNS)).collect();
    let down: Vec<_> = (0..ROWS).map(|_| model.bool_vars(COLUMNS + 1)).collect();
    let mut lines = Vec::new();
    for (rows, (rise, run)) in [(&across, (0, 1)), (&down, (1, 0))] {
        for (r, row) in rows.iter().enumerate() {
            let line = |(c, &is_drawn)| (point(r, c), point(r + rise, c + run), is_drawn);
            lines.extend(row.iter().enumerate().map(line));
        }
    }

    // A loop is a connected graph in which each point has two lines.
    let on_loop = model.bool_vars(point(ROWS, COLUMNS) + 1);
    for (point, is_on_loop) in on_loop.iter().enumerate() {
        let own = lines.iter().filter(|line| line.0 == point || line.1 == point);
        model.post(sum(own.map(|line| line.2)).eq(2 * is_on_loop.int()));
    }
    model.post(Subgraph::undirected(on_loop, lines).connected());

    for (r, row) in PUZZLE.iter().enumerate() {
        for (c, clue) in row.chars().enumerate() {
            if let Some(clue) = clue.to_digit(10) {
                let sides = [across[r][c], across[r + 1][c], down[r][c], down[r][c + 1]];
                model.post(sum(sides).eq(i64::from(clue)));
            }
        }
    }

    let solutions: Vec<_> = model.solver()?.solutions().take(2).collect::<Result<_, _>>()?;
    let [solution] = &solutions[..] else { panic!("the puzzle has just one solution") };
    for (r, row) in across.iter().enumerate() {
        let line = |&is_drawn| if solution.value(is_drawn) { "+---" } else { "+   " };
        println!("{}+", String::from_iter(row.iter().map(line)));
        let Some(clues) = PUZZLE.get(r) else { break };
        let cells = down[r].iter().zip(clues.chars().chain([' '])).map(|(&is_drawn, clue)| {
            format!("{} {clue} ", if solution.value(is_drawn) { '|' } else { ' ' })
        });
        println!("{}", String::from_iter(cells).replace('.', " ").trim_end());
    }
    println!("There is no other solution.");
    Ok(())
}
