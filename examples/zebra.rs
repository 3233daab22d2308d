//! The zebra puzzle (Life International, 1962): who drinks water, and who owns the zebra?
//!
//! `cargo run --example zebra`

use ferz_csp::{Condition, Error, IntVar, Model, all_different};

const RESIDENTS: [&str; 5] = ["Englishman", "Spaniard", "Ukrainian", "Norwegian", "Japanese"];

/// For each of five things of one kind, the house that has it, counted from the left.
fn houses(model: &mut Model) -> [IntVar; 5] {
    let houses = model.int_array(1..=5);
    model.post(all_different(houses));
    houses
}

fn next_to(house: IntVar, other: IntVar) -> Condition {
    (house - other).abs().eq(1)
}

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let residents @ [englishman, spaniard, ukrainian, norwegian, japanese] = houses(&mut model);
    let [red, green, ivory, yellow, blue] = houses(&mut model);
    let [dog, snails, fox, horse, zebra] = houses(&mut model);
    let [coffee, tea, milk, orange_juice, water] = houses(&mut model);
    let [old_gold, kools, chesterfields, lucky_strike, parliaments] = houses(&mut model);

    model.post(englishman.eq(red));
    model.post(spaniard.eq(dog));
    model.post(coffee.eq(green));
    model.post(ukrainian.eq(tea));
    model.post(green.eq(ivory + 1));
    model.post(old_gold.eq(snails));
    model.post(kools.eq(yellow));
    model.post(milk.eq(3));
    model.post(norwegian.eq(1));
    model.post(next_to(chesterfields, fox));
    model.post(next_to(kools, horse));
    model.post(lucky_strike.eq(orange_juice));
    model.post(japanese.eq(parliaments));
    model.post(next_to(norwegian, blue));

    let mut solver = model.solver()?;
    let solution = solver.solve()?.expect("the puzzle has a solution");
    let [drinker, owner] = [water, zebra].map(|thing| {
        let place = residents.iter().position(|who| solution.value(who) == solution.value(thing));
        RESIDENTS[place.expect("every house has a resident")]
    });
    println!("The {drinker} drinks water, and the {owner} owns the zebra.");

    assert_eq!((drinker, owner), ("Norwegian", "Japanese"), "the published answer");
    assert_eq!(solver.count()?, 1, "the solution is unique");
    Ok(())
}
