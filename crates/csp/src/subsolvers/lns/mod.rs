//! Large neighbourhood search (Shaw, 1998): most variables keep their values, and the engine searches
//! the rest. Two subsolvers share the neighbourhoods.

mod layout;
mod neighbourhoods;
pub(super) mod ordered;
pub(super) mod walking;

use layout::Layout;
use neighbourhoods::NEIGHBOURHOODS;

use crate::engine::store::Var;
use crate::random::Random;

/// What a neighbourhood is drawn around.
struct Base<'a> {
    layout: &'a Layout,
    /// A value for each variable of the engine.
    values: &'a [i64],
    /// How many variables will vary at most.
    wanted: usize,
}

impl Base<'_> {
    /// The variables that may vary, in the order of the user's branching.
    fn vars(&self) -> &[Var] {
        &self.layout.vars
    }

    /// The value of `var`, counted from the least that it had after presolve.
    fn value(&self, var: Var) -> i64 {
        self.values[var.index()]
    }

    /// The variables in the order in which the neighbourhood at `kind` varies them.
    fn ranked(&self, kind: usize, random: &mut Random) -> Vec<Var> {
        let ranks = NEIGHBOURHOODS[kind](self, random);
        assert_eq!(ranks.len(), self.vars().len(), "a neighbourhood ranks every variable");
        let keyed = ranks
            .into_iter()
            .zip(self.vars())
            .map(|(rank, &var)| (!rank, random.word() as u32, var));
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_unstable();
        keyed.into_iter().map(|keyed| keyed.2).collect()
    }
}
