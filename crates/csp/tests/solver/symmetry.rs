//! Symmetries that are found or declared, in counts and proofs, against brute force and published numbers.

use std::collections::HashSet;

use ferz_csp::testing::{force_subsolver, work_of};
use ferz_csp::{Counting, Domain, Error, Milestone, Model, Symmetry, all_different};

use super::counting::post;
use super::{Checked, assignments, random_numbers};

/// The count with symmetry forced on, and whether that has divided it.
fn by_symmetry(solver: &mut ferz_csp::Solver, counting: Counting) -> Result<(u64, bool), Error> {
    let (sender, milestones) = std::sync::mpsc::channel();
    solver.counting(counting).on_progress(move |progress| _ = sender.send(progress.milestone));
    Ok((
        solver.count()?,
        milestones.try_iter().any(|milestone| matches!(milestone, Milestone::Counted(..))),
    ))
}

#[test]
fn planted_symmetries_give_the_counts_of_brute_force() -> Checked {
    let (candidates, mut divided) = (assignments(&vec![Domain::from(0..5); 5]), 0);
    for seed in 0..200 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let vars = model.int_vars(5, 0..5);
        let mut constraints = Vec::new();
        // Each constraint is turned round a ring, and some are only about values being equal.
        for _ in 0..1 + below(2) {
            let (kind, k, steps) = (
                [0, 0, 1, 2, 3, 4, 5, 6, 6, 7, 8, 11, 12, 15][below(14)],
                below(2) as i64,
                [0, 1 + below(2), below(5)],
            );
            for scope in (0..5).map(|first| steps.map(|step| (first + step) % 5)) {
                constraints.push((scope, post(&mut model, scope.map(|at| vars[at]), kind, k)));
            }
        }
        let (value, shown) = (below(15) as i64, 2 + below(9));
        let fits = |at: &&Vec<i64>| {
            at[4] != value
                && constraints.iter().all(|(scope, holds)| holds(scope.map(|place| at[place])))
        };
        let views = candidates.iter().filter(fits).map(|at| &at[..shown.min(5)]);
        let expected = HashSet::<_>::from_iter(views).len() as u64;

        let mut solver = model.solver()?;
        solver.assume([vars[4].is_not(value)]).threads(1 + usize::from(seed % 8 == 0));
        if shown < 6 {
            solver.project(&vars[..shown]);
        }
        let (count, is_divided) =
            by_symmetry(&mut solver, [Counting::Symmetry, Counting::Both][seed as usize % 2])?;
        assert_eq!(count, expected, "seed {seed}");
        divided += u32::from(is_divided);
        if seed % 3 == 0 {
            solver.counting(Counting::Auto);
            let shards = (0..3).map(|index| solver.shard(index, 3).threads(1 + index % 2).count());
            assert_eq!(shards.sum::<Result<u64, _>>()?, expected, "seed {seed}");
        }
    }
    assert!(divided > 40, "only {divided} counts were divided");
    Ok(())
}

/// Turning a board exchanges variables with values, and some solutions are their own images.
#[test]
fn symmetry_gives_the_published_counts_of_queens_and_latin_squares() -> Checked {
    for (size, expected) in (5..).zip([10, 4, 40, 92, 352, 724]) {
        assert_eq!(
            by_symmetry(&mut super::queens(size).0.solver()?, Counting::Symmetry)?,
            (expected, true)
        );
    }
    let mut model = Model::new();
    let cells = model.int_grid(5, 5, 0..5);
    cells.rows().for_each(|row| model.post(all_different(row)));
    cells.columns().for_each(|column| model.post(all_different(column)));
    assert_eq!(by_symmetry(&mut model.solver()?, Counting::Symmetry)?, (161_280, true));
    Ok(())
}

/// The first looks run out of work, and must not settle for some of the eight symmetries.
#[test]
fn a_count_finds_all_the_symmetries_by_itself() -> Checked {
    let ((sender, milestones), mut solver) =
        (std::sync::mpsc::channel(), super::queens(14).0.solver()?);
    solver
        .learning(ferz_csp::Learning::Off)
        .on_progress(move |progress| _ = sender.send(progress.milestone));
    let counted = |solver: &mut ferz_csp::Solver| {
        assert_eq!(solver.count()?, 365_596);
        Ok::<_, Error>(
            milestones.try_iter().filter(|it| matches!(it, Milestone::Counted(..))).count(),
        )
    };
    let parts = counted(&mut solver)?;
    solver.counting(Counting::Symmetry);
    assert!(parts > 0 && parts == counted(&mut solver)?, "{parts} parts");
    Ok(())
}

/// The classes of queens (OEIS A002562), the graphs on six nodes (A000088), the partitions of nine things
/// (A000110), and the main classes of Latin squares of four (A003090).
#[test]
fn solutions_up_to_symmetry_have_the_published_counts() -> Checked {
    let (mut model, queens) = super::queens(9);
    let turn = Symmetry::new(|row, column| (column as usize, 8 - row as i64));
    model.break_symmetries(&queens, [turn, Symmetry::new(|row, column| (row, 8 - column))]);
    assert_eq!(model.solver()?.threads(2).count()?, 46);
    assert_eq!(model.solver()?.learning(ferz_csp::Learning::On).solutions().count(), 46);

    let (mut model, pairs) =
        (Model::new(), Vec::from_iter((0..6).flat_map(|a| (0..a).map(move |b| [a, b]))));
    let renamed = |names: [usize; 6]| {
        let pairs = pairs.clone();
        Symmetry::new(move |place, value| {
            let [a, b] = pairs[place].map(|node| names[node]);
            (a.max(b) * (a.max(b) - 1) / 2 + a.min(b), value)
        })
    };
    let edges = model.bool_vars(15);
    model.break_symmetries(edges, [renamed([1, 0, 2, 3, 4, 5]), renamed([1, 2, 3, 4, 5, 0])]);
    assert_eq!(model.solver()?.count()?, 156);

    let mut model = Model::new();
    let blocks = model.int_vars(9, 0..20);
    model.break_symmetries(&blocks, [Symmetry::values(0..20)]);
    assert_eq!(model.solver()?.count()?, 21_147);

    let mut model = Model::new();
    let cells = model.int_grid(4, 4, 0..4);
    cells.rows().for_each(|row| model.post(all_different(row)));
    cells.columns().for_each(|column| model.post(all_different(column)));
    let rows = Symmetry::variables((0..4).map(|row| 4 * row..4 * row + 4));
    let conjugate =
        Symmetry::new(|place, value| (place % 4 * 4 + value as usize, place as i64 / 4));
    for extra in [Symmetry::new(|place, value| (place % 4 * 4 + place / 4, value)), conjugate] {
        let mut model = model.clone();
        model.break_symmetries(&cells, [rows.clone(), Symmetry::values(0..4), extra]);
        assert_eq!(model.solver()?.count()?, 2);
    }
    Ok(())
}

#[test]
fn a_false_or_vast_symmetry_is_a_mistake() {
    let mistake = |symmetry| {
        let mut model = Model::new();
        let vars = model.int_vars(12, 0..3);
        model.break_symmetries(vars, [symmetry]);
        model.check().expect_err("it is refused").to_string()
    };
    assert!(mistake(Symmetry::values(0..4)).contains("value 2 of the variable at place 0"));
    assert!(
        mistake(Symmetry::new(|_, value| (0, value)))
            .contains("value 0 of the variable at place 1")
    );
    assert!(mistake(Symmetry::variables([0..1, 1..3])).contains("no image"));
    assert!(
        mistake(Symmetry::variables((0..12).map(|place| [place])))
            .contains("combinations of symmetries")
    );
}

/// The colours are interchangeable but for a price of the first, so the objective must stay in place.
#[test]
fn broken_symmetries_keep_the_optimum() -> Checked {
    let (candidates, mut runs) = (assignments(&vec![Domain::from(0..4); 7]), 0);
    for seed in 0..60 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let vars = model.int_vars(7, 0..4);
        let edges = Vec::from_iter(
            (0..7).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|_| below(4) > 0),
        );
        edges.iter().for_each(|&(a, b)| model.post(vars[a].ne(vars[b])));
        let (prices, dear) =
            ([(); 7].map(|()| below([3, 90][seed as usize % 2]) as i64), below(4) as i64);
        let cost =
            model.define(ferz_csp::weighted_sum(prices, vars.iter().map(|var| var.is(dear))));
        let proper = candidates.iter().filter(|at| edges.iter().all(|&(a, b)| at[a] != at[b]));
        let costs = Vec::from_iter(proper.map(|at| {
            (0..7).map(|place| prices[place] * i64::from(at[place] == dear)).sum::<i64>()
        }));

        let mut solver = model.solver()?;
        force_subsolver(&mut solver, "symmetric");
        assert_eq!(
            solver.maximize(cost)?.map(|best| best.value(cost)),
            costs.iter().copied().max(),
            "seed {seed}"
        );
        runs += u32::from(work_of(&solver, "symmetric") > 0);
        assert_eq!(
            solver.minimize(cost)?.map(|best| best.value(cost)),
            costs.iter().copied().min(),
            "seed {seed}"
        );
        assert_eq!(solver.solve()?.is_some(), !costs.is_empty(), "seed {seed}");
        assert_eq!(solver.counting(Counting::Symmetry).count()?, costs.len() as u64, "seed {seed}");
    }
    assert!(runs > 20, "only {runs} searches have used it");
    Ok(())
}
