//! The shortest Golomb ruler with eight marks: no two pairs of marks are equally far apart.
//!
//! `cargo run --example golomb`

use std::collections::HashSet;

use ferz_csp::{Branching, Consistency, Error, Model, all_different};

const MARKS: usize = 8;

/// OEIS A003022.
const PUBLISHED_LENGTH: i64 = 34;

/// The places of every two marks, the left one first.
fn pairs() -> impl Iterator<Item = (usize, usize)> {
    (0..MARKS).flat_map(|right| (0..right).map(move |left| (left, right)))
}

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let marks = model.int_vars(MARKS, 0..=(MARKS * MARKS) as i64);
    let length = marks[MARKS - 1];
    model.post(marks[0].eq(0));
    for neighbours in marks.windows(2) {
        model.post(neighbours[0].lt(neighbours[1]));
    }
    let distances = pairs().map(|(left, right)| marks[right] - marks[left]);
    model.post(all_different(distances).consistency(Consistency::Bounds));
    // Of a ruler and its mirror image, one is enough.
    model.post(marks[1].lt(length - marks[MARKS - 2]));

    let mut solver = model.solver()?;
    let mut ruler = Vec::new();
    for improvement in solver.branch(Branching::input_order(&marks)).minimizing(length) {
        ruler = improvement?.values(&marks);
        println!("{ruler:?}");
    }
    println!("None is shorter, as {} nodes prove.", solver.statistics().nodes);

    let distances: HashSet<_> = pairs().map(|(left, right)| ruler[right] - ruler[left]).collect();
    assert!(ruler.is_sorted() && distances.len() == pairs().count());
    assert_eq!(ruler[MARKS - 1] - ruler[0], PUBLISHED_LENGTH);
    Ok(())
}
