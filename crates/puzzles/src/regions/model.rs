//! The model of a board of regions.

use ferz_csp::{IntVar, Learning, Model, Solver, regular, sum};

use super::Regions;
use crate::runs::runs;

pub(super) fn compile(board: &Regions) -> (Vec<IntVar>, Solver) {
    let (size, stars) = (board.regions.width(), board.stars);
    let mut model = Model::new();
    let cells = model.int_vars(size * size, 0..=1);
    let rows: Vec<Vec<IntVar>> = cells.chunks(size).map(<[IntVar]>::to_vec).collect();
    let columns = (0..size).map(|column| rows.iter().map(|row| row[column]).collect()).collect();

    let apart = |stars| runs(std::iter::repeat_n(1, stars));
    for lines in [&rows, &columns] {
        lines.iter().for_each(|line| model.post(regular(line, &apart(stars))));
        // No two stars touch, so two neighbouring lines laid over each other are such a line too.
        for pair in lines.windows(2) {
            let overlay = model.int_vars(size, 0..=1);
            (0..size).for_each(|at| model.post((pair[0][at] + pair[1][at]).eq(overlay[at])));
            model.post(regular(overlay, &apart(2 * stars)));
        }
    }
    for region in 0..size as u8 {
        let own = cells.iter().zip(board.regions.cells()).filter(|(_, label)| **label == region);
        model.post(sum(own.map(|(cell, _)| cell)).eq(stars as i64));
    }

    let mut solver = model.solver().expect("the model has no mistake");
    solver.learning(Learning::On);
    (cells, solver)
}
