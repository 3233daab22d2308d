//! From a presolved model to an engine: one match from each kind of item to masks, clauses and
//! propagators.

use std::ops::Range;
use std::sync::Arc;

use crate::engine::propagate::Engine;
use crate::engine::propagate::custom::host;
use crate::engine::store::{Atom, Bindings, Outcome, State, View};
use crate::model::{
    Domain, Error, FlatFact, FlatModel, Function, Global, IntVar, Item, Items, Kind, Linear, Role,
};
use crate::presolve::Presolved;
use crate::propagators::arithmetic::{abs, division, maximum, power, times};
use crate::propagators::counting::{count, global_cardinality};
use crate::propagators::graph;
use crate::propagators::logic::parity;
use crate::propagators::packing::{bins, rectangles};
use crate::propagators::scheduling::{cumulative, disjunctive, tasks};
use crate::propagators::sequencing::{circuit, inverse, lex};
use crate::propagators::table::predicate;
use crate::propagators::{Builder, all_different, element, regular, routes};

/// A model in all its forms but the engine's. It never changes, so every search and thread shares it.
#[derive(Debug)]
pub(crate) struct Compiled {
    /// The model as it was posted, against which solutions are checked.
    pub original: FlatModel,
    /// The items after presolve.
    pub items: Items,
    /// The engine's view of each variable of the original and the presolved model.
    pub bindings: Arc<Bindings>,
    /// The places of the items whose propagators have added variables, with the numbers of those.
    pub own_vars: Vec<(usize, Range<u32>)>,
    /// How many variables the engine had after the last item. Any further ones serve several items.
    pub item_vars: usize,
}

/// Loads `presolved`, the presolved form of `original`. No engine is made if the model is seen to
/// have no solution.
pub(crate) fn load(
    original: FlatModel,
    presolved: Presolved,
) -> Result<(Compiled, Option<Engine>), Error> {
    let Presolved { items, variables, is_feasible, .. } = presolved;
    let mut state = State::new();
    let bindings = Arc::new(Bindings::new(&original, variables.create(&mut state)));
    let mut builder = Builder::new(state);
    // Users' propagators go first, so that their mistakes are reported even without a solution.
    items.active().try_for_each(|(_, item)| load_custom(item, &bindings, &mut builder))?;
    let mut own_vars = Vec::new();
    let is_loaded = is_feasible
        && items.active().all(|(place, item)| {
            let first = builder.state.var_count() as u32;
            let outcome = load_item(item, &bindings, &mut builder);
            let added = first..builder.state.var_count() as u32;
            own_vars.extend((!added.is_empty()).then_some((place, added)));
            outcome.is_ok()
        });
    let item_vars = builder.state.var_count();
    let engine = if is_loaded { builder.finish().ok() } else { None };
    Ok((Compiled { original, items, bindings, own_vars, item_vars }, engine))
}

/// Loads only the items that `is_kept` accepts, given their places, into an engine that has the
/// variables and the domains of `domains`. None is made if they are seen to have no solution.
pub(crate) fn load_part(
    Compiled { items, bindings, .. }: &Compiled,
    domains: &State,
    is_kept: impl Fn(usize, &Item) -> bool,
) -> Option<Engine> {
    let mut builder = Builder::new(State::new());
    for var in domains.vars() {
        // A variable keeps its values only if it is made with the least value zero.
        let view = builder.new_var(domains.domain(var).ranges().chain([0..=0]).collect::<Domain>());
        builder.enforce(view.at_least(domains.min(view))).ok()?;
    }
    for (_, item) in items.active().filter(|&(place, item)| is_kept(place, item)) {
        load_custom(item, bindings, &mut builder).ok()?;
        load_item(item, bindings, &mut builder).ok()?;
    }
    builder.finish().ok()
}

/// Loads `item` if it is a user's propagator.
fn load_custom(item: &Item, bindings: &Arc<Bindings>, builder: &mut Builder) -> Result<(), Error> {
    if let Kind::Custom(custom) = &item.kind {
        let guard = item.enforced_by.map_or(Atom::TRUE, |fact| bindings.flat_atom(fact));
        let hosted = host(custom, guard, &mut builder.state, bindings)?;
        builder.add_boxed(hosted);
    }
    Ok(())
}

fn load_item(item: &Item, bindings: &Bindings, builder: &mut Builder) -> Outcome {
    let (view, atom) =
        (|var: &IntVar| bindings.operand(*var), |fact: &FlatFact| bindings.flat_atom(*fact));
    let guard = item.enforced_by.as_ref().map_or(Atom::TRUE, atom);
    builder.consistency = item.consistency;
    match &item.kind {
        Kind::Linear(Linear { terms, sense, bound }) => {
            let terms = terms.iter().map(|&(var, weight)| (weight, bindings.of(var)));
            builder.linear(guard, terms, *sense, *bound)
        }
        Kind::Clause(facts) => builder.clause(facts.iter().map(atom)),
        Kind::Equivalence([a, b]) => builder.equivalence(atom(a), atom(b)),
        Kind::Parity(facts) => parity::install(builder, facts.iter().map(atom).collect()),
        Kind::Member(var, values) => builder.member(guard, view(var), values),
        Kind::Function(function, result) => {
            load_function(function.map(view), view(result), builder)
        }
        Kind::Global(global) => load_global(global.map(view), item.role, builder),
        Kind::Custom(_) => Ok(()),
    }
}

fn load_function(function: Function<View>, result: View, builder: &mut Builder) -> Outcome {
    match function {
        Function::Abs(x) => abs::install(builder, x, result),
        Function::Times(x, y) => times::install(builder, [x, y, result]),
        Function::Quotient(x, y) => division::install_quotient(builder, [x, y, result]),
        Function::Remainder(x, y) => division::install_remainder(builder, [x, y, result]),
        Function::Power(x, y) => power::install(builder, [x, y, result]),
        Function::Max(items) => maximum::install(builder, items, result),
        Function::Min(items) => {
            maximum::install(builder, items.into_iter().map(|item| -item).collect(), -result)
        }
        Function::Element { index, items } => element::install(builder, index, &items, result),
        Function::Count { items, value } => count::install(builder, &items, value, result),
    }
}

fn load_global(global: Global<View>, role: Role, builder: &mut Builder) -> Outcome {
    match global {
        Global::AllDifferent { items, exempt } => {
            all_different::install_except(builder, items, exempt)
        }
        Global::BinPacking(packing) => bins::install(builder, &packing),
        Global::Cardinality { counts, items, values } => {
            global_cardinality::install(builder, &items, &values, &counts)
        }
        Global::Circuit { successors, may_skip } => {
            circuit::install(builder, &successors, may_skip)
        }
        Global::Cumulative { starts, durations, demands, capacity } => {
            let tasks = tasks(&builder.state, &starts, &durations, &demands);
            cumulative::install(builder, tasks, capacity)
        }
        Global::Disjunctive { starts, durations, setups } => {
            let tasks = tasks(&builder.state, &starts, &durations, &[]);
            match role {
                Role::Implied => disjunctive::install_implied(builder, &tasks),
                _ => disjunctive::install(builder, tasks, setups),
            }
        }
        Global::Graph(graph) => graph::install(builder, &graph),
        Global::Inverse { forward, backward } => inverse::install(builder, &forward, &backward),
        Global::Lex { left, right, is_strict } => lex::install(builder, &left, &right, is_strict),
        Global::Predicate { items, test } => predicate::install(builder, &items, test),
        Global::Rectangles(rectangles) => rectangles::install(builder, rectangles)?
            .into_iter()
            .try_for_each(|shadows| load_global(shadows, Role::Implied, builder)),
        Global::Regular { items, automaton } => regular::install(builder, &items, &automaton),
        Global::Routes(routing) => routes::install(builder, routing),
        Global::Table { items, cells } => builder.table(&items, cells.chunks_exact(items.len())),
    }
}
