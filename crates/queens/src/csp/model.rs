//! The model: a variable for each row, which is the column of its queen.

use ferz_csp::{Consistency, Domain, IntVar, Model, all_different};

use crate::{Position, Rule};

pub(crate) fn build(
    size: usize,
    rule: Rule,
    given: Option<&Position>,
    on_columns: Consistency,
) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let queens = match given {
        None => model.int_vars(size, 0..size as i64),
        Some(position) => free_squares(position).map(|columns| model.int_var(columns)).collect(),
    };
    model.post(all_different(&queens).consistency(on_columns));
    for slope in [1, -1] {
        let diagonals = queens.iter().zip(0..).map(|(&column, row)| column + slope * row);
        model.post(all_different(diagonals).consistency(Consistency::Value));
    }

    let mut forbid_leap = |rows: usize, columns: usize| {
        for (&upper, &lower) in queens.iter().zip(queens.iter().skip(rows)) {
            model.post(lower.ne(upper + columns as i64) & lower.ne(upper - columns as i64));
        }
    };
    match rule {
        Rule::Classic => {}
        Rule::Toroidal => (1..size).for_each(|rows| forbid_leap(rows, size - rows)),
        Rule::Knight => (1..=2).for_each(|rows| forbid_leap(rows, 3 - rows)),
    }
    for queen in given.into_iter().flat_map(Position::queens) {
        model.post(queens[queen.row].eq(queen.column as i64));
    }
    (model, queens)
}

/// For each row, the columns that are not blocked.
fn free_squares(position: &Position) -> impl Iterator<Item = Domain> {
    let mut blocked = position.blocked().peekable();
    (0..position.size()).map(move |row| {
        let walls = std::iter::from_fn(|| blocked.next_if(|square| square.row == row));
        let walls = walls.map(|square| square.column).chain([position.size()]);
        let mut start = 0;
        walls.map(|wall| std::mem::replace(&mut start, wall as i64 + 1)..=wall as i64 - 1).collect()
    })
}
