//! A timetable that cannot work, and the few wishes that are to blame.

use ferz_csp::{Error, Model, all_different};

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    // The period of each lesson, from 1 to 5.
    let lessons @ [maths, physics, art, music, sport] = model.int_array(1..=5);
    model.post(all_different(lessons));

    model.post_named("maths is in the first two periods", maths.le(2));
    model.post_named("physics follows maths directly", physics.eq(maths + 1));
    model.post_named("art is not last", art.ne(5));
    model.post_named("the music teacher leaves after the second period", music.le(2));
    model.post_named("sport is after art", sport.gt(art));
    model.post_named("the hall is free only until the third period", sport.le(3));

    let blamed = model.conflicting_constraints(|_| {})?.expect("the wishes conflict");
    println!("These cannot all hold, but without any one of them they can:");
    for wish in &blamed {
        println!("- {wish}");
    }
    assert_eq!(
        blamed,
        [
            "maths is in the first two periods",
            "physics follows maths directly",
            "the music teacher leaves after the second period",
            "the hall is free only until the third period",
        ]
    );
    Ok(())
}
