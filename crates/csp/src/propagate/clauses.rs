//! Clauses over atoms, propagated with two watched literals (Moskewicz et al., 2001).

use super::literals::{Literal, Literals, Truth};
use crate::store::{Atom, Reason, State};

/// In place of a clause: the blocker is all that is left of it.
const BINARY: u32 = u32::MAX;

/// The words before a clause's literals: their number, and where to look for a new watch.
const HEADER: usize = 2;

#[derive(Clone, Copy, Debug)]
struct Watch {
    /// Another literal of the clause. While it is true the clause need not be read.
    blocker: Literal,
    clause: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Clauses {
    pub literals: Literals,
    /// Each clause of three or more literals, behind its header. The first two are watched.
    arena: Vec<u32>,
    /// For each literal, the clauses to visit when it becomes false.
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    /// Adds a clause of two or more different atoms, none of which is decided.
    pub(crate) fn add(&mut self, state: &State, atoms: &[Atom]) {
        let start = self.arena.len();
        self.arena.extend([atoms.len() as u32, 2]);
        self.arena.extend(atoms.iter().map(|&atom| self.literals.intern(state, atom).0));
        self.watches.resize_with(self.literals.len(), Vec::new);
        let (first, second) =
            (Literal(self.arena[start + HEADER]), Literal(self.arena[start + HEADER + 1]));
        let clause = if atoms.len() == 2 { BINARY } else { start as u32 };
        if clause == BINARY {
            self.arena.truncate(start);
        }
        self.watches[first.index()].push(Watch { blocker: second, clause });
        self.watches[second.index()].push(Watch { blocker: first, clause });
    }

    /// The atoms whose truth made a clause propagate for `reason`.
    pub(crate) fn antecedents(&self, reason: Reason) -> impl Iterator<Item = Atom> {
        let (single, several) = match reason {
            Reason::Binary(literal) => (Some(literal), &[][..]),
            Reason::Clause(start) => {
                let clause = &self.arena[start as usize..];
                (None, &clause[HEADER + 1..HEADER + clause[0] as usize])
            }
            _ => (None, &[][..]),
        };
        let literals = single.into_iter().chain(several.iter().copied());
        literals.map(|literal| self.literals.atom(!Literal(literal)))
    }

    /// Visits the clauses of every literal that has become false. Returns the literal that a
    /// violated clause failed to set, with that clause.
    pub(super) fn propagate(&mut self, state: &mut State) -> Result<(), (Literal, Reason)> {
        while let Some(literal) = self.literals.next_true() {
            if self.watches[(!literal).index()].is_empty() {
                continue;
            }
            let mut watches = std::mem::take(&mut self.watches[(!literal).index()]);
            let outcome = self.visit(!literal, &mut watches, state);
            self.watches[(!literal).index()] = watches;
            outcome?;
        }
        Ok(())
    }

    #[inline]
    fn visit(
        &mut self,
        falsified: Literal,
        watches: &mut Vec<Watch>,
        state: &mut State,
    ) -> Result<(), (Literal, Reason)> {
        let (mut kept, mut next, mut outcome) = (0, 0, Ok(()));
        while let Some(&watch) = watches.get(next) {
            next += 1;
            watches[kept] = watch;
            kept += 1;
            if self.literals.truth(watch.blocker) == Truth::True {
                continue;
            }
            let (implied, reason) = if watch.clause == BINARY {
                (watch.blocker, Reason::Binary(falsified.0))
            } else {
                let Some(other) = self.rewatch(watch.clause, falsified) else {
                    kept -= 1;
                    continue;
                };
                watches[kept - 1].blocker = other;
                if self.literals.truth(other) == Truth::True {
                    continue;
                }
                (other, Reason::Clause(watch.clause))
            };
            if state.assert(self.literals.atom(implied), reason).is_err() {
                outcome = Err((implied, reason));
                break;
            }
            self.literals.set(implied);
        }
        watches.drain(kept..next);
        outcome
    }

    /// Moves the clause's watch from `falsified` to a literal that is not false. If the clause is
    /// satisfied by its other watch, or has no such literal, returns that other watch.
    #[inline]
    fn rewatch(&mut self, clause: u32, falsified: Literal) -> Option<Literal> {
        let (header, rest) = self.arena[clause as usize..].split_at_mut(HEADER);
        let literals = &mut rest[..header[0] as usize];
        let other = Literal(literals[0] ^ literals[1] ^ falsified.0);
        if self.literals.truth(other) == Truth::True {
            return Some(other);
        }
        (literals[0], literals[1]) = (other.0, falsified.0);
        // Resuming where the last search ended keeps long clauses linear (Gent, 2013).
        let resume = header[1] as usize;
        let is_open = |&literal: &u32| self.literals.truth(Literal(literal)) != Truth::False;
        let later = literals[resume..].iter().position(is_open).map(|found| found + resume);
        let Some(found) = later.or_else(|| Some(literals[2..resume].iter().position(is_open)? + 2))
        else {
            return Some(other);
        };
        header[1] = found as u32;
        literals.swap(1, found);
        self.watches[literals[1] as usize].push(Watch { blocker: other, clause });
        None
    }
}
