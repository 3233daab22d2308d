//! The global constraints that our MiniZinc library hands over.

use ferz_csp::{Automaton, Constraint, Domain, IntVar};
use ferz_csp::{
    all_different, all_different_except, all_different_except_0, circuit, cumulative, disjunctive,
    global_cardinality, inverse, lex_le, lex_lt, regular, subcircuit, table,
};

use super::arguments::{Arguments, Complaint};

pub(super) type Meaning = fn(&Arguments) -> Result<Constraint, Complaint>;

/// The arity and the meaning of the global of this name.
pub(super) fn find(name: &str) -> Option<(usize, Meaning)> {
    let global: (usize, Meaning) = match name.strip_prefix("ferz_")? {
        "all_different" => (1, |a| Ok(all_different(a.vars(0)?))),
        "all_different_except_0" => (1, |a| Ok(all_different_except_0(a.vars(0)?))),
        "all_different_except" => (2, |a| Ok(all_different_except(a.vars(0)?, a.set(1)?))),
        "circuit" => (2, |a| Ok(circuit(from_zero(a, 0)?))),
        "cumulative" => (4, |a| Ok(cumulative(a.vars(0)?, a.vars(1)?, a.vars(2)?, a.var(3)?))),
        "disjunctive" => (2, |a| Ok(disjunctive(a.vars(0)?, a.vars(1)?))),
        "global_cardinality" => {
            (3, |a| Ok(global_cardinality(a.vars(0)?, a.numbers(1)?, a.vars(2)?)))
        }
        "inverse" => (4, |a| Ok(inverse(from_zero(a, 0)?, from_zero(a, 2)?))),
        "lex_less" => (2, |a| Ok(lex_lt(a.vars(0)?, a.vars(1)?))),
        "lex_lesseq" => (2, |a| Ok(lex_le(a.vars(0)?, a.vars(1)?))),
        "regular" => (6, |a| {
            // State 0 is MiniZinc's for rejection.
            let targets =
                a.numbers(3)?.into_iter().map(|to| Domain::from_iter((to != 0).then_some(to)));
            automaton(a, &targets.collect::<Vec<_>>())
        }),
        "regular_nfa" => {
            (6, |a| automaton(a, &a.sets(3)?.into_iter().cloned().collect::<Vec<_>>()))
        }
        "subcircuit" => (2, |a| Ok(subcircuit(from_zero(a, 0)?))),
        "table" => (2, |a| {
            let (items, cells) = (a.vars(0)?, a.numbers(1)?);
            Ok(table(&items, cells.chunks(items.len().max(1))))
        }),
        other => return super::packing::find(other),
    };
    Some(global)
}

/// The variables at `place`, less the first index that follows them.
pub(super) fn from_zero(arguments: &Arguments, place: usize) -> Result<Vec<IntVar>, Complaint> {
    let first = arguments.number(place + 1)?;
    Ok(arguments.vars(place)?.into_iter().map(|var| var - first).collect())
}

/// `regular(x, Q, S, d, q0, F)`, with the targets of each entry of `d`. All count from 1.
fn automaton(arguments: &Arguments, targets: &[Domain]) -> Result<Constraint, Complaint> {
    let (states, symbols) = (arguments.number(1)?, arguments.number(2)?);
    if states < 1 || symbols < 1 || states.checked_mul(symbols) != Some(targets.len() as i64) {
        return Err(format!(
            "{states} states and {symbols} symbols do not fit {} transitions",
            targets.len()
        ));
    }
    let (start, accepting) = (Domain::from([arguments.number(4)?]), arguments.set(5)?);
    let mut named = targets
        .iter()
        .chain([&start, accepting])
        .filter_map(Domain::bounds)
        .flat_map(<[i64; 2]>::from);
    if let Some(stray) = named.find(|state| !(1..=states).contains(state)) {
        return Err(format!("there is no state {stray} among 1..{states}"));
    }
    let index = |state: i64| state as usize - 1;
    let transitions = targets.iter().zip(0..).flat_map(|(targets, entry)| {
        targets
            .values()
            .map(index)
            .map(move |to| ((entry / symbols) as usize, entry % symbols + 1, to))
    });
    let automaton =
        Automaton::new(states as usize, index(arguments.number(4)?), accepting.values().map(index));
    Ok(regular(arguments.vars(0)?, &automaton.transitions(transitions)))
}
