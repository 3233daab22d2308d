//! Splitting open variables into components that no live constraint joins, each with an exact key.

use std::ops::Range;

use super::order::{dissect, sweep};
use super::renaming::Renaming;
use super::residual::{Rule, write};
use crate::engine::propagate::{Engine, Lists};
use crate::engine::store::{State, Var};
use crate::load::Compiled;
use crate::parameters::counting::{OPERAND_COST, VARIABLE_COST};

/// The open variables that some constraints join, in the order of decisions.
#[derive(Clone, Default)]
pub(super) struct Component {
    pub vars: Vec<Var>,
    /// Its variables with their domains, and what is left of each live constraint that has a fixed one.
    pub key: Vec<u8>,
}

/// What some open variables fall into.
#[derive(Clone, Default)]
pub(super) struct Split {
    /// The variables that no live constraint has.
    pub free: Vec<Var>,
    pub components: Vec<Component>,
}

pub(super) struct Splitter {
    rules: Vec<Rule>,
    /// For each rule, whether it holds under any renaming of the values.
    is_anonymous: Vec<bool>,
    renaming: Renaming,
    scopes: Lists<Var>,
    uses: Lists<u32>,
    /// For each rule, the last split that has looked at it.
    stamps: Vec<u64>,
    splits: u64,
    nodes: Vec<Node>,
    /// The live rules with a fixed variable, each with an open one and its part of `residuals`.
    touched: Vec<(u32, Var, Range<usize>)>,
    residuals: Vec<u8>,
}

/// A variable in a union-find forest.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: Var,
    is_bound: bool,
    /// Whether it stands for a live rule that tells some values apart.
    is_named: bool,
    /// If it is a root, the place of its component once that has one.
    component: Option<u32>,
}

impl Splitter {
    /// One rule joins all the variables if `is_whole`, or if the engine has variables that
    /// serve several items at once.
    pub(super) fn new(model: &Compiled, engine: &Engine, is_whole: bool) -> Self {
        let (mut rules, mut scopes) = (Vec::new(), Lists::default());
        let mut own_vars = model.own_vars.iter().peekable();
        for (place, item, mut scope) in super::scopes(model, engine) {
            scope.extend(
                own_vars
                    .next_if(|own| own.0 == place)
                    .into_iter()
                    .flat_map(|own| own.1.clone().map(Var)),
            );
            rules.push(Rule::new(item, &model.bindings));
            scopes.push(scope);
        }
        let count = engine.state.var_count();
        if is_whole || count != model.item_vars {
            rules.push(Rule::OPAQUE);
            scopes.push(engine.state.vars());
        }
        let pairs = scopes
            .iter()
            .zip(0..)
            .flat_map(|(scope, rule)| scope.iter().map(move |var| (var.index(), rule)));
        let uses = Lists::grouped(count, pairs);
        let mut renaming = Renaming::new(count);
        let adopt = |(rule, scope): (&Rule, &[Var])| {
            rule.differing().is_some_and(|items| renaming.adopt(&items, scope))
        };
        Self {
            is_anonymous: rules.iter().zip(scopes.iter()).map(adopt).collect(),
            renaming,
            uses,
            stamps: vec![0; rules.len()],
            rules,
            scopes,
            splits: 0,
            nodes: vec![Node::default(); count],
            touched: Vec::new(),
            residuals: Vec::new(),
        }
    }

    /// Makes components with equal keys have the very same solutions, and not only as many.
    pub(super) fn keep_names(&mut self) {
        self.is_anonymous.fill(false);
    }

    /// All the variables, in the order of decisions.
    pub(super) fn order(&self, state: &State) -> Vec<Var> {
        dissect(&sweep(&self.scopes, &self.uses), &self.scopes, state)
    }

    /// Splits those of `vars` that are open. No live constraint may join them to others.
    pub(super) fn split(&mut self, vars: &[Var], engine: &mut Engine) -> Split {
        let state = &engine.state;
        let open = Vec::from_iter(vars.iter().copied().filter(|&var| !state.slot(var).is_fixed()));
        let work = self.join(&open, state);
        let mut split = Split::default();
        for &var in &open {
            if !self.nodes[var.index()].is_bound {
                split.free.push(var);
                continue;
            }
            let (root, fresh) = (self.root(var), split.components.len());
            let place = *self.nodes[root.index()].component.get_or_insert(fresh as u32) as usize;
            split.components.resize_with(fresh.max(place + 1), Component::default);
            split.components[place].vars.push(var);
        }
        split.components.iter_mut().for_each(|component| self.write_domains(component, state));
        for (rule, var, residual) in std::mem::take(&mut self.touched) {
            let root = self.root(var);
            let place =
                self.nodes[root.index()].component.expect("a live rule binds its variables");
            let key = &mut split.components[place as usize].key;
            write(key, rule);
            write(key, residual.len() as u64);
            key.extend(&self.residuals[residual]);
        }
        engine.budget.spend_much((OPERAND_COST * work + VARIABLE_COST * (vars.len() + 4)) as u64);
        split
    }

    fn write_domains(&mut self, Component { vars, key }: &mut Component, state: &State) {
        let mut last = 0;
        for var in vars.iter().map(|var| i64::from(var.0)) {
            write(key, var - std::mem::replace(&mut last, var));
        }
        // No variable differs from the one before it by zero, so this ends their list.
        key.push(0);
        let is_named = vars.iter().any(|var| self.nodes[var.index()].is_named);
        if is_named || !self.renaming.describe(vars, state, key) {
            // A renamed key has its number of values here.
            key.push(0);
            vars.iter().for_each(|&var| write_domain(key, var, state));
        }
    }

    /// Joins the `open` variables of each live rule, and returns about how many operands that has read.
    fn join(&mut self, open: &[Var], state: &State) -> usize {
        self.splits += 1;
        self.residuals.clear();
        open.iter()
            .for_each(|&var| self.nodes[var.index()] = Node { parent: var, ..Node::default() });
        let mut work = 0;
        for &var in open {
            for place in 0..self.uses[var.index()].len() {
                let rule = self.uses[var.index()][place] as usize;
                if std::mem::replace(&mut self.stamps[rule], self.splits) != self.splits {
                    work += self.rules[rule].cost(&self.scopes[rule]);
                    self.join_by(rule, var, state);
                }
            }
        }
        work
    }

    fn join_by(&mut self, rule: usize, var: Var, state: &State) {
        let start = self.residuals.len();
        if !self.rules[rule].describe(&self.scopes[rule], state, &mut self.residuals) {
            return;
        }
        let (root, mut is_touched) = (self.root(var), false);
        for place in 0..self.scopes[rule].len() {
            let other = self.scopes[rule][place];
            if state.slot(other).is_fixed() {
                is_touched = true;
            } else {
                let own_root = self.root(other);
                self.nodes[own_root.index()].parent = root;
                self.nodes[other.index()].is_bound = true;
            }
        }
        let has_residual = self.residuals.len() > start;
        self.nodes[var.index()].is_named |= has_residual || !self.is_anonymous[rule];
        self.touched.extend(is_touched.then_some((rule as u32, var, start..self.residuals.len())));
    }

    fn root(&mut self, mut var: Var) -> Var {
        while self.nodes[var.index()].parent != var {
            let grandparent = self.nodes[self.nodes[var.index()].parent.index()].parent;
            self.nodes[var.index()].parent = grandparent;
            var = grandparent;
        }
        var
    }
}

fn write_domain(key: &mut Vec<u8>, var: Var, state: &State) {
    if state.slot(var).is_word() {
        return write(key, state.slot(var).word());
    }
    state
        .domain(var)
        .ranges()
        .flat_map(|range| [*range.start(), *range.end()])
        .for_each(|end| write(key, end));
    write(key, -1);
}

impl Component {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.vars[..]) + self.key.len()
    }
}
