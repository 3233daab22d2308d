//! A flat model: its variables with their domains, and then its items.

use std::fmt;

use super::{
    Phrase, Precedence, Printer, commas, comparison, connect, domain, function, list, sum,
};
use crate::model::{FlatFact, Global, Item, Kind, Linear, Sense, VarId};

impl fmt::Display for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let model = self.0;
        for var in (1..model.var_count() as u32).map(VarId) {
            writeln!(f, "{} in {}", self.var(var).text, self.values(var))?;
        }
        for (_, item) in model.items.active() {
            if let Some(name) = model.name(item.id) {
                write!(f, "{name}: ")?;
            }
            writeln!(f, "{}", self.item(item))?;
        }
        for soft in &model.legend.soft {
            let flag = self.view(soft.holds.int()).text;
            writeln!(f, "{}: {flag}, or else a penalty of {}", soft.name, soft.weight)?;
        }
        Ok(())
    }
}

impl Printer<'_> {
    fn values(self, var: VarId) -> String {
        let values = self.0.domain(var);
        let symbols = self.0.legend.name(var).map_or(0, |name| name.symbols.len());
        if symbols > 0 && values.size() <= symbols as u64 {
            format!("{{{}}}", commas(values.values().map(|value| self.value(var, value))))
        } else {
            domain(values)
        }
    }

    fn item(self, item: &Item) -> String {
        let body = self.kind(&item.kind).text;
        match item.enforced_by {
            Some(guard) => format!("{} -> {body}", self.fact(guard).text),
            None => body,
        }
    }

    fn kind(self, kind: &Kind) -> Phrase {
        let join = |facts: &[FlatFact], connective| {
            connect(facts.iter().map(|&fact| self.fact(fact)), connective, false)
        };
        match kind {
            Kind::Linear(Linear { terms, sense, bound }) => {
                let total = sum(terms.iter().map(|&(var, weight)| (weight, self.var(var))), 0);
                let sign = match sense {
                    Sense::AtMost => "<=",
                    Sense::Equal => "==",
                    Sense::NotEqual => "!=",
                };
                comparison(&total.text, sign, &bound.to_string())
            }
            Kind::Clause(facts) => join(facts, " | "),
            Kind::Equivalence(facts) => join(facts, " <-> "),
            Kind::Parity(facts) => join(facts, " ^ "),
            Kind::Member(var, values) => comparison(&self.view(*var).text, "in", &domain(values)),
            Kind::Function(applied, result) => {
                let value = function(&applied.map(|&argument| self.view(argument)));
                comparison(&self.view(*result).text, "==", &value.text)
            }
            Kind::Global(global) => {
                let arguments = arguments(&global.map(|&operand| self.view(operand)));
                Precedence::Atom.of(format!("{}({})", global.name(), arguments.join(", ")))
            }
            Kind::Custom(custom) => Precedence::Atom.of(custom.name),
        }
    }
}

/// Tables and automata can be huge, so only their sizes are given.
fn arguments(global: &Global<Phrase>) -> Vec<String> {
    match global {
        Global::AllDifferent { items, exempt } if !exempt.is_empty() => {
            vec![list(items), format!("except {}", domain(exempt))]
        }
        Global::AllDifferent { items, .. }
        | Global::Circuit { successors: items, .. }
        | Global::Predicate { items, .. } => vec![list(items)],
        Global::BinPacking(packing) => packing.arguments(),
        Global::Graph(graph) => graph.arguments(),
        Global::Rectangles(rectangles) => rectangles.arguments(),
        Global::Cardinality { counts, items, values } => {
            vec![list(items), format!("{values:?}"), list(counts)]
        }
        Global::Cumulative { starts, durations, demands, capacity } => {
            vec![list(starts), list(durations), list(demands), capacity.text.clone()]
        }
        Global::Disjunctive { starts, durations, setups: Some(setups) } => {
            vec![list(starts), list(durations), format!("set-up families: {:?}", setups.families)]
        }
        Global::Disjunctive { starts: first, durations: second, setups: None }
        | Global::Inverse { forward: first, backward: second }
        | Global::Lex { left: first, right: second, .. } => vec![list(first), list(second)],
        Global::Regular { items, automaton } => {
            vec![list(items), format!("transitions: {}", automaton.transitions.len())]
        }
        Global::Routes(routing) => {
            let lists = [&routing.next, &routing.is_first, &routing.arrivals].map(|all| list(all));
            [&lists[..], &[routing.used.text.clone(), routing.cost.text.clone()]].concat()
        }
        Global::Table { items, cells } => {
            vec![list(items), format!("rows: {}", cells.len() / items.len())]
        }
    }
}
