//! Finds the tasks of a flat model, the resources that they claim, and the precedences among them.
//!
//! A task is a start variable. What is read here only guides heuristics, so it may leave out or
//! misread a constraint without making any answer wrong.

use std::collections::HashMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::engine::store::{Bindings, Var, View};
use crate::load::Compiled;
use crate::model::{Function, Global, IntVar, Item, Kind, Linear, Role, Sense, Setups};

/// Views that are added up.
type Terms = SmallVec<[View; 3]>;

#[derive(Default)]
pub(crate) struct Schedule {
    pub tasks: Vec<Task>,
    pub resources: Vec<Resource>,
    pub precedences: Vec<Precedence>,
    /// The places of the items that are these resources.
    pub resource_items: FixedBitSet,
    /// The task that each variable starts.
    task_of: HashMap<Var, usize>,
}

/// A task without claims is a milestone, such as the makespan.
pub(crate) struct Task {
    pub start: View,
    pub claims: Vec<Claim>,
}

/// A task's use of a resource. It uses nothing where its duration or its demand is zero.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub resource: usize,
    /// The place of the claim among those of the resource.
    pub place: usize,
    pub duration: View,
    pub demand: View,
}

pub(crate) struct Resource {
    pub capacity: View,
    pub setups: Option<Arc<Setups>>,
}

/// One task starts at least the sum of `lag` after another starts.
pub(crate) struct Precedence {
    pub before: usize,
    pub after: usize,
    pub lag: Terms,
}

/// Whether the model has tasks that share a resource.
pub(crate) fn has_resources(model: &Compiled) -> bool {
    all_resources(model).next().is_some()
}

fn all_resources(model: &Compiled) -> impl Iterator<Item = (usize, &Item, &Global<IntVar>)> {
    model.items.active().filter_map(|(place, item)| match &item.kind {
        Kind::Global(global) => match (&**global, item.role) {
            (Global::Disjunctive { .. }, _) | (Global::Cumulative { .. }, Role::Required) => {
                Some((place, item, &**global))
            }
            _ => None,
        },
        _ => None,
    })
}

/// The stated resources, or if there are none, the machines that presolve has found in a model of
/// pairs. A machine with tasks of length zero is stated on a finer clock, just after an implied one
/// in the model's own times, and that is taken for it.
fn resource_items(model: &Compiled) -> Vec<(usize, &Global<IntVar>)> {
    let (mut stated, mut implied) = (Vec::new(), Vec::new());
    for (place, item, global) in all_resources(model) {
        if item.role != Role::Required {
            implied.push((item.id, (place, global)));
        } else if let Some((_, plain)) = implied.pop_if(|last| last.0 == item.id) {
            stated.push(plain);
        } else {
            stated.push((place, global));
        }
    }
    if stated.is_empty() { implied.into_iter().map(|found| found.1).collect() } else { stated }
}

impl Schedule {
    /// It is `None` without resources, or if one variable starts claims at different times.
    pub(crate) fn read(model: &Compiled) -> Option<Self> {
        let mut schedule = Self::default();
        let parents = has_resources(model).then(|| parents(model))?;
        for (place, global) in resource_items(model) {
            schedule.add_resource(global.map(|&var| model.bindings.operand(var)), &parents)?;
            schedule.resource_items.grow_and_insert(place);
        }
        schedule.add_precedences(model);
        Some(schedule)
    }

    /// The task that `var` starts.
    pub(crate) fn task_of(&self, var: Var) -> Option<usize> {
        self.task_of.get(&var).copied()
    }

    fn add_resource(&mut self, global: Global<View>, parents: &HashMap<Var, View>) -> Option<()> {
        let one = View::constant(1);
        let (starts, durations, demands, resource) = match global {
            Global::Disjunctive { starts, durations, setups } => {
                (starts, durations, Vec::new(), Resource { capacity: one, setups })
            }
            Global::Cumulative { starts, durations, demands, capacity } => {
                (starts, durations, demands, Resource { capacity, setups: None })
            }
            _ => return None,
        };
        for (place, (start, duration)) in starts.into_iter().zip(durations).enumerate() {
            let demand = demands.get(place).copied().unwrap_or(one);
            let is_optional = duration.var() != Var::ZERO || demand.var() != Var::ZERO;
            let parent = parents.get(&start.var()).filter(|_| is_optional && is_time(start));
            let start = parent.map_or(start, |&parent| parent + start.offset);
            let task = self.task_at(start).filter(|&task| self.tasks[task].start == start)?;
            let resource = self.resources.len();
            self.tasks[task].claims.push(Claim { resource, place, duration, demand });
        }
        self.resources.push(resource);
        Some(())
    }

    /// The task of the variable of `start`, which is made if it is new. Each constant is a new task.
    fn task_at(&mut self, start: View) -> Option<usize> {
        let new = self.tasks.len();
        let task = match start.var() {
            Var::ZERO => new,
            var if is_time(start) => *self.task_of.entry(var).or_insert(new),
            _ => return None,
        };
        self.tasks.extend((task == new).then(|| Task { start, claims: Vec::new() }));
        Some(task)
    }

    /// Adds the precedences that lead to or from a task, and the milestones that they pass.
    fn add_precedences(&mut self, model: &Compiled) {
        let ends = self.ends(model);
        let mut sums = Vec::new();
        for (_, item) in model.items.active().filter(|(_, item)| item.enforced_by.is_none()) {
            inequalities(item, &model.bindings, &mut sums);
        }
        let expand = |term: &View| match ends.get(&term.var()).filter(|_| is_time(*term)) {
            Some(end) => end.iter().copied().chain([View::constant(term.offset)]).collect(),
            None => Terms::from_slice(&[*term]),
        };
        let mut arcs: Vec<_> = sums
            .iter()
            .filter_map(|sum| self.as_arc(&sum.iter().flat_map(expand).collect::<Terms>()))
            .filter(|(_, after, _)| !ends.contains_key(&after.var()))
            .map(Some)
            .collect();
        let mut arcs_at = HashMap::<Var, Vec<usize>>::new();
        for (place, (before, after, _)) in arcs.iter().flatten().enumerate() {
            [before, after]
                .iter()
                .for_each(|end| arcs_at.entry(end.var()).or_default().push(place));
        }
        let mut reached = 0;
        while let Some(task) = self.tasks.get(reached) {
            for place in arcs_at.remove(&task.start.var()).unwrap_or_default() {
                arcs[place].take().and_then(|arc| self.add_precedence(arc));
            }
            reached += 1;
        }
    }

    fn add_precedence(&mut self, (from, to, mut lag): (View, View, Terms)) -> Option<()> {
        let (before, after) = (self.task_at(from)?, self.task_at(to)?);
        let shift = |time: View, task: usize| time.offset - self.tasks[task].start.offset;
        lag.push(View::constant(shift(from, before) - shift(to, after)));
        self.precedences.push(Precedence { before, after, lag });
        Some(())
    }

    /// For each variable that equals a task's start plus some length, those terms.
    fn ends(&self, model: &Compiled) -> HashMap<Var, Terms> {
        let equations = model.items.active().filter_map(|(_, item)| match &item.kind {
            Kind::Linear(linear) if linear.sense == Sense::Equal && item.enforced_by.is_none() => {
                terms(linear, &model.bindings)
            }
            _ => None,
        });
        let ends = equations.filter_map(|sum| {
            let negated: Terms = sum.iter().map(|&term| -term).collect();
            let is_end = |(start, end, _): &(View, View, Terms)| {
                self.is_start(*start) && !self.is_start(*end)
            };
            let (start, end, mut length) =
                [sum, negated].iter().filter_map(|sum| self.as_arc(sum)).find(is_end)?;
            length.push(start - end.offset);
            Some((end.var(), length))
        });
        ends.collect()
    }

    fn is_start(&self, term: View) -> bool {
        is_time(term) && self.task_of.contains_key(&term.var())
    }

    /// Reads `sum <= 0` as `before + lag <= after`. Where several terms could be a time, only a
    /// task's start is taken for one.
    fn as_arc(&self, sum: &[View]) -> Option<(View, View, Terms)> {
        let time = |sign: fn(View) -> View| {
            let times = (0..sum.len()).filter(|&place| is_time(sign(sum[place])));
            only(times.clone().filter(|&place| self.is_start(sign(sum[place])))).or(only(times))
        };
        let (before, after) = (time(|term| term)?, time(|term| -term)?);
        let rest = (0..sum.len()).filter(|&place| place != before && place != after);
        let lag: Terms = rest.map(|place| sum[place]).collect();
        let has_other_task = lag.iter().any(|term| self.task_of.contains_key(&term.var()));
        (!has_other_task && sum[before].var() != sum[after].var())
            .then(|| (sum[before], -sum[after], lag))
    }
}

/// For each start that equals another variable under a condition, as an alternative's does, that
/// variable in its terms. The later variable is taken for the alternative's.
fn parents(model: &Compiled) -> HashMap<Var, View> {
    let parents = model.items.active().filter_map(|(_, item)| {
        let Kind::Linear(linear @ Linear { sense: Sense::Equal, .. }) = &item.kind else {
            return None;
        };
        let sum = item
            .enforced_by
            .filter(|_| linear.terms.len() == 2)
            .and(terms(linear, &model.bindings))?;
        let [a, b, constant] = sum[..] else { return None };
        let (a, b) = if is_time(a) { (a + constant.offset, -b) } else { (b + constant.offset, -a) };
        let (parent, child) = if a.var() < b.var() { (a, b) } else { (b, a) };
        (is_time(a) && is_time(b)).then_some((child.var(), parent - child.offset))
    });
    parents.collect()
}

/// Adds the sums that `item` keeps at or below zero.
fn inequalities(item: &Item, bindings: &Bindings, sums: &mut Vec<Terms>) {
    match &item.kind {
        Kind::Linear(linear) if linear.sense == Sense::AtMost => {
            sums.extend(terms(linear, bindings));
        }
        Kind::Function(function, result) => {
            if let Function::Max(items) = &**function {
                let below = |&item| {
                    Terms::from_slice(&[bindings.operand(item), -bindings.operand(*result)])
                };
                sums.extend(items.iter().map(below));
            }
        }
        _ => {}
    }
}

/// The terms of `linear` less its bound, if they are all small enough to add up freely.
fn terms(linear: &Linear, bindings: &Bindings) -> Option<Terms> {
    let small = |number: i128| i64::try_from(number).ok().filter(|number| number.abs() < 1 << 48);
    let weighted = linear.terms.iter().map(|&(var, weight)| {
        let (view, factor) = (bindings.of(var), i128::from(weight).abs());
        let (scale, offset) = (i128::from(view.scale) * factor, i128::from(view.offset) * factor);
        let view = View { scale: small(scale)?, offset: small(offset)?, ..view };
        Some(if weight < 0 { -view } else { view })
    });
    weighted.chain([small(-linear.bound).map(View::constant)]).collect()
}

/// Whether `view` is a variable, perhaps shifted.
fn is_time(view: View) -> bool {
    view.scale == 1 && !view.side.is_negated() && view.var() != Var::ZERO
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
