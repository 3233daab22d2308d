//! The items of a model as nodes, each with the variable that it could define.

use std::collections::HashSet;

use super::globals::split;
use super::{Duty, Node, Test};
use crate::engine::store::{Atom, State, Var, View};
use crate::load::Compiled;
use crate::model::{FlatFact, IntVar, Item, Kind, Role, Sense};
use crate::propagators::linear::{Reduced, reduce};

pub(super) struct Candidate {
    pub node: Node,
    /// Whether a name must also be true where its test holds. Otherwise it only implies the test.
    is_equivalence: bool,
}

impl Candidate {
    fn new(test: Test, duty: Duty) -> Self {
        Self { node: Node { test, duty }, is_equivalence: false }
    }

    fn equivalence(name: Atom, test: Test) -> Self {
        Self { is_equivalence: true, ..Self::new(test, Duty::Names(name)) }
    }

    /// What it says if it defines nothing.
    pub(super) fn into_checks(self) -> Vec<Node> {
        let Node { test, duty } = self.node;
        let (Duty::Names(guard) | Duty::Checks(guard)) = duty else {
            return vec![Node { test, duty: Duty::Checks(Atom::TRUE) }];
        };
        let opposites = if self.is_equivalence { opposites(&test) } else { Vec::new() };
        let opposites = opposites.into_iter().map(|test| Node { test, duty: Duty::Checks(!guard) });
        opposites.chain([Node { test, duty: Duty::Checks(guard) }]).collect()
    }
}

/// Tests that all hold just if `test` fails.
fn opposites(test: &Test) -> Vec<Test> {
    match *test {
        Test::Linear { ref terms, sense: Sense::AtMost, bound } => {
            let terms = terms.iter().map(|&(var, weight)| (var, -weight)).collect();
            vec![Test::Linear { terms, sense: Sense::AtMost, bound: -bound - 1 }]
        }
        Test::Linear { ref terms, sense, bound } => {
            let sense = if sense == Sense::Equal { Sense::NotEqual } else { Sense::Equal };
            vec![Test::Linear { terms: terms.clone(), sense, bound }]
        }
        Test::Any(ref atoms) => atoms.iter().map(|&atom| Test::Any(vec![!atom])).collect(),
        Test::Odd(ref atoms) => vec![Test::Odd([&atoms[..], &[Atom::TRUE]].concat())],
        Test::Member(view, ref values) => vec![Test::Member(view, values.complement())],
        _ => unreachable!("no Boolean names these"),
    }
}

/// The candidates, and whether they say all that the model does.
pub(super) fn find(
    model: &Compiled,
    state: &State,
    objective: Option<View>,
) -> (Vec<Candidate>, bool) {
    let is_stated = |item: &&Item| matches!(item.role, Role::Required | Role::Reformulated);
    let items: Vec<&Item> = model.items.iter().filter(is_stated).collect();
    let mut reader = Reader { model, state, objective, found: Vec::new(), is_whole: true };
    for group in items.chunk_by(|a, b| a.id == b.id) {
        let mut rest = group;
        while !rest.is_empty() {
            rest = &rest[reader.read(rest)..];
        }
    }
    reader.name_implications();
    (reader.found, reader.is_whole)
}

struct Reader<'a> {
    model: &'a Compiled,
    state: &'a State,
    objective: Option<View>,
    found: Vec<Candidate>,
    is_whole: bool,
}

impl Reader<'_> {
    fn atom(&self, fact: FlatFact) -> Atom {
        let atom = self.model.bindings.flat_atom(fact);
        self.state
            .truth(atom)
            .map_or(self.state.canonical(atom), |is| if is { Atom::TRUE } else { Atom::FALSE })
    }

    fn is_name(&self, atom: Atom) -> bool {
        self.state.slot(atom.var()).is_boolean() && self.state.truth(atom).is_none()
    }

    /// Reads the first of `items`, with those that complete its definition. It returns their number.
    fn read(&mut self, items: &[&Item]) -> usize {
        if let Some((gate, count)) = self.gate(items) {
            self.found.push(gate);
            return count;
        }
        let (item, guard) =
            (items[0], items[0].enforced_by.map_or(Atom::TRUE, |fact| self.atom(fact)));
        let Some(test) = (guard != Atom::FALSE).then(|| self.test(&item.kind)).flatten() else {
            return 1;
        };
        let is_complement = |next: &&Item| {
            next.enforced_by == item.enforced_by.map(|fact| !fact)
                && are_opposite(&item.kind, &next.kind)
        };
        if self.is_name(guard)
            && items.get(1).is_some_and(is_complement)
            && !reads(&test, guard.var())
        {
            self.found.push(Candidate::equivalence(guard, test));
            return 2;
        }
        if guard == Atom::TRUE {
            split(test, self.state)
                .into_iter()
                .for_each(|part| self.found.push(self.definition(part)));
        } else {
            self.found.push(Candidate::new(test, Duty::Checks(guard)));
        }
        1
    }

    /// It is `None` for an item that always holds, or that cannot be read.
    fn test(&mut self, kind: &Kind) -> Option<Test> {
        let (bindings, state) = (&self.model.bindings, self.state);
        let view = |var: &IntVar| bindings.operand(*var);
        Some(match kind {
            Kind::Linear(linear) => {
                let terms = linear.terms.iter().map(|&(var, weight)| (weight, bindings.of(var)));
                match reduce(state, Atom::TRUE, terms, linear.sense, linear.bound) {
                    Reduced::Decided(true) => return None,
                    Reduced::Decided(false) => Test::Any(Vec::new()),
                    Reduced::Wide(_) => return self.give_up(),
                    Reduced::Sum(sum) => {
                        let terms =
                            sum.views().map(|view| (view.var(), view.side.orient(view.scale)));
                        Test::Linear { terms: terms.collect(), sense: sum.sense, bound: sum.bound }
                    }
                }
            }
            Kind::Clause(facts) => {
                let open =
                    facts.iter().map(|&fact| self.atom(fact)).filter(|&atom| atom != Atom::FALSE);
                Test::Any(
                    Some(open.collect::<Vec<_>>()).filter(|atoms| !atoms.contains(&Atom::TRUE))?,
                )
            }
            Kind::Equivalence([a, b]) if self.atom(*a) == self.atom(*b) => return None,
            Kind::Equivalence([a, b]) => Test::Odd(vec![!self.atom(*a), self.atom(*b)]),
            Kind::Parity(facts) => Test::Odd(facts.iter().map(|&fact| self.atom(fact)).collect()),
            Kind::Member(var, values) => Test::Member(view(var), (**values).clone()),
            Kind::Function(function, result) => Test::Function(function.map(view), view(result)),
            Kind::Global(global) => Test::Global(global.map(view)),
            Kind::Custom(_) => return self.give_up(),
        })
    }

    fn give_up(&mut self) -> Option<Test> {
        self.is_whole = false;
        None
    }

    /// `test`, which must hold, with the variable that it could define.
    fn definition(&self, mut test: Test) -> Candidate {
        let defined = match &mut test {
            Test::Linear { terms, sense: Sense::Equal, .. } => {
                self.total(terms).inspect(|&total| terms.sort_by_key(|term| term.0 == total))
            }
            &mut (Test::Function(_, result)
            | Test::Total(_, result)
            | Test::Lookup(.., result)) => {
                let mut mentions = 0;
                test.for_each_var(|var| mentions += u32::from(var == result.var()));
                (mentions == 1 && !self.state.is_fixed(result)).then_some(result.var())
            }
            Test::Odd(atoms) => {
                let names = (0..atoms.len()).filter(|&place| self.is_name(atoms[place]));
                if let Some(place) = names.max_by_key(|&place| atoms[place].var()) {
                    let mut others = atoms.clone();
                    let name = !others.remove(place);
                    if others.iter().all(|other| other.var() != name.var()) {
                        let test =
                            if others.len() == 1 { Test::Any(others) } else { Test::Odd(others) };
                        return Candidate::equivalence(name, test);
                    }
                }
                None
            }
            _ => None,
        };
        Candidate::new(test, defined.map_or(Duty::Checks(Atom::TRUE), Duty::Defines))
    }

    /// The term of an equation that the others add up to: the objective, or else the widest.
    fn total(&self, terms: &[(Var, i64)]) -> Option<Var> {
        let reach = |&(var, weight): &(Var, i64)| weight.abs() * self.state.slot(var).width();
        let own = terms.iter().find(|term| self.objective.is_some_and(|view| view.var() == term.0));
        let widest =
            terms.iter().filter(|term| term.1.abs() == 1).max_by_key(|term| (reach(term), term.0));
        let is_total = |total: &&(Var, i64)| {
            let rivals = terms.iter().filter(|term| reach(term) >= reach(total));
            rivals.count() <= 2 || (terms.len() <= 3 && reach(total) > 1)
        };
        own.or(widest.filter(is_total)).map(|term| term.0)
    }

    /// A Boolean that is a disjunction, from its long clause and a short one for each part.
    fn gate(&self, items: &[&Item]) -> Option<(Candidate, usize)> {
        let clause = |place: usize| match &items.get(place)?.kind {
            Kind::Clause(facts) => Some(&facts[..]),
            _ => None,
        };
        let (first, second) = (clause(0)?, clause(1)?);
        // The short clauses all begin with the name, and come before or after the long one.
        let (long, shorts) = if first.len() > 2 {
            (first, 1..first.len())
        } else {
            let count = (0..)
                .take_while(|&place| {
                    clause(place).is_some_and(|it| it.len() == 2 && it[0] == first[0])
                })
                .count();
            (clause(count).filter(|long| long.len() == count + 1 && count > 1)?, 0..count)
        };
        let name = *second.first()?;
        let parts: HashSet<FlatFact> = long.iter().copied().filter(|&fact| fact != !name).collect();
        let implying: HashSet<FlatFact> = shorts
            .map(|place| clause(place).filter(|it| it.len() == 2 && it[0] == name).map(|it| !it[1]))
            .collect::<Option<_>>()?;
        let atoms = long.iter().filter(|&&fact| fact != !name).map(|&fact| self.atom(fact));
        let (name, test) = (self.atom(name), Test::Any(atoms.collect()));
        (parts == implying
            && parts.len() + 1 == long.len()
            && self.is_name(name)
            && !reads(&test, name.var()))
        .then(|| (Candidate::equivalence(name, test), long.len()))
    }

    /// Has a Boolean that guards just one test name it, as MiniZinc means a half-reified one. Its
    /// variable comes after the test's, since it was introduced for that.
    fn name_implications(&mut self) {
        let mut guarded = vec![0_u32; self.state.var_count()];
        for candidate in &self.found {
            if let Duty::Checks(guard) | Duty::Names(guard) = candidate.node.duty {
                guarded[guard.var().index()] += 1;
            }
        }
        for place in 0..self.found.len() {
            let Node { test, duty: Duty::Checks(guard) } = &self.found[place].node else {
                continue;
            };
            let mut is_latest = self.is_name(*guard) && guarded[guard.var().index()] == 1;
            test.for_each_var(|var| is_latest &= var < guard.var());
            if is_latest {
                self.found[place].node.duty = Duty::Names(*guard);
            }
        }
    }
}

fn reads(test: &Test, var: Var) -> bool {
    let mut is_read = false;
    test.for_each_var(|other| is_read |= other == var);
    is_read
}

fn are_opposite(one: &Kind, other: &Kind) -> bool {
    match (one, other) {
        (Kind::Linear(a), Kind::Linear(b)) => match (a.sense, b.sense) {
            (Sense::AtMost, Sense::AtMost) => {
                a.bound + b.bound == -1
                    && a.terms
                        .iter()
                        .map(|&(var, weight)| (var, -weight))
                        .eq(b.terms.iter().copied())
            }
            (Sense::Equal, Sense::NotEqual) | (Sense::NotEqual, Sense::Equal) => {
                a.bound == b.bound && a.terms == b.terms
            }
            _ => false,
        },
        (Kind::Member(a, values), Kind::Member(b, others)) => {
            (a.base(), a.scale, a.offset) == (b.base(), b.scale, b.offset)
                && values.complement() == **others
        }
        _ => false,
    }
}
