//! Global constraints, as the predicates of Ferz's MiniZinc library.

use super::Obstacle;
use super::syntax::{array, list, set};
use super::writer::{Term, Writer};
use crate::model::{Automaton, Domain, Global, IntVar, MAX_VALUE, MIN_VALUE};

pub(super) const VAR: &str = "var int";
pub(super) const VARS: &str = "array [int] of var int";
pub(super) const INT: &str = "int";
pub(super) const INTS: &str = "array [int] of int";
const SET: &str = "set of int";
const SETS: &str = "array [int] of set of int";

/// FlatZinc has an entry for each state and symbol of an automaton, however few transitions it has.
const MAX_AUTOMATON_ENTRIES: usize = 1 << 24;

impl Writer<'_> {
    pub(super) fn global(&mut self, global: &Global<IntVar>) -> Result<(), Obstacle> {
        match global {
            Global::AllDifferent { items, exempt } => self.all_different(items, exempt),
            Global::BinPacking(packing) => self.bin_packing(packing),
            Global::Cardinality { counts, items, values } => {
                let (items, counts) = (self.operands(items), self.operands(counts));
                let values = array(values.iter());
                self.call_own(
                    "global_cardinality",
                    &[(VARS, "x", &items), (INTS, "values", &values), (VARS, "counts", &counts)],
                );
            }
            Global::Circuit { successors, .. } => {
                let successors = self.operands(successors);
                self.call_own(global.name(), &[(VARS, "x", &successors), (INT, "first", "0")]);
            }
            Global::Cumulative { starts, durations, demands, capacity } => {
                let lists = [starts, durations, demands].map(|views| self.operands(views));
                let arguments = [
                    (VARS, "start", &*lists[0]),
                    (VARS, "duration", &lists[1]),
                    (VARS, "demand", &lists[2]),
                    (VAR, "capacity", &self.operand(*capacity)),
                ];
                self.call_own("cumulative", &arguments);
            }
            Global::Disjunctive { starts, durations, setups: Some(setups) } => {
                let arguments = [
                    (VARS, "start", &*self.operands(starts)),
                    (VARS, "duration", &self.operands(durations)),
                    (INTS, "family", &array(&setups.families)),
                    (INTS, "setup", &array(setups.times.iter())),
                ];
                self.call_own("disjunctive_setups", &arguments);
            }
            Global::Disjunctive { starts, durations, setups: None } => {
                let (starts, durations) = (self.operands(starts), self.operands(durations));
                let arguments = [(VARS, "start", &*starts), (VARS, "duration", &durations)];
                self.call_own("disjunctive", &arguments);
            }
            Global::Graph(graph) => self.graph(graph),
            Global::Inverse { forward, backward } => {
                let (f, g) = (self.operands(forward), self.operands(backward));
                self.call_own(
                    "inverse",
                    &[
                        (VARS, "f", &f),
                        (INT, "f_first", "0"),
                        (VARS, "g", &g),
                        (INT, "g_first", "0"),
                    ],
                );
            }
            Global::Lex { left, right, is_strict } => {
                let (left, right) = (self.operands(left), self.operands(right));
                let name = if *is_strict { "lex_less" } else { "lex_lesseq" };
                self.call_own(name, &[(VARS, "x", &left), (VARS, "y", &right)]);
            }
            Global::Predicate { .. } => return Err("it is a closure".to_owned()),
            Global::Rectangles(rectangles) => self.rectangles(rectangles),
            Global::Regular { items, automaton } => self.regular(items, automaton)?,
            Global::Routes(_) => return Err("FlatZinc has no routes of a fleet".to_owned()),
            Global::Table { items, cells } => {
                let rows = cells.chunks(items.len()).filter(|row| row.iter().all(is_in_range));
                let (items, cells) = (self.operands(items), array(rows.flatten()));
                self.call_own("table", &[(VARS, "x", &items), (INTS, "cells", &cells)]);
            }
        }
        Ok(())
    }

    fn all_different(&mut self, items: &[IntVar], exempt: &Domain) {
        let exempt = exempt.intersection(&Domain::from(..));
        let Some((least, _)) = exempt.bounds() else {
            let items = self.operands(items);
            return self.call_own("all_different", &[(VARS, "x", &items)]);
        };
        let (items, exempt) = match set(&exempt) {
            Some(listed) => (self.operands(items), listed),
            None => {
                (array(items.iter().map(|&item| self.merged(item, &exempt, least))), list([least]))
            }
        };
        self.call_own("all_different_except", &[(VARS, "x", &items), (SET, "exempt", &exempt)]);
    }

    /// A variable that equals `view`, but is `substitute` where that has one of `values`.
    fn merged(&mut self, view: IntVar, values: &Domain, substitute: i64) -> Term {
        let ((min, max), is_member) = (self.bounds(view), self.membership(view, values));
        let merged = self.new_int(min.min(substitute)..=max.max(substitute));
        let (term, substitute) = (self.operand(view), substitute.to_string());
        let is_kept = self.reify("int_eq", &[&merged, &term]);
        let is_replaced = self.reify("int_eq", &[&merged, &substitute]);
        self.call("bool_clause", &[&array([&is_kept, &is_member]), "[]"]);
        self.call("bool_le", &[&is_member, &is_replaced]);
        merged
    }

    /// FlatZinc numbers the states and the symbols from 1, and rejects by the state 0.
    fn regular(&mut self, items: &[IntVar], automaton: &Automaton) -> Result<(), Obstacle> {
        let transitions = || automaton.transitions.iter().filter(|step| is_in_range(&step.1));
        let mut symbols: Vec<i64> =
            Domain::from_iter(transitions().map(|step| step.1)).values().collect();
        if symbols.is_empty() {
            symbols.push(0);
        }
        let entries = automaton.states.saturating_mul(symbols.len());
        if entries > MAX_AUTOMATON_ENTRIES {
            return Err(format!("its states times its symbols exceed {MAX_AUTOMATON_ENTRIES}"));
        }
        let mut targets = vec![Vec::new(); entries];
        for &(from, symbol, to) in transitions() {
            let column = symbols.partition_point(|&other| other < symbol);
            targets[from * symbols.len() + column].push(to + 1);
        }
        let (name, kind, next) = if targets.iter().all(|entry| entry.len() <= 1) {
            ("regular", INTS, array(targets.iter().map(|entry| entry.first().unwrap_or(&0))))
        } else {
            ("regular_nfa", SETS, array(targets.iter().map(list)))
        };
        let arguments = [
            (VARS, "x", &*array(items.iter().map(|&item| self.place_among(item, &symbols)))),
            (INT, "states", &automaton.states.to_string()),
            (INT, "symbols", &symbols.len().to_string()),
            (kind, "next", &next),
            (INT, "start", &(automaton.start + 1).to_string()),
            (SET, "accepting", &list(automaton.accepting.iter().map(|state| state + 1))),
        ];
        self.call_own(name, &arguments);
        Ok(())
    }

    /// A variable for the place of `view` among the ascending `symbols`, counted from 1.
    fn place_among(&mut self, view: IntVar, symbols: &[i64]) -> Term {
        let count = symbols.len() as i64;
        if symbols.last() == Some(&(symbols[0] + count - 1)) {
            return self.shifted(view, 1 - symbols[0], 1..=count);
        }
        let (place, term) = (self.new_int(1..=count), self.operand(view));
        self.call("array_int_element", &[&place, &array(symbols), &term]);
        place
    }
}

fn is_in_range(value: &i64) -> bool {
    (MIN_VALUE..=MAX_VALUE).contains(value)
}
