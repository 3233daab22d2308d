//! Counting by components, frequencies and sampling, against brute force and published numbers.

use std::collections::{BTreeMap, HashSet};

use ferz_csp::testing::has_shared;
use ferz_csp::{
    Automaton, Consistency, Count, Counting, Domain, Error, IntVar, Model, all_different,
    all_different_except_0, any, element, global_cardinality, max, predicate, regular, sum, table,
    xor,
};

use super::{Checked, assignments, random_numbers};

type Meaning = Box<dyn Fn([i64; 3]) -> bool>;

/// Posts a constraint of some kind on three variables, and returns what it means.
pub(super) fn post(
    model: &mut Model,
    vars @ [x, y, z]: [IntVar; 3],
    kind: usize,
    k: i64,
) -> Meaning {
    let (constraint, meaning): (ferz_csp::Constraint, Meaning) = match kind {
        0 => (x.ne(y + k).into(), Box::new(move |[x, y, _]| x != y + k)),
        1 => ((x + 2 * y - z).le(k + 2).into(), Box::new(move |[x, y, z]| x + 2 * y - z <= k + 2)),
        2 => (
            x.gt(0).implies((y + z).eq(k + 1)).into(),
            Box::new(move |[x, y, z]| x == 0 || y + z == k + 1),
        ),
        3 => (
            any([x.is(k), y.at_least(1), z.is_not(2)]).into(),
            Box::new(move |[x, y, z]| x == k || y >= 1 || z != 2),
        ),
        4 => (x.is(k).iff(y.at_most(0)).into(), Box::new(move |[x, y, _]| (x == k) == (y <= 0))),
        5 => (
            xor(vars.map(|var| var.is(k))).into(),
            Box::new(move |[x, y, z]| (x == k) ^ (y == k) ^ (z == k)),
        ),
        6 => (
            all_different([x, y, z + k]),
            Box::new(move |[x, y, z]| x != y && x != z + k && y != z + k),
        ),
        7 => (all_different_except_0([x, y]), Box::new(|[x, y, _]| x != y || x == 0)),
        8 => (
            global_cardinality([x, y], [k], [z]),
            Box::new(move |[x, y, z]| i64::from(x == k) + i64::from(y == k) == z),
        ),
        9 => {
            let steps = (0..2).flat_map(|from| {
                (0..3).map(move |symbol| (from, symbol, (from + symbol as usize) % 2))
            });
            let even = Automaton::new(2, 0, [0]).transitions(steps);
            (regular(vars, &even), Box::new(|[x, y, z]| (x + y + z) % 2 == 0))
        }
        10 => {
            let fits = move |[x, y, z]: [i64; 3]| (x * y + z) % 3 != k;
            (
                table(
                    vars,
                    (0..27).map(|row| [row / 9, row / 3 % 3, row % 3]).filter(|&row| fits(row)),
                ),
                Box::new(fits),
            )
        }
        11 => (
            predicate(vars, move |at| at[0] * at[1] != at[2] + k),
            Box::new(move |[x, y, z]| x * y != z + k),
        ),
        12 => (
            ((x + 3 * y) % (z + 2)).ne(k).into(),
            Box::new(move |[x, y, z]| (x + 3 * y) % (z + 2) != k),
        ),
        13 => (
            element(vars, x).le(max([y, z])).into(),
            Box::new(|at @ [x, y, z]| at[x as usize] <= y.max(z)),
        ),
        14 => {
            (x.is(k).implies(y.is_in([0, 2])).into(), Box::new(move |[x, y, _]| x != k || y != 1))
        }
        _ => ((x + y).ne(2 * z).into(), Box::new(|[x, y, z]| x + y != 2 * z)),
    };
    model.post(constraint);
    meaning
}

#[test]
fn components_give_the_counts_of_brute_force() -> Checked {
    let (candidates, mut shared) = (assignments(&vec![Domain::from(0..3); 8]), 0);
    for seed in 0..400 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let vars = model.int_vars(8, 0..3);
        // Near neighbours make components that part and recur.
        let constraints = Vec::from_iter((0..2 + below(5)).map(|_| {
            let first = below(8);
            let scope = [0, 1 + below(2), below(4)].map(|step| (first + step) % 8);
            (scope, post(&mut model, scope.map(|at| vars[at]), below(16), below(3) as i64))
        }));
        let (assumed, value, shown) = (below(8), below(4) as i64, below(256));
        let fits = |at: &&Vec<i64>| {
            at[assumed] != value
                && constraints.iter().all(|(scope, holds)| holds(scope.map(|place| at[place])))
        };
        let is_shown = |place: &usize| seed % 2 == 0 || shown >> place & 1 == 1;
        let views = candidates
            .iter()
            .filter(fits)
            .map(|at| Vec::from_iter((0..8).filter(is_shown).map(|place| at[place])));
        let views = HashSet::<_>::from_iter(views);
        let expected = views.len() as u64;

        let mut solver = model.solver()?;
        solver.assume([vars[assumed].is_not(value)]).counting(Counting::Components);
        if seed % 2 == 1 {
            solver.project((0..8).filter(is_shown).map(|place| vars[place]));
        }
        assert_eq!(solver.count()?, expected, "seed {seed}");
        shared += u32::from(has_shared(&solver));
        let frequencies =
            solver.frequencies((0..8).filter(is_shown).map(|place| 1 - vars[place]))?;
        for (place, found) in frequencies.into_iter().enumerate() {
            let mut tally = BTreeMap::<i64, Count>::new();
            views
                .iter()
                .for_each(|view| *tally.entry(1 - view[place]).or_default() += &1_u64.into());
            assert_eq!(found, tally, "seed {seed}");
        }
        let shards = (0..2).filter(|_| seed % 5 == 0).map(|index| solver.shard(index, 2).count());
        assert!(seed % 5 > 0 || shards.sum::<Result<u64, _>>()? == expected, "seed {seed}");
    }
    assert!(shared > 300, "only {shared} counts were shared");
    Ok(())
}

/// Lists of colours and shifted pairs make components that are renamings of each other, or only nearly.
#[test]
fn renamed_values_give_the_counts_of_brute_force() -> Checked {
    for seed in 0..300 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let domains = Vec::from_iter((0..7).map(|_| {
            let (least, hole) = (i64::from(below(4) == 0), below(12) as i64);
            Domain::from_iter((least..least + 4).filter(|&value| value != hole))
        }));
        let vars = Vec::from_iter(domains.iter().map(|domain| model.int_var(domain.clone())));
        let mut rules = Vec::<(usize, usize, i64)>::new();
        for _ in 0..3 + below(7) {
            let (a, shift) = (below(7), i64::from(below(8) == 0));
            let (b, c) = ((a + 1 + below(2)) % 7, (a + 3) % 7);
            if below(3) == 0 {
                let strength = [Consistency::Bounds, Consistency::Domain][below(2)];
                model
                    .post(all_different([vars[a], vars[b] + shift, vars[c]]).consistency(strength));
                rules.extend([(a, c, 0), (c, b, shift)]);
            } else {
                model.post(vars[a].ne(vars[b] + shift));
            }
            rules.push((a, b, shift));
        }
        let (shown, mut solutions) = (7 - seed as usize % 3, assignments(&domains));
        solutions.retain(|at| rules.iter().all(|&(a, b, shift)| at[a] != at[b] + shift));
        let views = HashSet::<_>::from_iter(solutions.iter().map(|at| &at[..shown]));

        let mut solver = model.solver()?;
        solver.project(&vars[..shown]).counting([Counting::Components, Counting::Both][below(2)]);
        assert_eq!(solver.count()?, views.len() as u64, "seed {seed}");
        let mut tally = BTreeMap::<i64, Count>::new();
        views.iter().for_each(|view| *tally.entry(view[4]).or_default() += &1_u64.into());
        assert_eq!(solver.frequencies([vars[4]])?, [tally], "seed {seed}");
    }
    Ok(())
}

/// Listing is the witness, since other tests check it against brute force.
#[test]
fn tours_and_inverses_count_as_they_list() -> Checked {
    for seed in 0..120 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let mut permutation = |model: &mut Model| {
            Vec::from_iter(
                (0..7).map(|_| model.int_var(Domain::from_iter((0..7).filter(|_| below(6) > 0)))),
            )
        };
        let forward = permutation(&mut model);
        let constraint = match seed % 3 {
            0 => ferz_csp::circuit(&forward),
            1 => ferz_csp::inverse(&forward, &forward),
            _ => ferz_csp::inverse(&forward, permutation(&mut model)),
        };
        let flag = model.bool_var();
        model.post(if seed % 8 == 0 { constraint.only_if(flag) } else { constraint });
        model.post(flag | sum(&forward).ge(39));
        model.post(forward[0].le(forward[5] + 2));
        let mut solver = model.solver()?;
        solver.project(&forward);
        let listed = solver.counting(Counting::Listing).count()?;
        assert_eq!(solver.counting(Counting::Components).count()?, listed, "seed {seed}");
    }
    Ok(())
}

/// The derangements of 22 (OEIS A000166), and the three-colourings of a ring, which are `2^n + 2` for an even `n`.
#[test]
fn many_values_and_long_rings_are_counted() -> Checked {
    let mut model = Model::new();
    let hats = model.int_vars(22, 0..22);
    model.post(all_different(&hats));
    hats.iter().zip(0..).for_each(|(hat, own)| model.post(hat.ne(own)));
    assert_eq!(model.solver()?.big_count()?, Count::from(413_496_759_611_120_779_881_u128));

    let mut model = Model::new();
    let ring = model.int_vars(16_000, 0..3);
    (0..16_000).for_each(|place| model.post(ring[place].ne(ring[(place + 1) % 16_000])));
    let expected = Count::from_bytes(&[&[2][..], &[0; 1999], &[1]].concat());
    assert_eq!(model.solver()?.counting(Counting::Components).big_count()?, expected);
    Ok(())
}

/// The ways to put kings on a board so that none attacks another (OEIS A063443).
#[test]
fn a_count_chooses_components_by_itself() -> Checked {
    let mut model = Model::new();
    let kings = model.bool_vars(64);
    for (a, b) in (0..64_usize).flat_map(|a| (0..a).map(move |b| (a, b))) {
        if (a / 8).abs_diff(b / 8) <= 1 && (a % 8).abs_diff(b % 8) <= 1 {
            model.post(!kings[a] | !kings[b]);
        }
    }
    for threads in [1, 2] {
        assert_eq!(model.solver()?.threads(threads).count()?, 1_355_115_601);
    }
    Ok(())
}

#[test]
fn a_count_beyond_64_bits_is_exact_or_says_so() -> Checked {
    let mut model = Model::new();
    let flags = model.bool_vars(100);
    model.post(sum(&flags).eq(50));
    model.int_var(0..1 << 40);
    let expected =
        Count::from(100_891_344_545_564_193_334_812_497_256_u128) * Count::from(1_u64 << 40);
    assert_eq!(model.solver()?.big_count()?, expected);
    assert!(
        matches!(model.solver()?.count(), Err(Error::CountTooLarge { count, .. }) if count == expected)
    );
    Ok(())
}

/// Pearson's statistic has the mean `n - 1` and about the variance `2n` if `n` outcomes are equally likely.
#[test]
fn samples_are_uniform_and_repeat_with_their_seed() -> Checked {
    for seed in 0..24 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let vars = model.int_vars(5, 0..3);
        for first in 0..3 {
            drop(post(
                &mut model,
                [0, 1, 1 + below(2)].map(|step| vars[first + step]),
                below(16),
                below(3) as i64,
            ));
        }
        if seed % 6 == 0 {
            model.post(ferz_csp::disjunctive(&vars[..2], [1, 1]));
        }
        let (shown, mut solver) = (&vars[..3 + seed as usize % 3], model.solver()?);
        let outcomes = super::sorted(super::listed(solver.project(shown).seed(seed), shown)?);
        let mut draw = |count| {
            solver
                .samples()
                .take(count)
                .map(|drawn| Ok(drawn?.values(shown)))
                .collect::<Result<Vec<_>, Error>>()
        };
        let drawn = draw(20 * outcomes.len() + 1)?;
        assert_eq!(draw(5)?, drawn[..drawn.len().min(5)]);
        assert_eq!(drawn.is_empty(), outcomes.is_empty());

        let mut tallies = vec![0.0; outcomes.len()];
        drawn
            .iter()
            .skip(1)
            .for_each(|values| tallies[outcomes.binary_search(values).expect("a solution")] += 1.0);
        let statistic: f64 = tallies.iter().map(|tally: &f64| (tally - 20.0).powi(2) / 20.0).sum();
        let mean = outcomes.len() as f64;
        assert!(statistic <= mean + 4.0 * (2.0 * mean).sqrt(), "seed {seed}: {tallies:?}");
    }
    Ok(())
}

#[test]
fn a_sample_of_a_vast_space_is_typical_and_stops_when_cancelled() -> Checked {
    let mut model = Model::new();
    let (flags, wide) =
        (model.bool_vars(100), model.int_var(Domain::from_iter([0..=5, 1 << 20..=1 << 40])));
    model.post(sum(&flags).le(50));
    let (cancel, mut solver) = (ferz_csp::Cancel::new(), model.solver()?);
    let mut samples = solver.cancel_with(&cancel).samples();
    for drawn in samples.by_ref().take(10) {
        let drawn = drawn?;
        assert!(drawn.eval(sum(&flags))? > Some(30) && drawn.value(wide) > 1 << 20);
    }
    cancel.cancel();
    assert!(
        matches!(samples.last(), Some(Err(Error::Stopped(stopped))) if stopped.solutions >= 10)
    );
    Ok(())
}

/// Deciding the shifts in order runs into a dead end that only a search led by its conflicts gets out of.
#[test]
fn a_projection_of_a_tight_roster_is_completed() -> Checked {
    let mut model = Model::new();
    let people = Vec::from_iter((0..12).map(|_| model.bool_grid(14, 3)));
    for shifts in &people {
        shifts.rows().for_each(|day| model.post(sum(day).le(1)));
        model.post(sum(shifts).le(10));
    }
    for (day, shift) in (0..42).map(|slot| (slot / 3, slot % 3)) {
        model.post(sum(people.iter().map(|shifts| shifts[(day, shift)])).eq([3, 3, 2][shift]));
    }
    assert_eq!(model.solver()?.project(people[0].row(0)).node_limit(1_000_000).count()?, 4);
    Ok(())
}
