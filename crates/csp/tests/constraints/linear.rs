use ferz_csp::Consistency::{Bounds, Default, Domain, Value};
use ferz_csp::{Condition, Expr, sum, weighted_sum};

use super::{Checked, check, check_condition, extremes, same};

type Comparison = (fn(Expr, i64) -> Condition, fn(&i128, &i128) -> bool);

const COMPARISONS: [Comparison; 6] = [
    (Expr::eq, i128::eq),
    (Expr::ne, i128::ne),
    (Expr::le, i128::le),
    (Expr::lt, i128::lt),
    (Expr::ge, i128::ge),
    (Expr::gt, i128::gt),
];

fn check_sum(weights: &[i64], domain: impl Into<ferz_csp::Domain>, bound: i64) -> Checked {
    let domains = same(weights.len(), domain);
    let total = |x: &[i64]| {
        weights.iter().zip(x).map(|(&w, &x)| i128::from(w) * i128::from(x)).sum::<i128>()
    };
    COMPARISONS.into_iter().enumerate().try_for_each(|(place, (post, holds))| {
        let claim = [Default, Value, Bounds, Bounds, Bounds, Bounds][place];
        check_condition(
            &domains,
            claim,
            |x| post(weighted_sum(weights, x), bound),
            |x| holds(&total(x), &bound.into()),
        )
    })
}

#[test]
fn no_term_and_one_term() -> Checked {
    check_sum(&[], 0..1, 0)?;
    check_sum(&[], 0..1, 1)?;
    check_sum(&[0], 0..3, 0)?;
    check_sum(&[-3], -4..5, 6)?;
    check_sum(&[3], -4..5, -7)
}

#[test]
fn two_terms() -> Checked {
    check_sum(&[1, -1], [0, 1, 2, 4, 7], 1)?;
    check_sum(&[1, 1], -2..4, 2)?;
    check_sum(&[2, -1], -3..5, 1)?;
    check_sum(&[3, 5], -4..5, 4)?;
    check_sum(&[4, -6], -3..4, 3)
}

#[test]
fn a_few_terms() -> Checked {
    check_sum(&[1, 1, -1], [0, 1, 3, 4], 1)?;
    check_sum(&[2, 3, -5], -2..3, -1)?;
    check_sum(&[1, -2, 4, 7], 0..3, 8)?;
    check_sum(&[1, 1, 1, 1, 1], 0..2, 1)
}

#[test]
fn a_few_booleans() -> Checked {
    check_sum(&[1, -1], 0..2, 0)?;
    check_sum(&[3, -2, 1], 0..2, 1)?;
    (0..3).try_for_each(|bound| check_sum(&[1, 1, 1], 0..2, bound))?;
    check(same(3, 0..2), Domain, |x| sum(x).ne(1), |x| x.iter().sum::<i64>() != 1)
}

#[test]
fn weighted_booleans_of_which_one_is_true() -> Checked {
    let groups: [(Comparison, i64); 4] =
        [(COMPARISONS[0], 1), (COMPARISONS[2], 1), (COMPARISONS[0], 4), (COMPARISONS[4], 4)];
    for ((limit, keeps), count) in groups {
        for weights in [[2, 5, 3, 5, 4, -1], [-3, 0, 2, 0, 4, 1], [1, 0, -1, -4, -2, 2]] {
            for (compare, holds) in [COMPARISONS[0], COMPARISONS[2], COMPARISONS[4]] {
                let total = |x: &[i64]| weights.iter().zip(x).map(|(w, x)| w * x).sum::<i64>();
                check(
                    same(5, 0..2).into_iter().chain(same(1, -4..6)),
                    Default,
                    |x| compare(weighted_sum(weights, x), 1) & limit(sum(&x[..5]), count),
                    |x| {
                        holds(&total(x).into(), &1)
                            && keeps(&x[..5].iter().sum::<i64>().into(), &count.into())
                    },
                )?;
            }
        }
    }
    Ok(())
}

#[test]
fn long_sums() -> Checked {
    check_sum(&[1; 9], 0..2, 4)?;
    check_sum(&[7, -5, 4, 3, -3, 2, 1, 1, -1], 0..2, 4)?;
    let mixed = same(7, 0..2).into_iter().chain(same(2, [-2, 0, 1, 3]));
    check_condition(mixed, Default, |x| sum(x).eq(4), |x| x.iter().sum::<i64>() == 4)
}

#[test]
fn unit_equations_are_bounds_consistent() -> Checked {
    check(same(3, [0, 1, 3, 6]), Bounds, |x| (x[0] + x[1]).eq(x[2]), |x| x[0] + x[1] == x[2])?;
    check(same(9, 0..3), Bounds, |x| sum(x).eq(15), |x| x.iter().sum::<i64>() == 15)
}

#[test]
fn an_equation_of_three_can_be_domain_consistent() -> Checked {
    let post = |x: &[ferz_csp::IntVar]| (3 * x[0] + x[1]).eq(x[2] + 1).consistency(Domain);
    check([0..4, 0..3, 0..12], Domain, post, |x| 3 * x[0] + x[1] == x[2] + 1)?;
    let post = |x: &[ferz_csp::IntVar]| weighted_sum([3, 2, 2], x).eq(4).consistency(Domain);
    check(same(3, 0..2), Domain, post, |x| 3 * x[0] + 2 * x[1] + 2 * x[2] == 4)
}

#[test]
fn a_difference_along_a_chain_of_inequalities() -> Checked {
    for (sign, shift) in [(1, 0), (-1, 0), (1, 2), (-1, -3)] {
        let post = |x: &[ferz_csp::IntVar]| {
            x[0].lt(x[1]) & x[1].le(x[2] + 1) & (x[2] - x[0]).eq(sign * x[3] + shift)
        };
        check([0..5, 0..5, 0..5, -7..8], Default, post, |x| {
            x[0] < x[1] && x[1] <= x[2] + 1 && x[2] - x[0] == sign * x[3] + shift
        })?;
    }
    Ok(())
}

#[test]
fn sums_beyond_64_bits() -> Checked {
    let total = |x: &[i64]| i128::from(x[0]) * 9 + i128::from(x[1]) * 8 - i128::from(x[2]) * 17;
    for (post, holds) in COMPARISONS {
        check_condition(
            same(3, extremes()),
            Default,
            |x| post(weighted_sum([9, 8, -17], x), 9),
            |x| holds(&total(x), &9),
        )?;
        check_condition(
            same(2, extremes()),
            Default,
            |x| post(x[0] - x[1], 1),
            |x| holds(&(x[0] - x[1]).into(), &1),
        )?;
    }
    check_sum(&[1 << 30, 1 << 30], 0..4, 0)?;
    check_sum(&[2_000_000_011, 2_000_000_033, -2_000_000_063], 2_000_000_000..2_000_000_003, 5)?;
    check_sum(&[i64::MAX, -i64::MAX + 1], -2..3, 1)
}
