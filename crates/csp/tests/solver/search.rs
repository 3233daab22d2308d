use ferz_csp::{Branching, Domain, Model, Restarts, ValueOrder, VarOrder, all_different, sum};

use super::{Checked, listed, queens, sorted};

pub(super) const VAR_CHOICES: [VarOrder; 11] = {
    use VarOrder::*;
    [
        InputOrder,
        FirstFail,
        AntiFirstFail,
        Smallest,
        Largest,
        MaxRegret,
        Occurrence,
        MostConstrained,
        DomWdeg,
        Impact,
        Random,
    ]
};

pub(super) const VALUE_CHOICES: [ValueOrder; 13] = {
    use ValueOrder::*;
    [
        Min,
        Max,
        Median,
        Middle,
        Split,
        ReverseSplit,
        RandomSplit,
        FirstInterval,
        ExcludeMin,
        ExcludeMax,
        ExcludeMedian,
        ExcludeRandom,
        Random,
    ]
};

#[test]
fn every_branching_counts_queens() -> Checked {
    let (model, queens) = queens(7);
    let mut solver = model.solver()?;
    for (var, value) in
        VAR_CHOICES.into_iter().flat_map(|var| VALUE_CHOICES.map(|value| (var, value)))
    {
        solver.branch(Branching::new(&queens, var, value)).restarts(Restarts::Luby(1));
        assert_eq!(solver.count()?, 40, "{var:?} {value:?}");
    }
    Ok(())
}

#[test]
fn each_value_choice_tries_its_value_first() -> Checked {
    use ValueOrder::*;
    for scale in [1, 100, 10_000] {
        let mut model = Model::new();
        let x = model.int_var([0, 1, 2, 6, 9].map(|value| value * scale));
        for (choice, first, first_negated) in [
            (Min, 0, 9),
            (Max, 9, 0),
            (Median, 2, 2),
            (Middle, 6, 6),
            (Split, 0, 9),
            (ReverseSplit, 9, 0),
            (ExcludeMin, 9, 0),
            (ExcludeMax, 0, 9),
            (FirstInterval, 0, 9),
            (ExcludeMedian, 9, 0),
        ] {
            for (view, expected) in [(x, first), (-x, first_negated)] {
                let branching = Branching::new([view], VarOrder::InputOrder, choice);
                assert_eq!(
                    listed(model.solver()?.branch(branching), &[x])?[0],
                    [expected * scale],
                    "{choice:?}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn the_default_search_starts_near_zero_where_there_is_no_least_value() -> Checked {
    let mut model = Model::new();
    let [x, y, z] = model.int_array(..);
    model.post(x.lt(y) & z.lt(-1000));
    assert_eq!(
        model.solver()?.solve()?.map(|first| first.values([x, y, z])),
        Some(vec![0, 1, -1001])
    );
    Ok(())
}

/// With no constraint between them, the variable chosen first is the last to change.
#[test]
fn each_variable_choice_picks_its_variable_in_short_and_long_lists() -> Checked {
    use VarOrder::*;
    for padding in [0, 300] {
        let mut model = Model::new();
        let domains: [Domain; 6] = [
            (3..7).into(),
            (4..6).into(),
            (2..8).into(),
            (0..3).into(),
            (7..10).into(),
            [1, 5, 6].into(),
        ];
        let vars = domains.each_ref().map(|domain| model.int_var(domain));
        let fixed = model.int_vars(padding, 0..2);
        for (choice, first) in [
            (InputOrder, 0),
            (FirstFail, 1),
            (AntiFirstFail, 2),
            (Smallest, 3),
            (Largest, 4),
            (MaxRegret, 5),
        ] {
            let mut solver = model.solver()?;
            let switch = Branching::new(fixed.iter().chain(&vars), choice, ValueOrder::Min);
            let solutions = listed(
                solver
                    .branch(Branching::input_order(&fixed).then(switch))
                    .assume(fixed.iter().skip(1).map(|var| var.is(0))),
                &vars,
            )?;
            let unchanged = |place: &usize| {
                solutions.iter().take_while(|values| values[*place] == solutions[0][*place]).count()
                    as u64
                    * domains[*place].size()
            };
            assert_eq!((0..6).max_by_key(unchanged), Some(first), "{choice:?}");
        }
    }
    Ok(())
}

#[test]
fn a_ranking_chooses_as_a_scan_does() -> Checked {
    let nodes = |padding: usize, choice| {
        let (mut model, queens) = queens(8);
        let fixed = model.int_vars(padding, 0..2);
        let switch = model.bool_var();
        fixed.iter().for_each(|var| model.post(switch.implies(var.is(0)) & (switch | var.is(1))));
        let mut solver = model.solver()?;
        solver.branch(Branching::input_order([switch]).then(Branching::new(
            queens.iter().chain(&fixed),
            choice,
            ValueOrder::Min,
        )));
        Ok::<_, ferz_csp::Error>((listed(&mut solver, &queens)?, solver.statistics().nodes))
    };
    for choice in &VAR_CHOICES[..9] {
        assert!(nodes(0, *choice)? == nodes(300, *choice)?, "{choice:?}");
    }
    Ok(())
}

#[test]
fn input_order_lists_lexicographically() -> Checked {
    let (model, queens) = queens(8);
    let solutions = listed(model.solver()?.branch(Branching::input_order(&queens)), &queens)?;
    assert_eq!(solutions[0], [0, 4, 7, 5, 2, 6, 1, 3]);
    assert!(solutions.is_sorted() && solutions.len() == 92);
    Ok(())
}

#[test]
fn a_seed_repeats_its_run() -> Checked {
    let (model, queens) = queens(8);
    let run = |seed| {
        listed(
            model
                .solver()?
                .branch(Branching::new(&queens, VarOrder::Random, ValueOrder::Random))
                .seed(seed),
            &queens,
        )
    };
    assert_eq!(run(1)?, run(1)?);
    assert_ne!(run(1)?, run(2)?);
    Ok(())
}

#[test]
fn threads_and_shards_share_out_every_solution_once() -> Checked {
    let (model, queens) = queens(10);
    let mut solver = model.solver()?;
    let all = sorted(listed(&mut solver, &queens)?);
    assert_eq!(all.len(), 724);
    for threads in [0, 2, 7] {
        assert_eq!(solver.threads(threads).count()?, 724);
        assert_eq!(sorted(listed(&mut solver, &queens)?), all);
    }
    for shards in [2, 5] {
        let mut together = Vec::new();
        for shard in 0..shards {
            let own = sorted(listed(model.solver()?.shard(shard, shards), &queens)?);
            assert_eq!(sorted(listed(solver.threads(2).shard(shard, shards), &queens)?), own);
            assert!(
                own.len() > 724 / shards / 2,
                "shard {shard} of {shards} has only {}",
                own.len()
            );
            together.extend(own);
        }
        assert_eq!(sorted(together), all);
    }
    Ok(())
}

#[test]
fn assumptions_leave_nothing_behind() -> Checked {
    let (model, queens) = queens(8);
    let mut solver = model.solver()?;
    let by_column: Result<Vec<u64>, _> =
        (0..9).map(|column| solver.assume([queens[0].is(column)]).count()).collect();
    assert_eq!(by_column?, [4, 8, 16, 18, 18, 16, 8, 4, 0]);
    assert_eq!(
        solver.clear_assumptions().maximize(queens[3])?.map(|best| best.value(queens[3])),
        Some(7)
    );
    assert_eq!(solver.count()?, 92);
    Ok(())
}

#[test]
fn improvements_stream_until_the_optimum() -> Checked {
    let mut model = Model::new();
    let digits = model.int_vars(4, 0..10);
    model.post(all_different(&digits));
    let total = model.define(sum(&digits));
    for threads in [1, 3] {
        let mut solver = model.solver()?;
        solver.threads(threads).branch(Branching::input_order(&digits));
        let totals: Vec<i64> = solver
            .maximizing(total)
            .map(|found| Ok(found?.value(total)))
            .collect::<Result<_, ferz_csp::Error>>()?;
        assert!(totals.len() > 1 && totals.is_sorted_by(|a, b| a < b), "{totals:?}");
        assert_eq!(totals.last(), Some(&30));
    }
    Ok(())
}

#[test]
fn the_default_search_leaps_over_a_huge_objective() -> Checked {
    let mut model = Model::new();
    let [x, y, z] = model.int_array(0..=1_000_000_000);
    model.post((x + y + z).le(1_500_000_000) & x.le(y));
    let mut gain = 3 * x + 2 * y;
    gain += z;
    let gain = model.define(gain);
    for (threads, objective, best) in [(1, x, 750_000_000), (2, x, 750_000_000), (1, -gain, 0)] {
        let mut solver = model.solver()?;
        let found = solver.threads(threads).node_limit(500_000).maximize(objective)?;
        assert_eq!(found.map(|found| found.value(objective)), Some(best));
    }
    Ok(())
}

#[test]
fn depth_needs_no_stack_and_a_long_walk_no_memory() -> Checked {
    let mut model = Model::new();
    let chain = model.int_vars(200_000, 0..3);
    chain.windows(2).for_each(|pair| model.post(pair[0].ne(pair[1])));
    let values = model
        .solver()?
        .branch(Branching::first_fail(&chain))
        .solve()?
        .expect("two colours do")
        .values(&chain);
    assert!(values.windows(2).all(|pair| pair[0] != pair[1]));

    let mut model = Model::new();
    let wide = model.int_vars(2, 0..300_000);
    model.post((wide[0] + wide[1]).le(299_999) & wide[1].le(1));
    for threads in [1, 2] {
        assert_eq!(
            model.solver()?.threads(threads).branch(Branching::input_order(&wide)).count()?,
            599_999
        );
    }
    Ok(())
}

#[test]
fn choices_compare_by_value() -> Checked {
    let mut model = Model::new();
    let (first, second) = (model.choice(["a", "b", "c"]), model.choice(["c", "d", "a"]));
    model.post(ferz_csp::Choice::all_different([&first, &second]));
    model.post(second.map(|name| i64::from(name.as_bytes()[usize::from(*name == "b")])).gt(0));
    model.post(first.is_not("b") & second.is_not("z") & second.satisfies(|name| *name != "d"));
    let length = model.define(first.map(|name| i64::from(name.as_bytes()[0])));
    let mut solver = model.solver()?;
    let read = |found: ferz_csp::Solution| {
        (found.value(&first), found.value(&second), found.value(length))
    };
    assert_eq!(
        sorted(solver.solutions().flatten().map(read).collect()),
        [("a", "c", 97), ("c", "a", 99)]
    );
    Ok(())
}

#[test]
fn models_are_shared_and_searches_are_sent_between_threads() -> Checked {
    let (model, _) = queens(6);
    let mut solver = model.solver()?;
    let solutions = solver.solutions();
    let counts = std::thread::scope(|scope| {
        let compiled = scope.spawn(|| model.solver().and_then(|mut solver| solver.count()).ok());
        [compiled, scope.spawn(|| Some(solutions.flatten().count() as u64))]
            .map(|count| count.join().unwrap())
    });
    assert_eq!(counts, [Some(4); 2]);
    Ok(())
}

#[test]
fn booleans_and_conditions_count_as_numbers() -> Checked {
    let mut model = Model::new();
    let (x, p, q) =
        (model.int_var(ferz_csp::Domain::indices(4)), model.bool_var(), model.bool_var());
    let wishes = vec![x.is(3), p.is(true)];
    model.post((p + q).eq(1) & (x * p + q).eq(3) & ferz_csp::sum(&wishes).eq(2) & x.is_in(..4));
    assert_eq!(model.solver()?.count()?, 1);
    Ok(())
}

/// So many items are kept apart lazily. Most are fixed, which leaves few enough to list.
#[test]
fn a_very_long_all_different_has_the_solutions_of_its_open_items() -> Checked {
    for seed in 0..12 {
        let (mut below, mut model) = (super::random_numbers(seed), Model::new());
        let free: Vec<i64> = (0..7).map(|rank| 30 * rank + below(30) as i64).collect();
        let open = model.int_vars(5, 0..210);
        let views = open
            .iter()
            .zip([1, -1, 1, -1, 1])
            .map(|(&var, sign)| var * sign + 209 * i64::from(sign < 0));
        let views: Vec<_> = views.collect();
        let taken = (0..2200).filter(|value| !free.contains(value)).map(ferz_csp::IntVar::from);
        model.post(ferz_csp::all_different(views.iter().copied().chain(taken)));
        model.post((views[0] + views[1]).le(views[2] + 20));
        let fits = |at: &&Vec<i64>| {
            (1..5).all(|item| !at[..item].contains(&at[item])) && at[0] + at[1] <= at[2] + 20
        };
        let candidates = super::assignments(&vec![free.iter().copied().collect(); 5]);
        let expected: Vec<_> = candidates.iter().filter(fits).cloned().collect();
        for learning in [ferz_csp::Learning::Off, ferz_csp::Learning::On] {
            assert_eq!(
                sorted(listed(model.solver()?.learning(learning), &views)?),
                expected,
                "seed {seed}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_permutation_of_ten_thousand_takes_no_failure() -> Checked {
    let mut model = Model::new();
    let items = model.int_vars(10_000, 0..10_000);
    model.post(ferz_csp::all_different(&items));
    let mut solver = model.solver()?;
    let found = solver.solve()?.expect("there are as many values as items");
    assert!(sorted(found.values(&items)).into_iter().eq(0..10_000));
    assert_eq!(solver.statistics().failures, 0);
    Ok(())
}
