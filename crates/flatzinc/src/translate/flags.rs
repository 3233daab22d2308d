//! Dual reasoning on the Booleans that MiniZinc introduces for half-reified constraints.
//!
//! Nothing prints such a flag, so it may take whichever value does least harm, and every output is
//! kept. Tying it to what it stands for saves a decision, and gives nogoods one word for both.

use std::collections::HashSet;

use crate::program::{Annotation, Call, Program, Term};

/// A variable, and the value that satisfies a clause.
pub(super) type Literal = (u32, bool);

#[derive(Default)]
pub(super) struct Ties {
    /// The flags of comparisons of one variable, which may as well be true whenever those are.
    pub reified: HashSet<u32>,
    /// The clauses of two literals of which the first, a flag, may as well be false whenever the second holds.
    pub exclusive: Vec<[Literal; 2]>,
}

/// For each variable, how many constraints it may break by being true, and by being false.
struct Locks(Vec<[u8; 2]>);

impl Locks {
    fn add(&mut self, term: &Term, locks: [u8; 2]) {
        for term in term.scalars() {
            match term {
                Term::Var(var) => {
                    self.0[*var as usize] =
                        [0, 1].map(|way| self.0[*var as usize][way].saturating_add(locks[way]));
                }
                Term::Ratio(parts) => parts.iter().for_each(|part| self.add(part, locks)),
                _ => {}
            }
        }
    }

    fn pin(&mut self, annotation: &Annotation) {
        match annotation {
            Annotation::Term(term) => self.add(term, PINNED),
            Annotation::Call(_, parts) | Annotation::List(parts) => {
                parts.iter().for_each(|part| self.pin(part));
            }
        }
    }
}

const NEGATIVE: [u8; 2] = [1, 0];
const POSITIVE: [u8; 2] = [0, 1];
const PINNED: [u8; 2] = [2, 2];

/// The locks that a call of `name` puts on its argument at `place`.
fn locks(name: &str, arguments: &[Term], place: usize) -> [u8; 2] {
    match (name, place) {
        _ if name.ends_with("_imp") && place + 1 == arguments.len() => NEGATIVE,
        ("bool_clause" | "bool_clause_imp" | "array_bool_or_imp" | "array_bool_and_imp", 0) => {
            POSITIVE
        }
        ("array_bool_or", 0) if arguments.last() == Some(&Term::Bool(true)) => POSITIVE,
        ("bool_clause" | "bool_clause_imp", 1) => NEGATIVE,
        _ => PINNED,
    }
}

pub(super) fn ties(program: &Program) -> Ties {
    let mut ties = Ties::default();
    if !program.predicates.iter().any(|name| name.ends_with("_imp")) {
        return ties;
    }
    let parts =
        |call: &Call| (&*program.predicates[call.predicate as usize], program.arguments_of(call));
    let is_flag =
        program.variables.iter().map(|variable| variable.is_bool && variable.is_introduced);
    let mut all = Locks(is_flag.map(|is_flag| if is_flag { [0, 0] } else { PINNED }).collect());
    program
        .outputs
        .iter()
        .map(|output| &output.value)
        .chain(program.objective().map(|goal| goal.0))
        .for_each(|term| all.add(term, PINNED));
    program.search.iter().for_each(|annotation| all.pin(annotation));
    for (name, arguments) in program.calls.iter().map(parts) {
        arguments
            .iter()
            .enumerate()
            .for_each(|(place, term)| all.add(term, locks(name, arguments, place)));
    }
    for (name, arguments) in program.calls.iter().map(parts) {
        if let [compared @ .., Term::Var(flag)] = arguments
            && name.starts_with("int_")
            && name.ends_with("_imp")
            && all.0[*flag as usize][0] == 1
            && compared
                .iter()
                .flat_map(Term::scalars)
                .filter(|term| matches!(term, Term::Var(_)))
                .count()
                == 1
        {
            ties.reified.insert(*flag);
        }
    }
    for [a, b] in program.calls.iter().map(parts).filter_map(binary_clause) {
        let is_needed_only_here = |[(var, value), _]: &[Literal; 2]| {
            *value && all.0[*var as usize][1] == 1 && !ties.reified.contains(var)
        };
        ties.exclusive.extend([[a, b], [b, a]].into_iter().find(is_needed_only_here));
    }
    ties
}

/// The literals of a call, if it is a clause of two different variables.
fn binary_clause((name, arguments): (&str, &[Term])) -> Option<[Literal; 2]> {
    let (positive, negative) = match (name, arguments) {
        ("bool_clause", [positive, negative]) => (positive.scalars(), negative.scalars()),
        ("array_bool_or", [positive, Term::Bool(true)]) => (positive.scalars(), &[][..]),
        _ => return None,
    };
    let mut literals =
        positive.iter().map(|term| (term, true)).chain(negative.iter().map(|term| (term, false)));
    match [(); 3].map(|()| literals.next()) {
        [Some((&Term::Var(a), one)), Some((&Term::Var(b), other)), None] if a != b => {
            Some([(a, one), (b, other)])
        }
        _ => None,
    }
}
