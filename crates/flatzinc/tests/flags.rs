//! The flags of half-reified constraints may be tied to what they stand for, but no output is lost.

use ferz_flatzinc::{Options, Problem};
use oorandom::Rand32;

/// Random comparisons under flags, and clauses over those. `FLAG` stands for the flags' annotation.
fn program(seed: u64) -> String {
    let mut random = Rand32::new(seed);
    let mut below = |bound: u32| random.rand_range(0..bound);
    let mut lines = Vec::from_iter((0..3).map(|at| format!("var 0..3: x{at} :: output_var;")));
    lines.extend((0..7).map(|at| format!("var bool: b{at} FLAG;")));
    for flag in (0..6).chain([below(7)]) {
        let (test, x) = (["int_eq", "int_ne", "int_le"][below(3) as usize], below(3));
        let other = if below(2) == 0 { format!("x{}", below(3)) } else { below(4).to_string() };
        lines.push(format!("constraint {test}_imp(x{x}, {other}, b{flag});"));
    }
    for _ in 0..4 {
        let [kind, a, b, c] = [5, 7, 7, 7].map(&mut below);
        lines.push(match kind {
            0 => format!("constraint bool_clause([b{a}], [b{b}]);"),
            1 => format!("constraint array_bool_or_imp([b{a}, b{b}], b{c});"),
            2 => format!("constraint bool_clause([b{a}, b{b}], []);"),
            _ => format!("constraint array_bool_or([b{a}, b{b}], true);"),
        });
    }
    lines.join("\n") + "solve satisfy;"
}

/// The solutions in order, and the number of nodes.
fn solve(source: &str) -> (Vec<String>, String) {
    let (mut options, mut output) = (Options::default(), Vec::new());
    (options.all, options.statistics) = (true, true);
    Problem::parse(source).unwrap().run(&options, &mut output).unwrap();
    let mut parts: Vec<_> =
        String::from_utf8(output).unwrap().split("----------\n").map(str::to_owned).collect();
    let nodes = parts.pop().unwrap().lines().filter(|line| line.contains("nodes")).collect();
    parts.sort();
    (parts, nodes)
}

#[test]
fn introduced_flags_give_the_outputs_of_declared_ones() {
    let mut differences = 0;
    for source in (0..300).map(program) {
        let [declared, introduced] =
            ["", ":: var_is_introduced"].map(|note| solve(&source.replace("FLAG", note)));
        assert_eq!(introduced.0, declared.0, "{source}");
        differences += u32::from(introduced.1 != declared.1);
    }
    assert!(differences > 100, "the ties have changed only {differences} searches");
}
