use ferz_csp::{Branching, Error, IntVar, Learning, Model, Restarts, any};

use super::{Checked, listed, queens, random_numbers, sorted};

const MODES: [Learning; 3] = [Learning::Auto, Learning::On, Learning::Off];

/// Clauses of three facts over variables of `size` values: each a variable, a bound and a direction.
fn random_clauses(seed: u64, vars: usize, size: i64, count: usize) -> Vec<[(usize, i64, bool); 3]> {
    let mut below = random_numbers(seed);
    (0..count)
        .map(|_| {
            [(); 3].map(|()| (below(vars), 1 + below(size as usize - 1) as i64, below(2) == 0))
        })
        .collect()
}

fn clause(vars: &[IntVar], facts: &[(usize, i64, bool); 3]) -> ferz_csp::Condition {
    any(facts.map(
        |(var, bound, above)| {
            if above { vars[var].at_least(bound) } else { vars[var].at_most(bound - 1) }
        },
    ))
}

/// Long enough for restarts, trials, switches of mode and reductions of the clause store.
#[test]
fn long_searches_agree_in_every_mode() -> Checked {
    let (model, rows) = queens(11);
    for (learning, threads) in MODES.into_iter().flat_map(|learning| [(learning, 1), (learning, 3)])
    {
        let mut solver = model.solver()?;
        assert_eq!(solver.learning(learning).threads(threads).count()?, 2680);
        assert_eq!(solver.statistics().learned_clauses > 0, learning == Learning::On);
        assert_eq!(solver.project(&rows[..2]).count()?, 90);
    }
    for seed in 0..6 {
        let mut model = Model::new();
        let vars = model.int_vars(70, 0..3);
        random_clauses(seed, 70, 3, 430).iter().for_each(|facts| model.post(clause(&vars, facts)));
        let cost = model.define(ferz_csp::sum(&vars[..25]));
        let answers = |learning, threads, branching: &Branching| {
            let mut solver = model.solver()?;
            solver.learning(learning).threads(threads).branch(branching.clone());
            let best = solver.minimize(cost)?.map(|best| best.value(cost));
            Ok::<_, Error>((best, sorted(listed(solver.project(&vars[..5]), &vars[..5])?)))
        };
        let branchings = [Branching::default(), Branching::first_fail(&vars)];
        let expected = answers(Learning::Off, 1, &branchings[0])?;
        for (learning, threads, branching) in [
            (Learning::On, 1, 0),
            (Learning::On, 3, 1),
            (Learning::Auto, 1, 1),
            (Learning::Auto, 2, 0),
        ] {
            assert_eq!(
                answers(learning, threads, &branchings[branching])?,
                expected,
                "seed {seed}"
            );
        }
    }
    Ok(())
}

/// Long enough for probes, and for a hinted search to take turns with a plain one.
#[test]
fn a_hinted_search_proves_the_published_golomb_rulers() -> Checked {
    for (count, length) in [(8, 34), (9, 44)] {
        let mut model = Model::new();
        let marks = model.int_vars(count, 0..=80);
        model.post(marks[0].is(0));
        marks.windows(2).for_each(|pair| model.post(pair[0].lt(pair[1])));
        let gaps = (0..count).flat_map(|high| (0..high).map(move |low| (low, high)));
        model.post(ferz_csp::all_different(gaps.map(|(low, high)| marks[high] - marks[low])));
        let (mut solver, last) = (model.solver()?, marks[count - 1]);
        solver.hint(Branching::input_order(&marks));
        assert_eq!(solver.minimize(last)?.map(|best| best.value(last)), Some(length));
        let effort = solver.statistics();
        assert!(
            effort.learned_clauses > 100 && effort.learned_clauses + 100 < effort.failures,
            "{effort:?}"
        );
        assert!(solver.assume([last.at_most(length - 1)]).solve()?.is_none());

        solver.assume([last.at_most(length)]);
        let shares = (0..2)
            .map(|index| Ok(solver.shard(index, 2).minimize(last)?.map(|best| best.value(last))));
        assert!(shares.collect::<Result<Vec<_>, Error>>()?.contains(&Some(length)));
    }
    Ok(())
}

#[test]
fn a_proof_survives_the_forgetting_of_clauses() -> Checked {
    let mut model = Model::new();
    let pigeons = model.int_vars(10, 0..9);
    for (place, a) in pigeons.iter().enumerate() {
        // Presolve would see through plain disequalities.
        for (b, hole) in pigeons[..place].iter().flat_map(|b| (0..9).map(move |hole| (b, hole))) {
            model.post(a.is_not(hole) | b.is_not(hole));
        }
    }
    let mut solver = model.solver()?;
    assert!(solver.learning(Learning::On).restarts(Restarts::Luby(20)).solve()?.is_none());
    let first = solver.statistics();
    assert!(first.learned_clauses > 5000, "{first:?}");
    assert!(model.solver()?.learning(Learning::On).restarts(Restarts::Luby(20)).solve()?.is_none());
    Ok(())
}

#[test]
fn learning_finds_a_conflict_that_backtracking_meets_for_ever() -> Checked {
    let mut model = Model::new();
    let (idle, [a, b, c]) = (model.int_vars(100, 0..2), model.int_array(0..2));
    model.post(a.ne(b) & b.ne(c) & a.ne(c));
    let mut solver = model.solver()?;
    solver.branch(Branching::input_order(&idle)).node_limit(100_000);
    assert_eq!(solver.count()?, 0);
    assert!(solver.solve()?.is_none());
    assert!(solver.learning(Learning::Off).solve().is_err());
    Ok(())
}

#[test]
fn a_slow_cycle_gives_up_its_log() -> Checked {
    let mut model = Model::new();
    let ([x, y], guard) = (model.int_array(0..5_000_000), model.bool_var());
    model.post(guard.implies(x.lt(y) & y.lt(x)) & (!guard).implies(x.eq(7) & y.lt(3)));
    assert_eq!(
        model.solver()?.learning(Learning::On).branch(Branching::input_order([!guard])).count()?,
        3
    );
    Ok(())
}

#[test]
fn conflicts_among_names_are_minimal() -> Checked {
    for seed in 0..20 {
        let clauses = random_clauses(seed, 4, 3, 60);
        let model_of = |is_kept: &dyn Fn(usize) -> bool| {
            let mut model = Model::new();
            let vars = model.int_vars(4, 0..3);
            let kept = clauses.iter().enumerate().filter(|(place, _)| is_kept(place / 2));
            kept.for_each(|(place, facts)| {
                model.post_named((place / 2).to_string(), clause(&vars, facts));
            });
            model
        };
        let is_feasible = |is_kept: &dyn Fn(usize) -> bool| {
            (0..81).any(|code| {
                let holds = |&(var, bound, above): &(usize, i64, bool)| {
                    (code / 3_i64.pow(var as u32) % 3 >= bound) == above
                };
                clauses
                    .iter()
                    .enumerate()
                    .all(|(place, facts)| !is_kept(place / 2) || facts.iter().any(holds))
            })
        };
        let model = model_of(&|_| true);
        let Some(names) = model.conflicting_constraints(|_| {})? else {
            assert!(is_feasible(&|_| true));
            continue;
        };
        let blamed: Vec<usize> = names.iter().map(|name| name.parse().expect("a number")).collect();
        assert!(!is_feasible(&|group| blamed.contains(&group)));
        assert!(
            blamed
                .iter()
                .all(|&spared| is_feasible(&|group| group != spared && blamed.contains(&group)))
        );
    }
    Ok(())
}

#[test]
fn conflicts_among_assumptions_are_minimal() -> Checked {
    let (mut model, rows) = queens(8);
    let mut solver = model.solver()?;
    let wishes = [rows[0].is(0), rows[1].is(4), rows[7].is_not(2), rows[5].is(5), rows[2].is(7)];
    assert_eq!(solver.assume(wishes).conflicting_assumptions()?, Some(vec![0, 3]));
    assert_eq!(solver.count()?, 0);
    assert_eq!(solver.assume(&wishes[..3]).conflicting_assumptions()?, None);
    model.post(rows[0].eq(rows[1]));
    assert_eq!(model.solver()?.assume(wishes).conflicting_assumptions()?, Some(vec![]));
    assert_eq!(model.conflicting_constraints(|_| {})?, Some(vec![]));
    Ok(())
}
