//! A constraint of your own: checked against brute force, then used for the diagonals of n-queens.
//!
//! `cargo run --example custom_propagator`

use std::error::Error;

use ferz_csp::testing::Harness;
use ferz_csp::{Conflict, Event, IntVar, Model, Propagator, Scope, Status, Store, all_different};

/// `a` and `b` are not exactly `gap` apart.
#[derive(Clone)]
struct NotApart {
    a: IntVar,
    b: IntVar,
    gap: i64,
}

impl Propagator for NotApart {
    fn attach(&mut self, scope: &mut Scope) {
        scope.watch([self.a, self.b], Event::Fixed);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        for (known, other) in [(self.a, self.b), (self.b, self.a)] {
            if let Some(value) = store.value(known) {
                store.remove(other, value - self.gap)?;
                store.remove(other, value + self.gap)?;
                return Ok(Status::Entailed);
            }
        }
        Ok(Status::Fixpoint)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    Harness::new([0..6, 0..6]).check(
        |model, vars| model.post(NotApart { a: vars[0], b: vars[1], gap: 2 }),
        |values| values[0].abs_diff(values[1]) != 2,
    )?;
    println!("NotApart agrees with brute force.");

    let mut model = Model::new();
    let queens = model.int_vars(8, 0..8);
    model.post(all_different(&queens));
    for (row, &a) in queens.iter().enumerate() {
        for (&b, gap) in queens[row + 1..].iter().zip(1..) {
            model.post(NotApart { a, b, gap });
        }
    }
    let count = model.solver()?.threads(2).count()?;
    println!("With it, 8 queens have {count} solutions.");
    assert_eq!(count, 92, "the published count: OEIS A000170");
    Ok(())
}
