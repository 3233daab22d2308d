//! Collects the filters, clauses and masks of a model.

use std::collections::HashMap;

use crate::Consistency;
use crate::propagate::{Clauses, Engine, Filter, Fusion, Lists};
use crate::store::{Atom, Conflict, Domain, Outcome, Reason, State, Var, View};

pub(crate) struct Builder {
    pub state: State,
    pub fusion: Fusion,
    /// The level asked of the constraint that is being installed.
    pub consistency: Consistency,
    filters: Vec<Box<dyn Filter>>,
    clauses: Lists<Atom>,
    /// Booleans that only name an atom over an integer.
    meanings: HashMap<Var, Atom>,
}

impl Builder {
    pub(crate) fn new(state: State) -> Self {
        Self {
            state,
            fusion: Fusion::default(),
            consistency: Consistency::Default,
            filters: Vec::new(),
            clauses: Lists::default(),
            meanings: HashMap::new(),
        }
    }

    /// Adds a variable that the constraint's own variables must determine, or solutions would be
    /// found twice.
    pub(crate) fn new_var(&mut self, domain: impl Into<Domain>) -> View {
        self.state.new_var(&domain.into())
    }

    pub(crate) fn filter(&mut self, filter: impl Filter + 'static) -> Outcome {
        self.boxed_filter(Box::new(filter));
        Ok(())
    }

    pub(crate) fn boxed_filter(&mut self, filter: Box<dyn Filter>) {
        self.filters.push(filter);
    }

    pub(crate) fn enforce(&mut self, atom: Atom) -> Outcome {
        self.state.assert(atom, Reason::Decision)
    }

    /// Keeps `view` within `min..=max`.
    pub(crate) fn narrow(&mut self, view: View, min: i64, max: i64) -> Outcome {
        self.enforce(view.at_least(min))?;
        self.enforce(view.at_most(max))
    }

    /// At least one of `atoms` is true.
    pub(crate) fn clause(&mut self, atoms: impl IntoIterator<Item = Atom>) -> Outcome {
        let mut atoms: smallvec::SmallVec<[Atom; 8]> = atoms.into_iter().collect();
        atoms.retain(|atom| !self.state.holds(!*atom));
        match atoms[..] {
            [] => return Err(Conflict(())),
            [unit] => return self.enforce(unit),
            _ => self.clauses.push(atoms),
        }
        Ok(())
    }

    /// Both atoms are true, or neither is.
    pub(crate) fn equivalence(&mut self, a: Atom, b: Atom) -> Outcome {
        if self.state.truth(a).is_none() && self.state.truth(b).is_none() {
            let is_boolean = |atom: Atom| self.state.slot(atom.var()).is_boolean();
            let (name, meaning) = if is_boolean(a) { (a, b) } else { (b, a) };
            if is_boolean(name) && !is_boolean(meaning) && !self.meanings.contains_key(&name.var())
            {
                self.meanings.insert(name.var(), if name.accepts(1) { meaning } else { !meaning });
                return Ok(());
            }
        }
        self.clause([!a, b])?;
        self.clause([a, !b])
    }

    pub(crate) fn finish(mut self) -> Outcome<Engine> {
        let mut store = Clauses::default();
        let mut atoms = Vec::new();
        // Clauses speak of the atoms themselves, so that learning sees through their names.
        for clause in self.clauses.iter() {
            atoms.extend(clause.iter().map(|&atom| match self.meanings.get(&atom.var()) {
                Some(&meaning) if self.state.truth(atom).is_none() => {
                    if atom.accepts(1) {
                        meaning
                    } else {
                        !meaning
                    }
                }
                _ => atom,
            }));
            add_simplified(&mut store, &mut self.state, &mut atoms)?;
        }
        for var in self.state.vars() {
            if let Some(&meaning) = self.meanings.get(&var) {
                let name = View::from(var).truth();
                for clause in [[!name, meaning], [name, !meaning]] {
                    atoms.extend(clause);
                    add_simplified(&mut store, &mut self.state, &mut atoms)?;
                }
            }
        }
        Ok(Engine::new(self.state, self.filters, self.fusion, store))
    }
}

/// Adds what is left of a clause in the current domains, and empties `atoms`.
fn add_simplified(store: &mut Clauses, state: &mut State, atoms: &mut Vec<Atom>) -> Outcome {
    atoms.retain(|&atom| !state.holds(!atom));
    atoms.iter_mut().for_each(|atom| *atom = state.canonical(*atom));
    atoms.sort_unstable();
    atoms.dedup();
    let is_settled = |atom: &Atom| state.holds(*atom) || atoms.binary_search(&!*atom).is_ok();
    match atoms[..] {
        _ if atoms.iter().any(is_settled) => {}
        [] => return Err(Conflict(())),
        [unit] => state.assert(unit, Reason::Decision)?,
        _ => store.add(state, atoms),
    }
    atoms.clear();
    Ok(())
}
