//! What the page asks of the engine. A square is `row * size + column`.

use std::time::Duration;

use ferz_csp::{Configurator, Error, Fact, IntVar, Model, Solver, all_different};
use wasm_bindgen::prelude::*;

/// The plain model of queens, with some of them placed.
#[wasm_bindgen]
pub struct Board {
    queens: Vec<IntVar>,
    solver: Solver,
    configurator: Configurator,
}

#[wasm_bindgen]
impl Board {
    /// An empty board, on which each question may take so many `milliseconds`.
    #[wasm_bindgen(constructor)]
    pub fn new(size: u8, milliseconds: u32) -> Result<Self, JsError> {
        let mut model = Model::new();
        let queens = model.int_vars(size.into(), 0..size.into());
        for slope in [0, 1, -1] {
            model.post(all_different(
                queens.iter().zip(0..).map(|(&column, row)| column + slope * row),
            ));
        }
        let mut board =
            Self { queens, solver: model.solver()?, configurator: model.configurator()? };
        let limit = Duration::from_millis(milliseconds.into());
        board.solver.time_limit(limit);
        board.configurator.time_limit(limit);
        Ok(board)
    }

    /// Puts queens on `squares`, in place of the last ones.
    pub fn place(&mut self, squares: &[u32]) -> Result<(), JsError> {
        let size = self.queens.len().max(1);
        let fact = |&square: &u32| {
            Some(self.queens.get(square as usize / size)?.is(i64::from(square) % size as i64))
        };
        let facts: Vec<Fact> = squares
            .iter()
            .map(fact)
            .collect::<Option<_>>()
            .ok_or(JsError::new("no such square"))?;
        self.solver.assume(&facts);
        self.configurator.set_choices(&facts);
        Ok(())
    }

    /// The squares that have a queen in some completion.
    pub fn possible(&mut self) -> Result<Vec<u32>, JsError> {
        let rows = self.configurator.possible_values(&self.queens)?;
        Ok(self.squares(rows.into_iter()))
    }

    /// The number of completions in decimal, unless the time runs out.
    pub fn count(&mut self) -> Result<Option<String>, JsError> {
        match self.solver.big_count() {
            Err(Error::Stopped(_)) => Ok(None),
            count => Ok(Some(count?.to_string())),
        }
    }

    /// The squares of one completion, if there is any.
    pub fn complete(&mut self) -> Result<Vec<u32>, JsError> {
        let columns =
            self.solver.solve()?.map(|solution| solution.values(&self.queens)).unwrap_or_default();
        Ok(self.squares(columns.into_iter().map(|column| vec![column])))
    }

    fn squares(&self, rows: impl Iterator<Item = Vec<i64>>) -> Vec<u32> {
        let starts = (0..).step_by(self.queens.len().max(1));
        rows.zip(starts)
            .flat_map(|(columns, start)| {
                columns.into_iter().map(move |column| start + column as u32)
            })
            .collect()
    }
}
