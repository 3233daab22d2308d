//! Local search for any model, by weighted violations (Davies, Didier and Perron, 2024).
//!
//! Only the decisions move, and the defined variables are computed from them. Each step makes the best
//! of a few moves that touch a broken constraint. Where none helps, the broken ones gain weight. A
//! better objective than the best is one more constraint.

mod chains;
mod moves;
mod values;
mod violation;

use moves::{Move, Moves};
use values::Values;

use super::sandbox::Sandbox;
use super::{Step, Subsolver, Turn};
use crate::engine::store::{Atom, State, Var, View};
use crate::model::{Error, Limit, Sense};
use crate::parameters::local_search::{
    LEAST_SAMPLE, LEAST_SCORE, MAX_REPAIRS, MAX_WIDTH, MOVE_SAMPLE, WEIGHT_DECAY, WEIGHT_LIFETIME,
};
use crate::random::Random;
use crate::structure::network::{Duty, Network, Node, Test};

struct LocalSearch {
    values: Values,
    moves: Moves,
    root: State,
    /// The nodes that may be broken, and whether each node is among them.
    broken: Vec<usize>,
    is_listed: Vec<bool>,
    /// What each node's weight starts at and grows by.
    units: Vec<f64>,
    raises: u64,
    /// The objective of the best solution that it has seen.
    seen: Option<i64>,
    /// The fewest nodes that were broken at once: in all, and before this time slice.
    fewest_broken: [usize; 2],
    random: Random,
}

pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    // These domains know no bound of the objective, so that the best solution lies within them.
    let (model, objective) = (&turn.problem.model, turn.problem.objective());
    let Sandbox { engine, .. } = Sandbox::at_root(turn)?;
    let state = Some(&engine.state)
        .filter(|state| state.vars().all(|var| state.slot(var).max() < MAX_WIDTH))?;
    let mut network = Some(Network::read(model, state, objective))
        .filter(|it| it.is_whole && !it.decisions.is_empty())?;
    // The last node asks for a better objective, once there is one to beat.
    let terms = Vec::from_iter(objective.map(|view| (view.var(), view.side.orient(1))));
    network.inputs.push(terms.iter().map(|term| term.0));
    network.nodes.push(Node {
        test: Test::Linear { terms, sense: Sense::AtMost, bound: 1 << 61 },
        duty: Duty::Checks(Atom::TRUE),
    });
    let is_dormant = chains::shorten(&mut network, state.var_count());
    let units: Vec<f64> = network.nodes.iter().map(|node| unit(node, state)).collect();
    let mut values = Values::new(network, state, &is_dormant);
    values.weights.clone_from(&units);
    for var in state.vars() {
        values.set(var, state.min(var.into()));
    }
    let mut search = LocalSearch {
        moves: Moves::new(&values, model),
        broken: Vec::new(),
        is_listed: vec![false; units.len()],
        values,
        root: engine.state,
        units,
        raises: 0,
        seen: None,
        fewest_broken: [0; 2],
        random: Random::new(turn.problem.seed),
    };
    search.commit();
    search.fewest_broken = [search.broken.len(); 2];
    turn.engine.budget.spend_much(turn.engine.size() as u64);
    Some(Box::new(search))
}

/// A sum is broken by one unit if its typical term must change by one value.
fn unit(node: &Node, state: &State) -> f64 {
    let Test::Linear { terms, .. } = &node.test else { return 1.0 };
    let sizes = terms
        .iter()
        .map(|&(var, weight)| weight.abs() as f64 * (state.slot(var).size() as f64 - 1.0).sqrt());
    terms.len().max(1) as f64 / sizes.sum::<f64>().max(1.0)
}

impl LocalSearch {
    /// Works out and keeps the values that were set.
    fn commit(&mut self) {
        self.values.settle(&self.root);
        for node in self.values.keep() {
            self.broken
                .extend((!std::mem::replace(&mut self.is_listed[node], true)).then_some(node));
        }
        self.values.work += self.broken.len() as u64 / 4;
        self.broken.retain(|&node| {
            self.is_listed[node] = self.values.violation(node) > 0;
            self.is_listed[node]
        });
        self.fewest_broken[0] = self.fewest_broken[0].min(self.broken.len());
    }

    /// Goes to the best solution, and asks for a better one.
    fn follow_best(&mut self, turn: &Turn) {
        let Some((best, objective)) = turn.shared.best().zip(turn.problem.objective()) else {
            return;
        };
        for place in 0..self.values.network.decisions.len() {
            let var = self.values.network.decisions[place];
            self.values.set(var, best.of_var(var));
        }
        self.commit();
        self.aim_lower(objective);
    }

    /// Asks for a lesser objective than the current values have.
    fn aim_lower(&mut self, objective: View) {
        let (goal, value) = (self.units.len() - 1, self.values.of(objective.var()));
        if let Test::Linear { bound, .. } = &mut self.values.network.nodes[goal].test {
            *bound = objective.side.orient(value) - 1;
        }
        self.values.wake(goal);
        self.commit();
    }

    fn make(&mut self, step: &[(Var, i64)]) {
        step.iter().for_each(|&(var, value)| self.values.set(var, value));
    }

    /// Tries a move for a broken node, and then moves that repair what that breaks. It updates `best`
    /// with each sequence that does better.
    fn try_move(&mut self, best: &mut Option<(f64, Move)>) {
        let node = self.broken[self.random.place(self.broken.len())];
        let mut next = self.moves.draw(node, &self.values, &self.root, &mut self.random);
        let (mut growth, mut sequence) = (0.0, Move::new());
        for _ in 0..=MAX_REPAIRS {
            self.values.work += 16;
            let is_new =
                |step: &Move| step.iter().all(|new| sequence.iter().all(|old| old.0 != new.0));
            let Some(step) = next.filter(is_new) else { break };
            self.make(&step);
            growth += self.values.settle(&self.root);
            sequence.extend(step);
            if best.as_ref().is_none_or(|best| growth < best.0) {
                *best = Some((growth, sequence.clone()));
            }
            let casualty = self.values.casualty.filter(|_| growth >= 0.0);
            next = casualty.and_then(|node| {
                self.moves.repair(node, &self.values, &self.root, &mut self.random)
            });
        }
        self.values.undo();
    }

    fn iterate(&mut self) {
        let mut best = None;
        for tried in 1..=MOVE_SAMPLE {
            self.try_move(&mut best);
            if tried >= LEAST_SAMPLE && best.as_ref().is_some_and(|best| best.0 < 0.0) {
                break;
            }
        }
        if let Some((_, step)) = best.as_ref().filter(|best| best.0 <= 0.0) {
            self.make(step);
            self.commit();
        }
        if best.is_none_or(|best| best.0 >= 0.0) {
            self.raise_weights();
        }
    }

    /// Old raises fade, so that the weights show where the search is stuck now.
    fn raise_weights(&mut self) {
        self.broken.iter().for_each(|&node| self.values.weights[node] += self.units[node]);
        self.values.work += self.broken.len() as u64;
        self.raises += self.broken.len() as u64;
        if self.raises > WEIGHT_LIFETIME * self.units.len() as u64 {
            let weights = self.values.weights.iter_mut().zip(&self.units);
            weights.for_each(|(weight, unit)| *weight = unit.max(*weight * WEIGHT_DECAY));
            self.raises = 0;
        }
    }
}

impl Subsolver for LocalSearch {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        if std::mem::replace(&mut self.seen, turn.shared.cost()) != self.seen {
            self.follow_best(turn);
        }
        // The first solution is offered at once, and later ones at the end of each time slice.
        let mut best = None;
        while turn.work_left() > 0 && (best.is_none() || self.seen.is_some()) {
            if self.broken.is_empty() {
                let fix = |&var: &Var| var.is(self.values.of(var));
                best = Some(Vec::from_iter(self.values.network.decisions.iter().map(fix)));
                self.values.work += self.values.network.decisions.len() as u64 / 4;
                turn.problem.objective().inspect(|&objective| self.aim_lower(objective));
            } else {
                self.iterate();
            }
            turn.engine.budget.spend_much(std::mem::take(&mut self.values.work));
            turn.engine.budget.check_if_due().map_err(Limit::error)?;
        }
        let Some(best) = best else { return Ok(Step::Paused) };
        let step = turn.try_candidate(&best)?;
        if step == Step::Found {
            self.seen = turn.problem.objective().map(|objective| turn.engine.state.min(objective));
        }
        // The engine refuses a candidate only for a dormant node, or for a rule that the nodes misread.
        if step == Step::Paused && self.seen == turn.shared.cost() {
            if !self.values.rouse() {
                return Ok(Step::Retired);
            }
            self.commit();
            self.follow_best(turn);
        }
        Ok(step)
    }

    /// Until there is a solution, this is the share of the broken nodes that the slice has mended for good.
    fn progress(&mut self, turn: &Turn) -> f64 {
        let [now, before] = self.fewest_broken;
        self.fewest_broken[1] = now;
        let mended = 1.0 - now as f64 / before.max(1) as f64;
        if turn.shared.cost().is_some() { 0.0 } else { mended.sqrt().max(LEAST_SCORE) }
    }
}
