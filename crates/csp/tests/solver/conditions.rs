//! The relaxation with conditions, its cuts and the cliques of core-guided search, against plain search.

use ferz_csp::testing::{force_subsolver, work_of};
use ferz_csp::{
    Automaton, Expr, IntVar, Learning, Model, element_2d, if_then_else, regular, sum, table,
    weighted_sum,
};

use super::{Checked, random_numbers};

/// Lots with a price for each period that has one, as a condition on the amount.
fn lots(below: &mut dyn FnMut(usize) -> usize, model: &mut Model) -> Expr {
    let made = model.int_vars(6, 0..20);
    let mut costs = Vec::new();
    for (period, &amount) in made.iter().enumerate() {
        let stock = sum(&made[..=period]) - (4 * period + below(5)) as i64;
        model.post(stock.clone().ge(0));
        model.post(amount.eq(0) | amount.is_in([3, 4, 7, 8, 9, 15, 19]));
        costs.push(stock + if_then_else(amount.gt(0), 10 + below(20) as i64, 0));
    }
    sum(costs)
}

/// Labels on a ring with chords, each pair of which has a price in a matrix or in a table.
fn labels(below: &mut dyn FnMut(usize) -> usize, model: &mut Model) -> Expr {
    let labels = model.int_vars(8, 0..3);
    let pairs = (0..8).flat_map(|at| [1, 3].map(|step| (labels[at], labels[(at + step) % 8])));
    let mut costs = Vec::new();
    for (a, b) in pairs {
        let prices = [(); 3].map(|()| [(); 3].map(|()| below(20) as i64));
        if below(2) == 0 {
            costs.push(element_2d(prices, a, b));
        } else {
            let price = model.int_var(0..18);
            let rows = (0..9)
                .map(|cell| [cell / 3, cell % 3, prices[cell as usize / 3][cell as usize % 3]]);
            model.post(table([a, b, price], rows));
            costs.push(price.into());
        }
    }
    sum(costs)
}

/// Two workers who never share a shift, and whose shifts follow an automaton that is not deterministic.
fn roster(below: &mut dyn FnMut(usize) -> usize, model: &mut Model) -> Expr {
    let transitions = Vec::from_iter((0..14).map(|_| (below(4), below(3) as i64, below(4))));
    let rules = Automaton::new(4, 0, [0, 1]).transitions(transitions);
    let shifts: [Vec<IntVar>; 2] = [(); 2].map(|()| model.int_vars(6, 0..3));
    shifts.iter().for_each(|row| model.post(regular(row, &rules)));
    (0..6).for_each(|day| model.post(shifts[0][day].ne(shifts[1][day]) | shifts[0][day].eq(0)));
    let taken =
        shifts.iter().flatten().flat_map(|shift| [1, 2].map(|kind| Expr::from(shift.is(kind))));
    weighted_sum((0..24).map(|_| below(19) as i64 - 9), taken)
}

/// The heaviest set of nodes without an edge.
fn stable_set(below: &mut dyn FnMut(usize) -> usize, model: &mut Model) -> Expr {
    let picks = model.bool_vars(24);
    for (a, b) in (0..24).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|_| below(3) == 0) {
        model.post(!picks[a] | !picks[b]);
    }
    weighted_sum((0..24).map(|_| -1 - below(30) as i64), &picks)
}

#[test]
fn bounds_from_conditions_and_cliques_keep_the_optimum() -> Checked {
    let families = [lots, labels, roster, stable_set];
    for (family, method) in
        families.into_iter().zip(["full_lp", "full_lp", "full_lp", "core_guided"])
    {
        let mut runs = 0;
        for seed in 0..30 {
            let mut model = Model::new();
            let total = family(&mut random_numbers(seed), &mut model);
            let cost = model.define(total);
            let expected = model
                .solver()?
                .learning(Learning::Off)
                .minimize(cost)?
                .map(|best| best.value(cost));
            for forced in [method, "free_lp", "failed_literals"] {
                let mut solver = model.solver()?;
                force_subsolver(&mut solver, forced);
                assert_eq!(
                    solver.minimize(cost)?.map(|best| best.value(cost)),
                    expected,
                    "{forced}, seed {seed}"
                );
                runs += u32::from(forced == method && work_of(&solver, method) > 0);
            }
        }
        assert!(runs >= 10, "{method} has worked in only {runs} searches");
    }
    Ok(())
}
