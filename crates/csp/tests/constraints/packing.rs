//! Rectangles and bins.

use ferz_csp::Consistency::Default;
use ferz_csp::testing::Harness;
use ferz_csp::{
    Constraint, Error, IntVar, MAX_VALUE, MIN_VALUE, Model, bin_packing, diffn, diffn_nonstrict,
};

use super::{Checked, check, same};

/// A rectangle is `[x, y, width, height]`.
fn are_apart(rectangles: &[[i64; 4]], is_strict: bool) -> bool {
    let precedes = |a: &[i64; 4], b: &[i64; 4]| a[0] + a[2] <= b[0] || a[1] + a[3] <= b[1];
    let counted: Vec<_> = rectangles.iter().filter(|r| is_strict || r[2].min(r[3]) != 0).collect();
    rectangles.iter().all(|r| r[2] >= 0 && r[3] >= 0)
        && (0..counted.len()).all(|i| {
            counted[..i].iter().all(|a| precedes(a, counted[i]) || precedes(counted[i], a))
        })
}

fn apart(rectangles: &[[IntVar; 4]], is_strict: bool) -> Constraint {
    let [xs, ys, widths, heights] = [0, 1, 2, 3].map(|at| rectangles.iter().map(move |r| r[at]));
    if is_strict {
        diffn(xs, ys, widths, heights)
    } else {
        diffn_nonstrict(xs, ys, widths, heights)
    }
}

/// Three rectangles of fixed sizes, or two of variable ones beside a third.
fn scene<T: Copy + From<i64>>(x: &[T], has_fixed_sizes: bool) -> Vec<[T; 4]> {
    let [zero, one, two] = [0, 1, 2].map(T::from);
    if has_fixed_sizes {
        vec![[x[0], x[1], two, two], [x[2], x[3], one, two], [x[4], x[5], two, one]]
    } else {
        vec![[x[0], zero, x[1], x[2]], [x[3], x[4], two, x[5]], [one, one, one, one]]
    }
}

/// Adds a row of squares below a scene, which are too many for Booleans.
fn crowded<T: From<i64>>(mut rectangles: Vec<[T; 4]>) -> Vec<[T; 4]> {
    rectangles.extend((0..100).map(|x| [x, -1, 1, 1].map(T::from)));
    rectangles
}

#[test]
fn few_rectangles_and_many() -> Checked {
    let fixed = [0..2, 0..2, 0..3, 0..2, 0..2, 0..3];
    let variable = [0..3, -1..3, 0..3, 0..2, 0..2, 0..2];
    for (domains, is_fixed, is_strict) in
        [(&fixed, true, true), (&variable, false, true), (&variable, false, false)]
    {
        let holds = |x: &[i64]| are_apart(&scene(x, is_fixed), is_strict);
        check(domains.clone(), Default, |x| apart(&scene(x, is_fixed), is_strict), holds)?;
        let post = |x: &[IntVar]| apart(&crowded(scene(x, is_fixed)), is_strict);
        Harness::new(domains.clone()).check(|model, x| model.post(post(x)), holds)?;
    }
    Ok(())
}

#[test]
fn rectangles_in_all_forms() -> Checked {
    fn pair<T: Copy + From<i64>>(x: &[T]) -> [[T; 4]; 2] {
        [[x[0], x[1], x[2], 1.into()], [0, 0, 2, 2].map(T::from)]
    }
    [true, false].into_iter().try_for_each(|is_strict| {
        Harness::new([0..3, 1..3, -1..2])
            .check_constraint(|x| apart(&pair(x), is_strict), |x| are_apart(&pair(x), is_strict))
    })
}

#[test]
fn huge_rectangles() -> Checked {
    fn huge<T: Copy + From<i64>>(x: &[T]) -> Vec<[T; 4]> {
        let [zero, half, most] = [0, MAX_VALUE / 2, MAX_VALUE].map(T::from);
        vec![[x[0], zero, most, half], [x[1], x[2], most, half], [zero, x[2], half, half]]
    }
    let domains = [[MIN_VALUE, 0, MAX_VALUE], [MIN_VALUE, 1, MAX_VALUE], [0, 1, MAX_VALUE / 2]];
    check(domains, Default, |x| apart(&huge(x), true), |x| are_apart(&huge(x), true))
}

#[test]
fn very_many_rectangles_can_be_negated() -> Result<(), Error> {
    let mut model = Model::new();
    let mut row: Vec<_> = (0..300).map(|x| [x, 0, 1, 1].map(IntVar::from)).collect();
    row[0][0] = model.int_var(-2..5);
    model.post(!apart(&row, true));
    assert_eq!(model.solver()?.count()?, 4);
    Ok(())
}

fn is_packed(bins: &[i64], weights: &[i64], loads: &[i64]) -> bool {
    let load = |bin| bins.iter().zip(weights).filter(|item| *item.0 == bin).map(|i| i.1).sum();
    bins.iter().all(|bin| (0..loads.len() as i64).contains(bin))
        && (0..).zip(loads).all(|(bin, &given)| given == load(bin))
}

#[test]
fn bins_and_loads() -> Checked {
    for (weights, bins, loads) in [
        (&[][..], 0..1, &[-1..2, 0..1][..]),
        (&[1], 0..1, &[]),
        (&[2, 0, 1], -1..3, &[0..4, -1..3]),
        (&[3, 2, 2, 1], 0..3, &[0..4, 2..5, 3..5]),
        (&[3, 3, 3, 2], 0..3, &[2..6, 3..5, 3..6]),
    ] {
        let (items, domains) = (weights.len(), same(weights.len(), bins).into_iter());
        check(
            domains.chain(loads.iter().cloned().map(Into::into)),
            Default,
            |x| bin_packing(&x[..items], weights, &x[items..]),
            |x| is_packed(&x[..items], weights, &x[items..]),
        )?;
    }
    let heavy = [MAX_VALUE - 1, 1];
    check(
        [[0, 1, 2], [0, 1, 2], [1, MAX_VALUE - 1, MAX_VALUE], [0, 1, MAX_VALUE]],
        Default,
        |x| bin_packing(&x[..2], heavy, &x[2..]),
        |x| is_packed(&x[..2], &heavy, &x[2..]),
    )
}

#[test]
fn bins_in_all_forms() -> Checked {
    Harness::new([-1..2, 0..3, 1..4, 0..3]).check_constraint(
        |x| bin_packing(&x[..2], [2, 1], &x[2..]),
        |x| is_packed(&x[..2], &[2, 1], &x[2..]),
    )
}

/// Each of these would take a search very long.
#[test]
fn bounds_refute_without_search() -> Result<(), Error> {
    let mut model = Model::new();
    let (bins, loads) = (model.int_vars(40, 0..26), model.int_vars(26, 0..=100));
    model.post(bin_packing(&bins, [[60; 20], [45; 20]].concat(), &loads));
    assert!(model.solver()?.node_limit(1).solve()?.is_none());

    let mut model = Model::new();
    let (xs, ys) = (model.int_vars(17, 0..=6), model.int_vars(17, 0..=6));
    model.post(diffn(&xs, &ys, [2; 17], [2; 17]));
    assert!(model.solver()?.node_limit(1).solve()?.is_none());
    Ok(())
}

#[test]
fn mistakes_in_packings() {
    let message = |constraint: Constraint| {
        let mut model = Model::new();
        model.post(constraint);
        model.solver().map(drop).unwrap_err().to_string()
    };
    assert!(message(bin_packing([0], [-1], [0])).contains("the weight -1 is negative"));
    assert!(message(bin_packing([0, 0], [i64::MAX; 2], [0])).contains("reaches beyond"));
    assert!(message(bin_packing([0, 0], [1], [0])).contains("expected 2 entries, found 1"));
    assert!(message(diffn([0, 1], [0, 1], [1], [1, 1])).contains("the widths of a diffn"));
}
