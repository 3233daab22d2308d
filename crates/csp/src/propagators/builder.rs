//! Collects the propagators, clauses and masks of a model.

use super::linear::Candidates;
use super::scheduling::disjunctive::Machine;
use crate::engine::propagate::{Clauses, Engine, Fusion, Lists, Propagator};
use crate::engine::store::{Atom, Conflict, Outcome, Reason, State, View};
use crate::model::{Consistency, Domain};

type PendingPropagator = Box<dyn FnOnce(&State) -> Box<dyn Propagator>>;

pub(crate) struct Builder {
    pub state: State,
    pub fusion: Fusion,
    /// The long lists of atoms of which an odd number are true.
    pub(super) parities: Vec<Vec<Atom>>,
    pub(super) differences: Candidates,
    /// The machines, whose number and sizes decide which get a Boolean for each pair of tasks.
    pub(super) machines: Vec<Machine>,
    /// The very long lists of views that must differ.
    pub(super) long_lists: Vec<Vec<View>>,
    /// The consistency level asked of the constraint that is being installed.
    pub consistency: Consistency,
    propagators: Vec<Box<dyn Propagator>>,
    pending: Vec<PendingPropagator>,
    clauses: Lists<Atom>,
    /// The clause store, which first takes the literals that Booleans share. The clauses are added
    /// once all those literals are known.
    store: Clauses,
}

impl Builder {
    pub(crate) fn new(state: State) -> Self {
        Self {
            state,
            fusion: Fusion::default(),
            parities: Vec::new(),
            differences: Candidates::default(),
            machines: Vec::new(),
            long_lists: Vec::new(),
            consistency: Consistency::Default,
            propagators: Vec::new(),
            pending: Vec::new(),
            clauses: Lists::default(),
            store: Clauses::default(),
        }
    }

    /// Adds a variable that the constraint's own variables must determine, or solutions would be
    /// found twice.
    pub(crate) fn new_var(&mut self, domain: impl Into<Domain>) -> View {
        self.state.new_var(&domain.into())
    }

    pub(crate) fn add(&mut self, propagator: impl Propagator + 'static) -> Outcome {
        self.add_boxed(Box::new(propagator));
        Ok(())
    }

    pub(crate) fn add_boxed(&mut self, propagator: Box<dyn Propagator>) {
        self.propagators.push(propagator);
    }

    pub(crate) fn enforce(&mut self, atom: Atom) -> Outcome {
        self.state.assert(atom, Reason::Decision)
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
            if is_boolean(name)
                && !is_boolean(meaning)
                && self.store.add_name(&self.state, name, meaning)
            {
                return Ok(());
            }
        }
        self.clause([!a, b])?;
        self.clause([a, !b])
    }

    /// Has `propagator` made once it is known which variables are fused.
    pub(crate) fn later(
        &mut self,
        propagator: impl FnOnce(&State) -> Box<dyn Propagator> + 'static,
    ) -> Outcome {
        self.pending.push(Box::new(propagator));
        Ok(())
    }

    /// Adds the variables, propagators and clauses that `build` makes to a compiled engine.
    pub(crate) fn extend(engine: &mut Engine, build: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let mut builder = Self::new(std::mem::take(&mut engine.state));
        let built = build(&mut builder).and_then(|()| builder.install_differences());
        debug_assert!(builder.pending.is_empty() && builder.fusion.is_empty(), "masks are final");
        let Self { state, propagators, clauses, .. } = builder;
        engine.state = state;
        let added = built.and_then(|()| engine.clauses.add(&mut engine.state, clauses.iter()));
        engine.extend(propagators);
        added
    }

    pub(crate) fn finish(mut self) -> Outcome<Engine> {
        self.install_long_lists()?;
        self.install_machines()?;
        self.install_differences()?;
        let parities = std::mem::take(&mut self.parities);
        self.eliminate(&parities)?;
        self.store.add(&mut self.state, std::mem::take(&mut self.clauses).iter())?;
        let masks = self.fusion.finish(&mut self.state);
        self.propagators.extend(self.pending.into_iter().map(|make| make(&self.state)));
        Ok(Engine::new(self.state, self.propagators, masks, self.store))
    }
}
