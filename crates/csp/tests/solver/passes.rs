//! Each presolve pass alone, on seeded models that it has work in, against brute force.

use ferz_csp::testing::{compile_with_pass, passes};
use ferz_csp::{Domain, IntVar, Learning, Model, any, count, cumulative, sum, weighted_sum};

use super::{Checked, assignments, listed, random_numbers, sorted};

/// Posts constraints on variables of the given domains, and returns what they mean.
type Post = fn(&mut Model, &[IntVar], Numbers) -> Meaning;
type Meaning = Box<dyn Fn(&[i64]) -> bool>;

/// Seeded numbers from 0 to 3, which vary a model.
type Numbers = [i64; 24];

fn example(pass: &str) -> (Vec<Domain>, Post) {
    let alike = |count: usize, size: i64| vec![Domain::from(0..size); count];
    match pass {
        "aliases" => (alike(4, 8), affine_pairs),
        "repeats" => (alike(4, 8), repeated_quotients),
        "domains" => (alike(4, 8), tight_sum),
        "strides" => (vec![(-300..300).into(), (-6..7).into(), (0..9).into()], congruences),
        "coefficients" => ([alike(3, 2), alike(2, 5)].concat(), big_weights),
        "cliques" => (alike(7, 4), colouring),
        "energies" => (alike(6, 5), elastic_tasks),
        "products" => ([alike(3, 2), alike(2, 7), alike(1, 1)].concat(), products),
        "differences" => (alike(4, 8), chained_difference),
        "disjunctives" => (alike(4, 9), pairs_apart),
        "count_totals" => (alike(6, 4), separate_counts),
        "long_counts" => (alike(8, 3), long_count),
        "choices" => (alike(10, 2), priced_choices),
        "partial_sums" => (alike(17, 2), long_total),
        _ => panic!("the pass {pass} needs an example"),
    }
}

fn affine_pairs(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    model.post(x[0].eq((k[0] + 1) * x[1] - k[1]));
    model.post((x[1] + x[2]).eq(4 + k[2]));
    model.post(x[3].ne(x[0] + x[2]));
    Box::new(move |x| {
        x[0] == (k[0] + 1) * x[1] - k[1] && x[1] + x[2] == 4 + k[2] && x[3] != x[0] + x[2]
    })
}

fn repeated_quotients(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    let pairs = [(0, 1), (1, 2), (2, 0), (3, 1)];
    pairs.iter().for_each(|&(a, b)| model.post((x[a] / (k[a] + 1)).ne(x[b] / 2)));
    model.post((x[0] % x[3]).le(x[3] % x[0]) | (x[0] % x[3]).eq(k[4]));
    Box::new(move |x| {
        let (own, other) = (x[0].checked_rem(x[3]), x[3].checked_rem(x[0]));
        pairs.iter().all(|&(a, b)| x[a] / (k[a] + 1) != x[b] / 2)
            && (own.zip(other).is_some_and(|(own, other)| own <= other) || own == Some(k[4]))
    })
}

fn tight_sum(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    model.post((3 * x[0] + x[1] - k[0] * x[2]).le(k[1] - k[0] * 5));
    model.post(x[3].is_in([k[2], 5, 6]));
    Box::new(move |x| {
        3 * x[0] + x[1] - k[0] * x[2] <= k[1] - k[0] * 5 && [k[2], 5, 6].contains(&x[3])
    })
}

fn congruences(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    let (factor, modulus, rest) = (2 * k[0] - 3, 4 + k[1], k[2] - 1);
    model.post(((factor * x[0] + k[3]) % modulus).eq(rest));
    model.post((2 * x[0] + 33 * x[1]).eq(3 * (k[4] + 1) * x[2] + k[5]));
    Box::new(move |x| {
        (factor * x[0] + k[3]) % modulus == rest
            && 2 * x[0] + 33 * x[1] == 3 * (k[4] + 1) * x[2] + k[5]
    })
}

fn big_weights(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    model.post((x[3] + 2 * x[4]).le((20 + k[0]) * x[0] + k[1]));
    model.post(x[1].is(1).implies((9 * x[2] - 7 * x[3] + x[4]).le(8 + k[2])));
    Box::new(move |x| {
        x[3] + 2 * x[4] <= (20 + k[0]) * x[0] + k[1]
            && (x[1] == 0 || 9 * x[2] - 7 * x[3] + x[4] <= 8 + k[2])
    })
}

fn colouring(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    let edges = move || {
        (0..7)
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .zip(k)
            .filter(|edge| edge.1 > 0)
            .map(|edge| edge.0)
    };
    edges().for_each(|(a, b)| model.post(x[a].ne(x[b])));
    Box::new(move |x| edges().all(|(a, b)| x[a] != x[b]))
}

fn elastic_tasks(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    let (demands, capacity) = ([1, 1 + k[3] % 2, 2], 2 + k[4] % 2);
    model.post(cumulative(&x[..3], &x[3..], demands, capacity));
    (0..3).for_each(|task| model.post((x[task] + x[task + 3]).le(3 + k[task])));
    Box::new(move |x| {
        let load = |time| {
            (0..3)
                .filter(|&at| (x[at]..x[at] + x[at + 3]).contains(&time))
                .map(|at| demands[at])
                .sum::<i64>()
        };
        (0..3).all(|task| x[task] + x[task + 3] <= 3 + k[task])
            && (0..8).all(|time| load(time) <= capacity)
    })
}

fn products(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    model.post((x[0] * x[1]).le(x[2]));
    model.post(((x[5] + k[0] - 1) * x[3]).le(x[4] + k[1]));
    Box::new(move |x| x[0] * x[1] <= x[2] && (k[0] - 1) * x[3] <= x[4] + k[1])
}

fn chained_difference(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    model.post((x[0] + k[0] + 1).le(x[1]));
    model.post((x[1] + k[1] - 1).le(x[2]));
    model.post((x[2] - x[0]).eq(x[3] - 2));
    Box::new(move |x| x[0] + k[0] < x[1] && x[1] + k[1] - 1 <= x[2] && x[2] - x[0] == x[3] - 2)
}

fn pairs_apart(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    let pairs = || (0..4).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs().for_each(|(a, b)| model.post((x[a] + k[a] + 1).le(x[b]) | (x[b] + k[b] + 1).le(x[a])));
    Box::new(move |x| pairs().all(|(a, b)| x[a] + k[a] < x[b] || x[b] + k[b] < x[a]))
}

fn occurrences(values: &[i64], wanted: i64) -> i64 {
    values.iter().filter(|&&value| value == wanted).count() as i64
}

fn separate_counts(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    (0..4).for_each(|value| model.post(count(x, value).le(k[value as usize] + 1)));
    Box::new(move |x| (0..4).all(|value| occurrences(x, value) <= k[value as usize] + 1))
}

fn long_count(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    model.post(count(&x[1..], k[0] % 3).eq(x[0] + k[1]));
    Box::new(move |x| occurrences(&x[1..], k[0] % 3) == x[0] + k[1])
}

fn priced_choices(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    let prices: Vec<i64> = (0..10).map(|place| 5 * k[place] + k[place + 10] + 1).collect();
    model.post(sum(&x[..4]).eq(1));
    model.post(sum(&x[4..9]).le(1));
    model.post(weighted_sum(&prices, x).le(20));
    Box::new(move |x| {
        let cost: i64 = x.iter().zip(&prices).map(|(pick, price)| pick * price).sum();
        occurrences(&x[..4], 1) == 1 && occurrences(&x[4..9], 1) <= 1 && cost <= 20
    })
}

fn long_total(model: &mut Model, x: &[IntVar], k: Numbers) -> Meaning {
    let total = model.int_var(0..=2 + k[0]);
    model.post(sum(x).eq(total));
    model.post(any([x[0].is(1), x[k[1] as usize + 9].is(1)]));
    Box::new(move |x| occurrences(x, 1) <= 2 + k[0] && x[0] + x[k[1] as usize + 9] > 0)
}

#[test]
fn each_pass_alone_changes_a_model_and_keeps_its_solutions() -> Checked {
    for pass in passes() {
        let (domains, post) = example(pass);
        let (candidates, mut changes, mut solutions) = (assignments(&domains), 0, 0);
        for seed in 0..20 {
            let (mut below, mut model) = (random_numbers(seed), Model::new());
            let vars: Vec<_> = domains.iter().map(|domain| model.int_var(domain)).collect();
            let holds = post(&mut model, &vars, std::array::from_fn(|_| below(4) as i64));
            let expected: Vec<_> =
                candidates.iter().filter(|values| holds(values)).cloned().collect();

            let (mut solver, made) = compile_with_pass(&model, pass)?;
            for learning in [Learning::Off, Learning::On] {
                assert_eq!(
                    sorted(listed(solver.learning(learning), &vars)?),
                    expected,
                    "{pass}, seed {seed}"
                );
            }
            (changes, solutions) = (changes + made, solutions + expected.len());
        }
        assert!(
            changes > 0 && solutions > 0,
            "{pass} made {changes} changes, with {solutions} solutions"
        );
    }
    Ok(())
}
