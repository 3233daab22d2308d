use ferz_csp::Consistency::{Default, Domain, Value};
use ferz_csp::{Fact, IntVar, all, any, sum, xor};

use super::{Checked, check, check_condition, extremes, same};

/// A fact of each kind in turn.
fn facts(x: &[IntVar]) -> impl Iterator<Item = Fact> {
    x.iter()
        .zip([IntVar::is, IntVar::at_least, IntVar::is_not, IntVar::at_most].iter().cycle())
        .map(|(&x, fact)| fact(x, 1))
}

fn truths(x: &[i64]) -> impl Iterator<Item = bool> {
    x.iter().zip([i64::eq, i64::ge, i64::ne, i64::le].iter().cycle()).map(|(x, holds)| holds(x, &1))
}

#[test]
fn clauses_conjunctions_and_parity() -> Checked {
    for domains in (0..6).flat_map(|length| [same(length, 0..2), same(length, 0..3)]) {
        check_condition(&domains, Domain, |x| any(facts(x)), |x| truths(x).any(|truth| truth))?;
        check_condition(&domains, Domain, |x| all(facts(x)), |x| truths(x).all(|truth| truth))?;
        check_condition(
            &domains,
            Domain,
            |x| xor(facts(x)),
            |x| truths(x).filter(|&truth| truth).count() % 2 == 1,
        )?;
    }
    Ok(())
}

#[test]
fn several_parities() -> Checked {
    let rows: [&[usize]; 3] = [&[0, 1, 2, 3], &[2, 3, 4, 5, 0], &[5, 1, 4, 6, 2, 2]];
    for domains in [same(7, 0..2), same(7, 0..3)] {
        check(
            &domains,
            Default,
            |x| {
                let facts: Vec<Fact> = facts(x).collect();
                all(rows.map(|row| xor(row.iter().map(|&place| facts[place]))))
            },
            |x| {
                let truths: Vec<bool> = truths(x).collect();
                rows.iter().all(|row| row.iter().filter(|&&place| truths[place]).count() % 2 == 1)
            },
        )?;
    }
    Ok(())
}

#[test]
fn connectives_over_comparisons() -> Checked {
    let domains = same(3, 0..4);
    check_condition(
        &domains,
        Default,
        |x| x[0].lt(x[1]) | x[1].lt(x[2]),
        |x| x[0] < x[1] || x[1] < x[2],
    )?;
    check_condition(
        &domains,
        Default,
        |x| x[0].eq(x[1]).implies(x[2].gt(x[0]) & x[2].ne(3)),
        |x| x[0] != x[1] || (x[2] > x[0] && x[2] != 3),
    )?;
    check_condition(
        &domains,
        Default,
        |x| x[0].le(x[1]).iff(!x[2].eq(x[0] + 1)),
        |x| (x[0] <= x[1]) == (x[2] != x[0] + 1),
    )?;
    check_condition(
        &domains,
        Default,
        |x| x[0].is(2) ^ x[1].ge(x[2]) ^ x[2].is_in([0, 3]),
        |x| (x[0] == 2) ^ (x[1] >= x[2]) ^ (x[2] % 3 == 0),
    )?;
    check_condition(
        &domains,
        Default,
        |x| sum([x[0].lt(x[1]), x[1].eq(2)]).eq(x[2]),
        |x| i64::from(x[0] < x[1]) + i64::from(x[1] == 2) == x[2],
    )
}

#[test]
fn a_reified_equality_sees_holes() -> Checked {
    let domains: [ferz_csp::Domain; 3] =
        [(0..2).into(), [0, 2, 3, 70].into(), [1, 2, 4, 70].into()];
    check(&domains, Domain, |x| x[0].is(1).iff(x[1].eq(x[2])), |x| (x[0] == 1) == (x[1] == x[2]))?;
    check(&domains, Domain, |x| x[0].is(1).iff(x[1].eq(2)), |x| (x[0] == 1) == (x[1] == 2))?;
    check(&domains[1..], Value, |x| x[0].ne(x[1] - 1), |x| x[0] != x[1] - 1)
}

#[test]
fn membership() -> Checked {
    for set in [&[][..], &[2], &[1, 2, 3], &[-7, 0, 2, 3, 6, i64::MAX]] {
        check_condition(same(1, -1..8), Domain, |x| x[0].is_in(set), |x| set.contains(&x[0]))?;
        check(
            [0..2, -1..8],
            Domain,
            |x| x[0].is(1).iff(x[1].is_in(set)),
            |x| (x[0] == 1) == set.contains(&x[1]),
        )?;
        check_condition([extremes()], Domain, |x| x[0].is_in(set), |x| set.contains(&x[0]))?;
    }
    let large: ferz_csp::Domain = [5..=9, 2000..=2001, 4090..=4100].into_iter().collect();
    check_condition(same(1, 0..4200), Default, |x| x[0].is_in(&large), |x| large.contains(x[0]))
}
