//! The annotations of the solve item.

use ferz_csp::{Branching, Fact, MAX_VALUE, MIN_VALUE, Restarts, ValueOrder, VarOrder};

use super::Variables;
use crate::program::{Annotation, Term};
use crate::unbounded::Interval;

#[derive(Debug, Default)]
pub(crate) struct Search {
    pub branching: Option<Branching>,
    pub restarts: Option<Restarts>,
    pub warm_start: Vec<Fact>,
    /// The names that were not understood.
    pub ignored: Vec<String>,
}

impl Search {
    pub(super) fn read(&mut self, annotation: &Annotation, variables: &Variables) {
        let (name, arguments) = match annotation {
            Annotation::Call(name, arguments) => (name.as_str(), &arguments[..]),
            Annotation::List(items) => {
                return items.iter().for_each(|item| self.read(item, variables));
            }
            _ => return,
        };
        let count = |annotation: &Annotation| number(annotation).unwrap_or(1.0) as u64;
        match (name, arguments) {
            ("seq_search" | "warm_start_array", [stages]) => self.read(stages, variables),
            ("int_search" | "bool_search", [Annotation::Term(vars), var, value, ..]) => {
                let var = self.choice(var, var_choice).unwrap_or(VarOrder::InputOrder);
                let value = self.choice(value, value_choice).unwrap_or(ValueOrder::Min);
                let vars = vars.scalars().iter().filter_map(|term| match *term {
                    Term::Var(place) => Some(&variables.declared[place as usize]),
                    _ => None,
                });
                let vars = vars.filter(|declared| has_first_value(declared.interval, value));
                let vars = vars.map(|declared| declared.var);
                self.branching = Some(
                    self.branching
                        .take()
                        .unwrap_or_default()
                        .then(Branching::new(vars, var, value)),
                );
            }
            ("warm_start", [Annotation::Term(vars), values]) => {
                let pairs = vars.scalars().iter().zip(optional_numbers(values));
                self.warm_start.extend(pairs.filter_map(|pair| match pair {
                    (&Term::Var(place), Some(value)) => {
                        Some(variables.declared[place as usize].var.is(value))
                    }
                    _ => None,
                }));
            }
            ("restart_none", []) => self.restarts = Some(Restarts::Never),
            ("restart_luby", [unit]) => self.restarts = Some(Restarts::Luby(count(unit))),
            ("restart_linear", [unit]) => self.restarts = Some(Restarts::Linear(count(unit))),
            // The allowance then grows by one failure at a time, which keeps the search complete.
            ("restart_constant", [first]) => {
                self.restarts = Some(Restarts::Geometric { first: count(first), factor: 1.0 });
            }
            ("restart_geometric", [factor, first]) => {
                self.restarts = Some(Restarts::Geometric {
                    first: count(first),
                    factor: number(factor).unwrap_or(1.0),
                });
            }
            _ => self.ignore(name),
        }
    }

    fn choice<T>(&mut self, annotation: &Annotation, lookup: fn(&str) -> Option<T>) -> Option<T> {
        let Annotation::Call(name, _) = annotation else { return None };
        let choice = lookup(name);
        if choice.is_none() {
            self.ignore(name);
        }
        choice
    }

    fn ignore(&mut self, name: &str) {
        const MAX_NAMED: usize = 20;
        if !name.is_empty()
            && self.ignored.len() < MAX_NAMED
            && !self.ignored.iter().any(|known| known == name)
        {
            self.ignored.push(name.to_owned());
        }
    }
}

/// Whether the value that `order` tries first exists. A variable without a least value, say, is
/// left to the default search, which starts near zero.
fn has_first_value(Interval { min, max }: Interval, order: ValueOrder) -> bool {
    match order {
        ValueOrder::Min | ValueOrder::Split | ValueOrder::FirstInterval => MIN_VALUE <= min,
        ValueOrder::Max | ValueOrder::ReverseSplit => max <= MAX_VALUE,
        _ => MIN_VALUE <= min && max <= MAX_VALUE,
    }
}

/// The elements of an array in which some may be absent.
fn optional_numbers(annotation: &Annotation) -> Vec<Option<i64>> {
    match annotation {
        Annotation::Term(array) => array.scalars().iter().map(Term::number).collect(),
        Annotation::List(items) => items.iter().flat_map(optional_numbers).collect(),
        _ => vec![None],
    }
}

fn number(annotation: &Annotation) -> Option<f64> {
    match *annotation {
        Annotation::Term(Term::Float(value)) => Some(value),
        Annotation::Term(Term::Int(value)) => Some(value as f64),
        _ => None,
    }
}

fn var_choice(name: &str) -> Option<VarOrder> {
    Some(match name {
        "input_order" => VarOrder::InputOrder,
        "first_fail" => VarOrder::FirstFail,
        "anti_first_fail" => VarOrder::AntiFirstFail,
        "smallest" => VarOrder::Smallest,
        "largest" => VarOrder::Largest,
        "occurrence" => VarOrder::Occurrence,
        "most_constrained" => VarOrder::MostConstrained,
        "max_regret" => VarOrder::MaxRegret,
        "dom_w_deg" => VarOrder::DomWdeg,
        "impact" => VarOrder::Impact,
        "random_order" => VarOrder::Random,
        _ => return None,
    })
}

fn value_choice(name: &str) -> Option<ValueOrder> {
    Some(match name {
        "indomain" | "indomain_min" => ValueOrder::Min,
        "indomain_max" => ValueOrder::Max,
        "indomain_middle" => ValueOrder::Middle,
        "indomain_median" => ValueOrder::Median,
        "indomain_random" => ValueOrder::Random,
        "indomain_split" => ValueOrder::Split,
        "indomain_split_random" => ValueOrder::RandomSplit,
        "indomain_interval" => ValueOrder::FirstInterval,
        "indomain_reverse_split" => ValueOrder::ReverseSplit,
        "outdomain_min" => ValueOrder::ExcludeMin,
        "outdomain_max" => ValueOrder::ExcludeMax,
        "outdomain_median" => ValueOrder::ExcludeMedian,
        "outdomain_random" => ValueOrder::ExcludeRandom,
        _ => return None,
    })
}
