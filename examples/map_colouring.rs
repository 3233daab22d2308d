//! Colours the map of mainland Australia so that no neighbours match, with variables over an enum.
//!
//! `cargo run --example map_colouring`

use std::collections::BTreeMap;

use ferz_csp::{Error, Model};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Colour {
    Red,
    Green,
    Blue,
}

const REGIONS: [&str; 6] = ["NSW", "NT", "QLD", "SA", "VIC", "WA"];

const BORDERS: [(&str, &str); 9] = [
    ("WA", "NT"),
    ("WA", "SA"),
    ("NT", "SA"),
    ("NT", "QLD"),
    ("SA", "QLD"),
    ("SA", "NSW"),
    ("SA", "VIC"),
    ("QLD", "NSW"),
    ("NSW", "VIC"),
];

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let colours = [Colour::Red, Colour::Green, Colour::Blue];
    let map = BTreeMap::from(REGIONS.map(|region| (region, model.choice(colours))));
    for (region, neighbour) in BORDERS {
        model.post(map[region].ne(&map[neighbour]));
    }
    model.post(map["SA"].is(Colour::Red));

    let solution = model.solver()?.solve()?.expect("three colours are enough");
    let colour_of = |region: &str| solution.value(&map[region]);
    for region in REGIONS {
        println!("{region:<3} {:?}", colour_of(region));
    }

    assert_eq!(colour_of("SA"), Colour::Red);
    for (region, neighbour) in BORDERS {
        assert_ne!(colour_of(region), colour_of(neighbour), "{region} and {neighbour}");
    }
    Ok(())
}
