//! SEND + MORE = MONEY (Henry Dudeney, 1924): each letter stands for a different digit.
//!
//! `cargo run --example send_more`

use ferz_csp::{Error, Expr, IntVar, Model, all_different};

/// The number that `digits` spell.
fn number(digits: &[IntVar]) -> Expr {
    digits.iter().fold(Expr::from(0), |number, &digit| number * 10 + digit)
}

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let letters @ [s, e, n, d, m, o, r, y] = model.int_array(0..=9);
    model.post(all_different(letters));
    model.post(s.ne(0) & m.ne(0));

    let words = [&[s, e, n, d][..], &[m, o, r, e], &[m, o, n, e, y]];
    let [send, more, money] = words.map(number);
    model.post((send + more).eq(money));

    let mut solver = model.solver()?;
    let solution = solver.solve()?.expect("the puzzle has a solution");
    let read = |word| solution.values(word).iter().fold(0, |number, digit| number * 10 + digit);
    let [send, more, money] = words.map(read);
    println!("  {send}\n+ {more}\n------\n {money}");

    assert_eq!([send, more, money], [9567, 1085, 10_652], "the published answer");
    assert_eq!(solver.count()?, 1, "the solution is unique");
    Ok(())
}
