//! A model that is written as FlatZinc reads back with the same solutions.

use std::collections::BTreeSet;
use std::io::ErrorKind;

use ferz_csp::*;
use ferz_flatzinc::{Options, Outcome, Problem};

fn text_of(model: &Model) -> String {
    let mut text = Vec::new();
    model.write_flatzinc(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The values of the output variables in each solution that is printed for `text`.
fn read_back(text: &str) -> Vec<Vec<i64>> {
    let problem = Problem::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let (mut options, mut output) = (Options::default(), Vec::new());
    options.all = true;
    let outcome = problem.run(&options, &mut output).unwrap();
    assert!(matches!(outcome, Outcome::Complete | Outcome::Unsatisfiable), "{text}");
    let output = String::from_utf8(output).unwrap();
    let value = |line: &str| line.split_once(" = ")?.1.strip_suffix(';')?.parse().ok();
    let blocks = output.split_inclusive("----------\n").filter(|block| block.ends_with("-\n"));
    blocks.map(|block| block.lines().filter_map(value).collect()).collect()
}

struct Generator {
    state: u64,
    vars: Vec<IntVar>,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % bound
    }

    fn number(&mut self) -> i64 {
        let extremes = [MIN_VALUE, MAX_VALUE, MAX_VALUE - 1, i64::MIN, i64::MAX];
        if self.below(12) == 0 { extremes[self.below(5)] } else { self.below(5) as i64 - 1 }
    }

    fn domain(&mut self) -> Domain {
        match self.below(12) {
            0 => [MIN_VALUE, 0, 1, MAX_VALUE].into(),
            1 => (MAX_VALUE - 2..).into(),
            2 | 3 => [-2, 0, 1, 3].into(),
            4 | 5 => (0..=1).into(),
            _ => (0..=2).into(),
        }
    }

    fn set(&mut self) -> Domain {
        match self.below(3) {
            0 => [i64::MIN..=0, 2..=1000].into_iter().collect(),
            _ => (0..self.below(4)).map(|_| self.number()).collect(),
        }
    }

    fn view(&mut self) -> IntVar {
        let place = self.below(self.vars.len());
        match (self.below(10), self.vars[place]) {
            (0, _) => (self.below(3) as i64).into(),
            (1, var) => 2 - var,
            (2, var) => 2 * var - 1,
            (3, var) => -var,
            (_, var) => var,
        }
    }

    fn views(&mut self, count: usize) -> Vec<IntVar> {
        (0..count).map(|_| self.view()).collect()
    }

    fn expr(&mut self) -> Expr {
        let (x, y, length) = (self.view(), self.view(), self.below(4));
        match self.below(14) {
            0 => x.abs(),
            1 => x * y,
            2 => x / y,
            3 => x % y,
            4 => x.pow(y),
            5 => max(self.views(length)),
            6 => min(self.views(length)),
            7 => element(self.views(length), x),
            8 => element([3, -1, 0], x),
            9 => count(self.views(length), x),
            10 => weighted_sum([self.number(), self.number()], [x + 1, y]),
            11 => weighted_sum([1 << 40, 3], [x - (MAX_VALUE - 1), y]),
            _ => x.into(),
        }
    }

    fn condition(&mut self, depth: usize) -> Condition {
        let (left, right) = (self.expr(), self.view());
        match self.below(if depth == 0 { 5 } else { 10 }) {
            0 => left.eq(right),
            1 => left.ne(right),
            2 => left.le(right),
            3 => left.is_in(self.set()),
            4 => right.at_least(self.number()).into(),
            5 => self.condition(depth - 1) | self.condition(depth - 1),
            6 => self.condition(depth - 1).iff(self.condition(depth - 1)),
            7 => self.condition(depth - 1).implies(self.condition(depth - 1)),
            8 => xor((0..3).map(|_| self.condition(depth - 1))),
            _ => !self.condition(depth - 1),
        }
    }

    fn global(&mut self) -> Constraint {
        let length = self.below(4);
        let (xs, ys) = (self.views(length), self.views(length));
        match self.below(13) {
            0 => all_different(xs),
            1 => all_different_except(xs, self.set()),
            2 => global_cardinality(xs, [self.number(), self.number()], self.views(2)),
            3 => circuit(xs),
            4 => subcircuit(xs),
            5 => cumulative(xs, ys, self.views(length), self.view()),
            6 => disjunctive(xs, ys),
            7 => inverse(xs, ys),
            8 => lex_le(xs, self.views(2)),
            9 => lex_lt(xs, ys),
            10 => {
                let rows =
                    (0..self.below(12)).map(|_| (0..length).map(|_| self.number()).collect());
                table(xs, rows.collect::<Vec<Vec<i64>>>())
            }
            _ => {
                let automaton = Automaton::new(3, self.below(3), [self.below(3), self.below(3)]);
                let steps =
                    (0..self.below(12)).map(|_| (self.below(3), self.number(), self.below(3)));
                regular(xs, &automaton.transitions(steps))
            }
        }
    }

    fn constraint(&mut self) -> Constraint {
        match self.below(10) {
            0 => self.global().only_if(self.condition(0)),
            1 => self.global().iff(self.condition(0)),
            2..=5 => self.global(),
            _ => self.condition(2).into(),
        }
    }
}

#[test]
fn random_models_read_back_with_the_same_solutions() {
    let (mut predicates, mut feasible) = (BTreeSet::new(), 0);
    for seed in 0..600 {
        let (mut random, mut model) = (Generator { state: seed, vars: Vec::new() }, Model::new());
        random.vars = (0..4).map(|_| model.int_var(random.domain())).collect();
        (0..=random.below(2)).for_each(|_| model.post(random.constraint()));
        let Ok(mut solver) = model.solver() else {
            assert_eq!(
                model.write_flatzinc(Vec::new()).unwrap_err().kind(),
                ErrorKind::InvalidInput
            );
            continue;
        };
        let solutions = solver.solutions().map(|solution| solution.unwrap().values(&random.vars));
        let (mut expected, text) = (Vec::from_iter(solutions), text_of(&model));
        // With every variable as output, one that the others do not determine repeats a solution.
        let all_shown = text.replace("var_is_introduced", "output_var");
        assert_eq!(read_back(&all_shown).len(), expected.len(), "seed {seed}\n{text}");
        let mut found = read_back(&text);
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "seed {seed}\n{text}");

        feasible += usize::from(!found.is_empty());
        for call in text.lines().filter_map(|line| line.strip_prefix("constraint ")) {
            let name = call.split('(').next().unwrap();
            assert_eq!(name.starts_with("ferz_"), text.contains(&format!("predicate {name}(")));
            predicates.insert(name.to_owned());
        }
    }
    assert!(feasible > 200 && predicates.len() >= 38, "{feasible}, {predicates:?}");
}

#[test]
fn a_schedule_reads_back_with_the_same_solutions() {
    let mut model = Model::new();
    let tasks = [1, 2, 1].map(|length| model.optional_interval(0..=5, length));
    let times = SetupTimes::new([[1, 0], [2, 0]]);
    model.post(no_overlap_with_setups(tasks.into_iter().zip([0, 1, 0]), &times));
    let count = model.solver().unwrap().count().unwrap();
    assert_eq!(read_back(&text_of(&model)).len() as u64, count);
}

#[test]
fn wide_and_empty_domains_are_written_briefly() {
    let mut model = Model::new();
    let x = model.int_var(Domain::from_iter([MIN_VALUE..=-1, 2..=MAX_VALUE]));
    model.post(x.abs().le(2));
    let text = text_of(&model);
    assert_eq!(BTreeSet::from_iter(read_back(&text).concat()), [-2, -1, 2].into());
    assert!(text.len() < 1000, "{text}");
    model.int_var(Domain::default());
    assert_eq!(read_back(&text_of(&model)).len(), 0);
}

#[test]
fn an_objective_may_be_a_view() {
    let mut model = Model::new();
    let x = model.int_var([-3, 1, 8]);
    let (mut least, mut greatest) = (Vec::new(), Vec::new());
    model.write_flatzinc_minimizing(5 - 2 * x, &mut least).unwrap();
    model.write_flatzinc_maximizing(5 - 2 * x, &mut greatest).unwrap();
    let best = |text| read_back(&String::from_utf8(text).unwrap()).pop();
    assert_eq!((best(least), best(greatest)), (Some(vec![8]), Some(vec![-3])));
    let stranger = Model::new().int_var(0..2);
    let refusal = model.write_flatzinc_minimizing(stranger, Vec::new()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::InvalidInput);
}

#[test]
fn the_name_of_a_constraint_is_escaped() {
    let mut model = Model::new();
    let [x, y] = model.int_array(0..2);
    model.post_named("a \"fair\" \\(share);\n% é", x.lt(y));
    let text = text_of(&model);
    assert!(text.contains(r#":: mzn_constraint_name("a 'fair' \\(share); % é");"#), "{text}");
    assert_eq!(read_back(&text), [[0, 1]]);
}

#[test]
fn names_become_unique_identifiers() {
    let mut model = Model::new();
    let names = ["a b", "a-b", "a_b_2", "var", "", "7 é", "X_INTRODUCED_1_", "v9"];
    let vars: Vec<IntVar> = (0..10).map(|value| model.int_var([value])).collect();
    vars.iter().zip(names).for_each(|(var, name)| model.name(var, name));
    model.name_all(&vars[9..], "shift");
    model.post_soft("wish", 1, vars[0].gt(vars[1]));
    let text = text_of(&model);
    let outputs = text.lines().filter_map(|line| line.strip_suffix(" :: output_var;"));
    let identifiers: Vec<&str> = outputs.filter_map(|line| line.rsplit(' ').next()).collect();
    assert_eq!(
        identifiers.join(" "),
        "a_b a_b_2 a_b_2_3 var_4 x x7 X_INTRODUCED_1 v9 v9_9 shift_0"
    );
    assert_eq!(read_back(&text), [Vec::from_iter(0..10)]);
}

#[test]
fn a_propagator_is_refused_by_its_type() {
    #[derive(Clone)]
    struct Lenient;

    impl Propagator for Lenient {
        fn attach(&mut self, _: &mut Scope) {}

        fn propagate(&mut self, _: &mut Store) -> Result<Status, Conflict> {
            Ok(Status::Entailed)
        }
    }

    let mut model = Model::new();
    model.post(Lenient);
    let refusal = model.write_flatzinc(Vec::new()).unwrap_err();
    assert!(refusal.to_string().contains("Lenient`"), "{refusal}");
}

#[test]
fn a_closure_is_refused_by_name_before_anything_is_written() {
    let (mut model, mut text) = (Model::new(), Vec::new());
    let [x, y] = model.int_array(0..9);
    model.post(x.lt(y));
    model.post_named("odd sum", predicate([x, y], |[x, y]| (x + y) % 2 == 1));
    let refusal = model.write_flatzinc(&mut text).unwrap_err();
    assert_eq!((refusal.kind(), text.len()), (ErrorKind::Unsupported, 0));
    assert!(refusal.to_string().contains("`odd sum`"), "{refusal}");
}

#[test]
fn rectangles_bins_and_graphs_read_back() {
    fn graph(x: &[IntVar], is_directed: bool) -> Subgraph {
        let nodes = [x[0].ge(1), true.into(), x[1].ge(1)];
        let edges = [(0, 1, x[2].is(1)), (2, 1, x[1].is(2)), (1, 0, x[0].is(2))];
        if is_directed {
            Subgraph::directed(nodes, edges)
        } else {
            Subgraph::undirected(nodes, edges)
        }
    }
    let constraints: [fn(&[IntVar]) -> Constraint; 9] = [
        |x| diffn(&x[..2], [0, 0], [x[2], x[3]], [1, 1]),
        |x| diffn_nonstrict(&x[..2], [0, 0], [x[2], x[3]], [1, 1]),
        |x| bin_packing(&x[..2], [2, 1], [x[2], x[3] + 1]),
        |x| graph(x, false).connected(),
        |x| graph(x, true).reachable_from(x[3]),
        |x| graph(x, true).tree(),
        |x| graph(x, false).rooted_tree(x[3]),
        |x| graph(x, true).path(x[3], 1),
        |x| graph(x, true).acyclic(),
    ];
    for constraint in constraints {
        let mut model = Model::new();
        let x = model.int_vars(4, 0..3);
        model.post(constraint(&x));
        let mut solver = model.solver().unwrap();
        let expected: BTreeSet<_> =
            solver.solutions().map(|found| found.unwrap().values(&x)).collect();
        assert!((1..81).contains(&expected.len()));
        assert_eq!(BTreeSet::from_iter(read_back(&text_of(&model))), expected, "{model}");
    }
}
