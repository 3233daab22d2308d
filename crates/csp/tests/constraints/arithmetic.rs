use ferz_csp::Consistency::{Bounds, Default, Domain};
use ferz_csp::{IntVar, count, element, max, min};

use super::{Checked, check, check_condition, extremes, same};

#[test]
fn times() -> Checked {
    let holds = |x: &[i64]| x[0].checked_mul(x[1]) == Some(x[2]);
    for domains in [
        [-3..4, -3..4, -7..8],
        [0..5, 0..5, 0..14],
        [-4..0, 1..5, -13..3],
        [0..2, 0..2, -1..3],
        [0..2, -3..4, -3..4],
    ] {
        check_condition(domains, Default, |x| (x[0] * x[1]).eq(x[2]), holds)?;
    }
    check_condition([-5..6, -2..20], Default, |x| (x[0] * x[0]).eq(x[1]), |x| x[0] * x[0] == x[1])?;
    check(same(3, extremes()), Default, |x| (x[0] * x[1]).eq(x[2]), holds)?;
    check(same(3, [0, 1, 1 << 30, 1 << 60]), Default, |x| (x[0] * x[1]).eq(x[2]), holds)
}

#[test]
fn division_with_every_sign() -> Checked {
    let holds = |x: &[i64]| x[0].checked_div(x[1]) == Some(x[2]);
    check_condition([-7..8, -3..4, -4..5], Default, |x| (x[0] / x[1]).eq(x[2]), holds)?;
    check_condition([-3..3, 0..1, -1..2], Default, |x| (x[0] / x[1]).eq(x[2]), holds)?;
    check(same(3, extremes()), Default, |x| (x[0] / x[1]).eq(x[2]), holds)?;
    for divisor in [-3, -1, 1, 4] {
        check_condition(
            [-9..10, -3..4],
            Bounds,
            |x| (x[0] / divisor).eq(x[1]),
            |x| x[0] / divisor == x[1],
        )?;
    }
    check_condition(
        [-3..3, -2..3],
        Default,
        |x| (x[0] / x[1]).le(0),
        |x| x[1] != 0 && x[0] / x[1] <= 0,
    )
}

#[test]
fn remainder_with_every_sign() -> Checked {
    let holds = |x: &[i64]| x[0].checked_rem(x[1]) == Some(x[2]);
    check_condition([-7..8, -4..5, -3..4], Default, |x| (x[0] % x[1]).eq(x[2]), holds)?;
    check(same(3, extremes()), Default, |x| (x[0] % x[1]).eq(x[2]), holds)?;
    check([-9..13, -4..7], Default, |x| (x[0] % x[1]).eq(x[1]), |_| false)?;
    for divisor in [-3, 1, 4] {
        check_condition(
            [-9..10, -3..4],
            Domain,
            |x| (x[0] % divisor).eq(x[1]),
            |x| x[0] % divisor == x[1],
        )?;
    }
    Ok(())
}

#[test]
fn power() -> Checked {
    let holds = |x: &[i64]| {
        u32::try_from(x[1]).ok().and_then(|exponent| x[0].checked_pow(exponent)) == Some(x[2])
    };
    check_condition([-3..4, -1..4, -9..10], Default, |x| x[0].pow(x[1]).eq(x[2]), holds)?;
    check([2..5, 0..5, 0..70], Default, |x| x[0].pow(x[1]).eq(x[2]), holds)?;
    let large: [ferz_csp::Domain; 3] =
        [(-2..3).into(), [0, 59, 60, 61, 200, 201].into(), extremes()];
    check(large, Default, |x| x[0].pow(x[1]).eq(x[2]), holds)
}

#[test]
fn abs() -> Checked {
    let (post, holds) = (|x: &[IntVar]| x[0].abs().eq(x[1]), |x: &[i64]| x[0].abs() == x[1]);
    check_condition([-5..4, -1..6], Domain, post, holds)?;
    check_condition([-63..64, 60..64], Domain, post, holds)?;
    check_condition([-66..70, 62..68], Bounds, post, holds)?;
    check_condition(same(2, extremes()), Bounds, post, holds)
}

#[test]
fn minimum_and_maximum() -> Checked {
    for domains in [same(1, 0..3), same(2, 0..3), same(4, [-1, 0, 2, 3]), same(3, extremes())] {
        check_condition(
            &domains,
            Bounds,
            |x| max(&x[1..]).eq(x[0]),
            |x| x[1..].iter().max() == Some(&x[0]),
        )?;
        check_condition(
            &domains,
            Bounds,
            |x| min(&x[1..]).eq(x[0]),
            |x| x[1..].iter().min() == Some(&x[0]),
        )?;
    }
    Ok(())
}

fn at(items: &[i64], index: i64) -> Option<i64> {
    items.get(usize::try_from(index).ok()?).copied()
}

#[test]
fn element_of_numbers() -> Checked {
    for items in [&[][..], &[4], &[4, 1, 4, -2, 7], &[0, 100, 3, 100, 5000, 7]] {
        let results: ferz_csp::Domain = items.iter().copied().chain(0..3).collect();
        check_condition(
            [(-1..7).into(), results],
            Domain,
            |x| element(items, x[0]).eq(x[1]),
            |x| at(items, x[0]) == Some(x[1]),
        )?;
    }
    Ok(())
}

#[test]
fn element_of_variables() -> Checked {
    let (post, holds) = (
        |x: &[IntVar]| element(&x[2..], x[0]).eq(x[1]),
        |x: &[i64]| at(&x[2..], x[0]) == Some(x[1]),
    );
    check_condition([-1..4, 0..4, 0..3, 1..4, 2..5], Domain, post, holds)?;
    let spread = [(0..2).into()].into_iter().chain(same(3, [0, 70, 130, 200]));
    check(spread, Domain, post, holds)?;
    check([(0..2).into()].into_iter().chain(same(3, extremes())), Default, post, holds)
}

#[test]
fn element_of_a_column_or_with_a_known_result() -> Checked {
    let domains = || [[0, 1, 3].into()].into_iter().chain(same(4, 0..3));
    for (step, start) in [(2, 1), (-2, 6)] {
        let places = [1, 2, 3, 4, 3, 2, 4, 1];
        check(
            domains(),
            Default,
            |x| element(places.map(|place| x[place]), step * x[0] + start).eq(x[4] - 1),
            |x| x[places[(step * x[0] + start) as usize]] == x[4] - 1,
        )?;
    }
    check(domains(), Domain, |x| element(&x[1..], x[0]).eq(2), |x| at(&x[1..], x[0]) == Some(2))
}

#[test]
fn count_of_a_value() -> Checked {
    let occurrences = |x: &[i64], value| x.iter().filter(|&&x| x == value).count() as i64;
    for items in [0, 1, 4, 7] {
        let domains = [(-1..6).into()].into_iter().chain(same(items, 0..3));
        check_condition(
            domains,
            Domain,
            |x| count(&x[1..], 1).eq(x[0]),
            |x| occurrences(&x[1..], 1) == x[0],
        )?;
    }
    check_condition(
        same(5, 0..4),
        Default,
        |x| count(&x[2..], x[1]).eq(x[0]),
        |x| occurrences(&x[2..], x[1]) == x[0],
    )
}

#[test]
fn nested_expressions() -> Checked {
    check_condition(
        same(3, -2..4),
        Default,
        |x| {
            ((x[0] - x[1]).abs() * x[2] + max([x[0], x[2]]) % x[1])
                .ge(element([3, 0, 1], x[0] + x[2]))
        },
        |x| {
            let right = at(&[3, 0, 1], x[0] + x[2]);
            x[1] != 0
                && right.is_some_and(|right| {
                    (x[0] - x[1]).abs() * x[2] + x[0].max(x[2]) % x[1] >= right
                })
        },
    )
}
