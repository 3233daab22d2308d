//! Seeded models that mix every constraint, against brute force.

use ferz_csp::testing::{compile_with_pass, force_subsolver, passes, subsolvers};
use ferz_csp::{
    Automaton, Branching, Condition, Consistency, Constraint, Domain, Expr, IntVar, Learning,
    Model, Restarts, Solver,
};
use ferz_csp::{
    all_different, all_different_except_0, circuit, count, cumulative, disjunctive, element,
    global_cardinality,
};
use ferz_csp::{inverse, lex_le, lex_lt, max, min, predicate, regular, sum, table, xor};

use super::search::{VALUE_CHOICES, VAR_CHOICES};
use super::{Checked, assignments, listed, sorted};

/// Something posted, with its meaning for the values of all the variables.
type Meant<T, V> = (T, Box<dyn Fn(&[i64]) -> V>);

struct Generator {
    state: u64,
    vars: Vec<IntVar>,
}

fn are_distinct(values: &[i64]) -> bool {
    values.iter().enumerate().all(|(place, value)| !values[..place].contains(value))
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn small(&mut self) -> i64 {
        self.below(6) as i64 - 1
    }

    fn view(&mut self) -> Meant<IntVar, i64> {
        let place = self.below(self.vars.len());
        let (scale, offset) =
            [(1, 0), (1, 0), (1, 0), (1, 0), (1, 1), (-1, 3), (2, -1)][self.below(7)];
        (self.vars[place] * scale + offset, Box::new(move |values| values[place] * scale + offset))
    }

    fn views(&mut self, count: usize) -> Meant<Vec<IntVar>, Vec<i64>> {
        let (views, meanings): (Vec<_>, Vec<_>) = (0..count).map(|_| self.view()).unzip();
        (views, Box::new(move |values| meanings.iter().map(|meaning| meaning(values)).collect()))
    }

    /// Its meaning is `None` where it is undefined.
    fn expr(&mut self, depth: usize) -> Meant<Expr, Option<i64>> {
        if depth == 0 || self.below(3) == 0 {
            let (view, meaning) = self.view();
            return (view.into(), Box::new(move |values| Some(meaning(values))));
        }
        let ((a, first), (b, second), (x, xs), k) =
            (self.expr(depth - 1), self.expr(depth - 1), self.views(3), self.small());
        type Meaning = fn(i64, i64, &[i64], i64) -> Option<i64>;
        let (expr, meaning): (Expr, Meaning) = match self.below(11) {
            0 => (a * k + b, |a, b, _, k| Some(a * k + b)),
            1 => (a - b + sum(&x), |a, b, x, _| Some(a - b + x.iter().sum::<i64>())),
            2 => (a * b, |a, b, _, _| Some(a * b)),
            3 => (a / b, |a, b, _, _| a.checked_div(b)),
            4 => (a % b, |a, b, _, _| a.checked_rem(b)),
            5 => ((a - b).abs(), |a, b, _, _| Some((a - b).abs())),
            6 => (max([a, b, k.into()]), |a, b, _, k| Some(a.max(b).max(k))),
            7 => (min([a, b]).pow(x[0] % 3), |a, b, x, _| {
                a.min(b).checked_pow((x[0] % 3).try_into().ok()?)
            }),
            8 => (element(&x, a) + b, |a, b, x, _| Some(x.get(usize::try_from(a).ok()?)? + b)),
            9 => (element([3, 0, 3, 90], a) - b, |a, b, _, _| {
                Some([3, 0, 3, 90].get(usize::try_from(a).ok()?)? - b)
            }),
            _ => (count(&x, a) + b, |a, b, x, _| {
                Some(x.iter().filter(|&&x| x == a).count() as i64 + b)
            }),
        };
        (expr, Box::new(move |values| meaning(first(values)?, second(values)?, &xs(values), k)))
    }

    fn condition(&mut self, depth: usize) -> Meant<Condition, bool> {
        if depth == 0 || self.below(2) == 0 {
            let ((a, first), (b, second), k) = (self.expr(2), self.expr(1), self.small());
            let (condition, holds): (Condition, fn(i64, i64, i64) -> bool) = match self.below(7) {
                0 => (a.eq(b), |a, b, _| a == b),
                1 | 2 => (a.ne(b), |a, b, _| a != b),
                3 | 4 => (a.le(b + k), |a, b, k| a <= b + k),
                5 => (a.gt(b), |a, b, _| a > b),
                _ => ((a + b).is_in([k, 1, 3, 4]), |a, b, k| [k, 1, 3, 4].contains(&(a + b))),
            };
            return (
                condition,
                Box::new(move |values| {
                    first(values).zip(second(values)).is_some_and(|(a, b)| holds(a, b, k))
                }),
            );
        }
        let ((a, first), (b, second), (x, third)) =
            (self.condition(depth - 1), self.condition(depth - 1), self.view());
        let (condition, holds): (Condition, fn(bool, bool, i64) -> bool) = match self.below(6) {
            0 => (a | b, |a, b, _| a || b),
            1 => (!(a & b) | x.is(1), |a, b, x| !(a && b) || x == 1),
            2 => (a.implies(b), |a, b, _| !a || b),
            3 => (a.iff(b), |a, b, _| a == b),
            4 => (xor([a, b, x.ge(2), x.ne(0)]), |a, b, x| a ^ b ^ (x >= 2) ^ (x != 0)),
            _ => (sum([a, b]).le(x), |a, b, x| i64::from(a) + i64::from(b) <= x),
        };
        (condition, Box::new(move |values| holds(first(values), second(values), third(values))))
    }

    fn global(&mut self) -> Meant<Constraint, bool> {
        const ROWS: [[i64; 3]; 9] = [
            [0, 0, 1],
            [0, 2, 2],
            [1, 1, 0],
            [1, 3, 2],
            [2, 0, 0],
            [2, 1, 3],
            [3, 3, 3],
            [3, 2, 1],
            [1, 1, 1],
        ];
        fn fits(x: &[i64], durations: [i64; 3], demands: [i64; 3], capacity: i64) -> bool {
            let load = |time: &i64| {
                (0..3)
                    .filter(|&at| (x[at]..x[at] + durations[at]).contains(time))
                    .map(|at| demands[at])
                    .sum::<i64>()
            };
            durations.iter().chain(&demands).all(|&amount| amount >= 0)
                && x[..3].iter().all(|time| load(time) <= capacity)
        }
        let (x, xs) = self.views(4);
        let no_double_one = Automaton::new(2, 0, [0, 1]).transitions((0..4).flat_map(|symbol| {
            [(0, symbol, usize::from(symbol == 1)), (1, if symbol == 1 { 0 } else { symbol }, 0)]
        }));
        let (constraint, holds): (Constraint, fn(&[i64]) -> bool) = match self.below(12) {
            0 => (all_different(&x[..3]), |x| are_distinct(&x[..3])),
            1 => (all_different_except_0(&x), |x| {
                are_distinct(&x.iter().copied().filter(|&x| x != 0).collect::<Vec<_>>())
            }),
            2 => (table(&x[..3], ROWS), |x| ROWS.iter().any(|row| row == &x[..3])),
            3 => (predicate([x[0], x[1]], |[a, b]| (a * 3 + b) % 4 != 1), |x| {
                (x[0] * 3 + x[1]) % 4 != 1
            }),
            4 => (regular(&x, &no_double_one), |x| {
                x.iter().all(|x| (0..4).contains(x)) && !x.windows(2).any(|pair| pair == [1, 1])
            }),
            5 => (global_cardinality(&x[..3], [1], [x[3]]), |x| {
                x[..3].iter().filter(|&&x| x == 1).count() as i64 == x[3]
            }),
            6 => (inverse(&x[..2], [x[2], x[0] * -1 + 1]), |x| {
                x[..3] == [0, 1, 0] || x[..3] == [1, 0, 1]
            }),
            7 => (lex_le(&x[..2], &x[2..]), |x| x[..2] <= x[2..]),
            8 => (lex_lt(&x[..2], &x[1..]), |x| x[..2] < x[1..]),
            9 => (circuit(&x[..3]), |x| x[..3] == [1, 2, 0] || x[..3] == [2, 0, 1]),
            10 => (disjunctive(&x[..3], [1.into(), 2.into(), x[3]]), |x| {
                fits(x, [1, 2, x[3]], [1; 3], 1)
            }),
            _ => (cumulative(&x[..3], [2, 1, 2], [1.into(), x[3], 2.into()], 3), |x| {
                fits(x, [2, 1, 2], [1, x[3], 2], 3)
            }),
        };
        let level =
            [Consistency::Default, Consistency::Value, Consistency::Bounds, Consistency::Domain]
                [self.below(4)];
        (constraint.consistency(level), Box::new(move |values| holds(&xs(values))))
    }

    fn constraint(&mut self) -> Meant<Constraint, bool> {
        if self.below(2) == 0 {
            return self.global();
        }
        let (condition, holds) = self.condition(2);
        (condition.into(), holds)
    }
}

/// Checks one model, and returns its number of solutions.
fn check(seed: u64) -> Result<usize, ferz_csp::Error> {
    let (mut model, mut random) = (Model::new(), Generator { state: seed, vars: Vec::new() });
    let options: [Domain; 6] = [
        (0..4).into(),
        (0..4).into(),
        (0..2).into(),
        (-1..4).into(),
        [0, 1, 2, 70].into(),
        [-2, 1, 3].into(),
    ];
    let domains: Vec<Domain> = (0..6).map(|_| options[random.below(6)].clone()).collect();
    random.vars = domains.iter().map(|domain| model.int_var(domain)).collect();
    let mut expected = assignments(&domains);
    for _ in 0..=random.below(6) {
        let (constraint, holds) = random.constraint();
        // Most constraints that would leave no solution are skipped, since that proves little.
        if expected.iter().any(|values| holds(values)) || random.below(8) == 0 {
            model.post(constraint);
            expected.retain(|values| holds(values));
        }
    }
    let vars = random.vars.clone();
    let objective = model.define(3 * vars[0] - vars[1] * vars[2] + vars[5]);
    let optimum = expected.iter().map(|x| 3 * x[0] - x[1] * x[2] + x[5]).min();
    let mut projected: Vec<Vec<i64>> =
        sorted(expected.iter().map(|values| values[4..].to_vec()).collect());
    projected.dedup();

    let chosen = Branching::new(
        &vars[..5],
        VAR_CHOICES[random.below(VAR_CHOICES.len())],
        VALUE_CHOICES[random.below(VALUE_CHOICES.len())],
    );
    let modes = [Learning::Off, Learning::On]
        .into_iter()
        .flat_map(|learning| [(learning, 1), (learning, 3)])
        .chain([(Learning::Auto, 1)]);
    for ((learning, threads), branching) in
        modes.flat_map(|mode| [(mode, Branching::default()), (mode, chosen.clone())])
    {
        let mut solver = match model.solver() {
            Err(ferz_csp::Error::Overflow) => return Ok(0),
            compiled => compiled?,
        };
        solver
            .learning(learning)
            .threads(threads)
            .branch(branching)
            .restarts(Restarts::Luby(2))
            .seed(seed);
        assert_eq!(sorted(listed(&mut solver, &vars)?), expected, "seed {seed}");
        assert_eq!(solver.count()?, expected.len() as u64, "seed {seed}");
        assert_eq!(
            solver.minimize(objective)?.map(|best| best.value(objective)),
            optimum,
            "seed {seed}"
        );
        let first = solver.solve()?.map(|solution| solution.values(&vars));
        assert!(
            first.map_or(expected.is_empty(), |values| expected.contains(&values)),
            "seed {seed}"
        );
        assert_eq!(
            sorted(listed(solver.project(&vars[4..]), &vars[4..])?),
            projected,
            "seed {seed}"
        );
    }
    let fits = |solver: &mut Solver, method: &str| -> Checked {
        let best = solver.minimize(objective)?.map(|best| best.value(objective));
        assert_eq!(best, optimum, "{method}, seed {seed}");
        Ok(())
    };
    for pass in passes() {
        let (mut solver, _) = compile_with_pass(&model, pass)?;
        assert_eq!(sorted(listed(&mut solver, &vars)?), expected, "{pass}, seed {seed}");
        fits(&mut solver, pass)?;
    }
    // Few of these models suit the later subsolvers, so those take turns.
    let is_tried = |place: u64| place < 10 || (place + seed).is_multiple_of(6);
    for (_, subsolver) in (0..).zip(subsolvers()).filter(|method| is_tried(method.0)) {
        let mut solver = model.solver()?;
        force_subsolver(solver.hint(chosen.clone()), subsolver);
        fits(&mut solver, subsolver)?;
    }
    Ok(expected.len())
}

#[test]
fn random_models_have_the_solutions_and_optimum_of_brute_force() -> Checked {
    let seeds =
        200 * std::env::var("FERZ_SEEDS").ok().and_then(|seeds| seeds.parse().ok()).unwrap_or(2);
    let counts: Vec<usize> = (0..seeds).map(check).collect::<Result<_, _>>()?;
    let satisfiable = counts.iter().filter(|&&count| count > 0).count();
    assert!(
        satisfiable > counts.len() / 2 && satisfiable < counts.len(),
        "{satisfiable} are satisfiable"
    );
    Ok(())
}

/// The harness also searches with default reasons only, and checks each reason and nogood.
#[test]
fn random_models_pass_the_harness() -> Result<(), ferz_csp::testing::Failure> {
    (0..40).try_for_each(|seed| {
        let generate = |vars: &[IntVar]| {
            let mut random = Generator { state: seed, vars: vars.to_vec() };
            [(); 3].map(|()| random.constraint())
        };
        let meanings = generate(&Model::new().int_vars(6, 0..4));
        ferz_csp::testing::Harness::new([0..4, 0..4, 0..3, 0..3, 0..2, -1..2]).seed(seed).check(
            |model, vars| {
                generate(vars).into_iter().for_each(|(constraint, _)| model.post(constraint));
            },
            |values| meanings.iter().all(|(_, holds)| holds(values)),
        )
    })
}
