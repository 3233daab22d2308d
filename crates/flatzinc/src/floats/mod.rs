//! Rewrites the floats of a program as exact fractions of its integers.
//!
//! A `/` in an integer model makes MiniZinc introduce float variables. The integers determine each of
//! them, so none needs a search of its own, and a comparison is one of numerators.

mod arithmetic;
mod ratio;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use arithmetic::{Arithmetic, Fraction};
use ratio::Ratio;

use crate::program::{Call, Goal, Program, Term};
use crate::syntax::Fault;

const ADVICE: &str =
    "Ferz solves integer and Boolean models, so count it in whole units such as hundredths";

struct Rewriter {
    arithmetic: Arithmetic,
    /// The float variables that are not defined yet, each with its name and its place in the source.
    open: BTreeMap<u32, (String, usize)>,
    defined: HashMap<u32, Fraction>,
}

pub(crate) fn rewrite(mut program: Program) -> Result<Program, Fault> {
    let is_on_floats = |call: &Call| program.predicates[call.predicate as usize].contains("float");
    let calls: Vec<Call> = program.calls.extract_if(.., |call| is_on_floats(call)).collect();
    let open = std::mem::take(&mut program.floats);
    let mut rewriter =
        Rewriter { arithmetic: Arithmetic { program, offset: 0 }, open, defined: HashMap::new() };
    rewriter.check_other_calls()?;
    rewriter.rewrite_calls(&calls)?;
    if let Some((_, (name, offset))) = rewriter.open.first_key_value() {
        let message = format!("`{name}` is a float variable that no integers determine; {ADVICE}");
        return Err(Fault { offset: *offset, message });
    }
    rewriter.rewrite_goal()?;
    rewriter.rewrite_outputs()?;
    Ok(rewriter.arithmetic.program)
}

impl Rewriter {
    fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { offset: self.arithmetic.offset, message: message.into() }
    }

    fn open_in<'a>(&'a self, terms: &'a [Term]) -> impl Iterator<Item = u32> {
        terms.iter().flat_map(Term::scalars).filter_map(|term| match term {
            Term::Var(var) if self.open.contains_key(var) => Some(*var),
            _ => None,
        })
    }

    fn check_other_calls(&self) -> Result<(), Fault> {
        let program = &self.arithmetic.program;
        let mut calls = program.calls.iter().take_while(|_| !self.open.is_empty());
        calls.find(|call| self.open_in(program.arguments_of(call)).next().is_some()).map_or(
            Ok(()),
            |call| {
                let name = &program.predicates[call.predicate as usize];
                Err(Fault {
                    offset: call.offset,
                    message: format!("`{name}` takes no float variable"),
                })
            },
        )
    }

    /// Takes each call once it has at most one open variable, which it then defines if it can.
    fn rewrite_calls(&mut self, calls: &[Call]) -> Result<(), Fault> {
        let (mut users, mut waiting) = (HashMap::<u32, Vec<usize>>::new(), vec![0; calls.len()]);
        for (place, call) in calls.iter().enumerate() {
            for var in self.open_in(self.arithmetic.program.arguments_of(call)) {
                users.entry(var).or_default().push(place);
                waiting[place] += 1;
            }
        }
        let mut ready: Vec<usize> =
            (0..calls.len()).rev().filter(|&place| waiting[place] <= 1).collect();
        let mut is_done = vec![false; calls.len()];
        while let Some(place) = ready.pop() {
            let (call, program) = (&calls[place], &self.arithmetic.program);
            let (name, arguments) = (
                program.predicates[call.predicate as usize].clone(),
                program.arguments_of(call).to_vec(),
            );
            let unknown = self.open_in(&arguments).next();
            self.arithmetic.offset = call.offset;
            if is_done[place] || !self.rewrite_call(&name, &arguments, unknown)? {
                continue;
            }
            is_done[place] = true;
            for user in unknown.and_then(|var| users.remove(&var)).unwrap_or_default() {
                waiting[user] -= 1;
                ready.extend((waiting[user] <= 1).then_some(user));
            }
        }
        Ok(())
    }

    /// Returns false if the call must wait until its `unknown` is defined.
    fn rewrite_call(
        &mut self,
        name: &str,
        arguments: &[Term],
        unknown: Option<u32>,
    ) -> Result<bool, Fault> {
        let plain = name.strip_suffix("_reif").or(name.strip_suffix("_imp"));
        let (plain, arguments, flag) = match plain.zip(arguments.split_last()) {
            Some((plain, (flag, arguments))) => (plain, arguments, Some(flag.clone())),
            None => (name, arguments, None),
        };
        let one = |sign: i64, term: &Term| (Ratio::whole(sign), term.clone());
        let (relation, mut terms) = match (plain.trim_start_matches("float_"), arguments) {
            ("int2float", [x, y]) => ("eq", vec![one(1, x), one(-1, y)]),
            (relation @ ("eq" | "ne" | "le" | "lt"), [x, y]) => {
                (relation, vec![one(1, x), one(-1, y)])
            }
            ("plus", [x, y, z]) => ("eq", vec![one(1, x), one(1, y), one(-1, z)]),
            (
                name @ ("lin_eq" | "lin_ne" | "lin_le" | "lin_lt"),
                [Term::Array(weights), Term::Array(terms), bound],
            ) if weights.len() == terms.len() => {
                let weights = weights.iter().map(|weight| self.constant(weight)).collect::<Result<
                    Vec<_>,
                    _,
                >>(
                )?;
                (
                    &name[4..],
                    weights
                        .into_iter()
                        .zip(terms.iter().cloned())
                        .chain([one(-1, bound)])
                        .collect(),
                )
            }
            _ if flag.is_none() => return self.rewrite_function(plain, arguments, unknown),
            _ => return Err(self.unsupported(name)),
        };
        if let Some(var) = unknown {
            let (own, _) = terms.extract_if(.., |term| term.1 == Term::Var(var)).next().unzip();
            let Some(factor) =
                own.and_then(|own| (-own).inverse()).filter(|_| relation == "eq" && flag.is_none())
            else {
                return Ok(false);
            };
            let parts = self.weighted(&terms)?;
            let value = self.arithmetic.sum(&parts).and_then(|sum| sum.scaled(factor));
            return self.define(var, value).map(|()| true);
        }
        let parts = self.weighted(&terms)?;
        self.compare(&parts, relation, flag.map(|flag| (&name[plain.len()..], flag))).map(|()| true)
    }

    fn rewrite_function(
        &mut self,
        name: &str,
        arguments: &[Term],
        unknown: Option<u32>,
    ) -> Result<bool, Fault> {
        let (result, operands) = match arguments {
            [result, items] if name.starts_with("array_float_m") => {
                (result, std::slice::from_ref(items))
            }
            [operands @ .., result] => (result, operands),
            [] => return Err(self.unsupported(name)),
        };
        if self.open_in(operands).next().is_some() {
            return Ok(false);
        }
        let listed =
            operands.iter().skip(name.ends_with("_element").into()).flat_map(Term::scalars);
        let values = listed.map(|term| self.fraction(term)).collect::<Result<Vec<_>, _>>()?;
        let (arithmetic, on_integers) = (&mut self.arithmetic, name.replace("float", "int"));
        let value = match (name, &values[..]) {
            ("float_times", [a, b]) => arithmetic.times(a, b),
            ("float_div", [a, b]) => {
                let inverse = arithmetic.inverse(b);
                arithmetic.times(a, &inverse)
            }
            ("float_abs", [_]) | ("float_max" | "float_min", [_, _]) => {
                arithmetic.select(&values, |arithmetic, tops| arithmetic.result(&on_integers, tops))
            }
            ("array_float_maximum" | "array_float_minimum", [_, ..]) => {
                arithmetic.select(&values, |arithmetic, tops| {
                    let pairwise = if name.ends_with("maximum") { "int_max" } else { "int_min" };
                    tops[1..]
                        .iter()
                        .fold(tops[0].clone(), |a, b| arithmetic.result(pairwise, [a, b.clone()]))
                })
            }
            ("array_float_element" | "array_var_float_element", _) if operands.len() == 2 => {
                arithmetic.select(&values, |arithmetic, tops| {
                    arithmetic.result(
                        "array_var_int_element",
                        [operands[0].clone(), Term::Array(tops.into())],
                    )
                })
            }
            _ => return Err(self.unsupported(name)),
        };
        match unknown {
            Some(var) => self.define(var, value)?,
            None => {
                let negated = self.weighted(&[(Ratio::whole(-1), result.clone())])?;
                self.compare(&[self.fitting(value)?, negated[0].clone()], "eq", None)?;
            }
        }
        Ok(true)
    }

    /// Compares the sum of `parts` with zero, perhaps with the suffix and the Boolean of a reified form.
    fn compare(
        &mut self,
        parts: &[Fraction],
        relation: &str,
        reified: Option<(&str, Term)>,
    ) -> Result<(), Fault> {
        let aligned = self.arithmetic.align(parts);
        let (weights, terms): (Vec<_>, Vec<_>) = self
            .fitting(aligned)?
            .0
            .into_iter()
            .map(|(weight, term)| (Term::Int(weight), term))
            .unzip();
        let (suffix, flag) = reified.unzip();
        let arguments = [Term::Array(weights.into()), Term::Array(terms.into()), Term::Int(0)];
        self.arithmetic.call(
            &format!("int_lin_{relation}{}", suffix.unwrap_or("")),
            arguments.into_iter().chain(flag),
        );
        Ok(())
    }

    fn define(&mut self, var: u32, value: Option<Fraction>) -> Result<(), Fault> {
        self.defined.insert(var, self.fitting(value)?);
        self.open.remove(&var);
        Ok(())
    }

    fn weighted(&self, terms: &[(Ratio, Term)]) -> Result<Vec<Fraction>, Fault> {
        terms
            .iter()
            .map(|(weight, term)| self.fitting(self.fraction(term)?.scaled(*weight)))
            .collect()
    }

    fn fraction(&self, term: &Term) -> Result<Fraction, Fault> {
        match term {
            Term::Var(var) => {
                Ok(self.defined.get(var).cloned().unwrap_or(Fraction::integer(term.clone())))
            }
            _ => self.constant(term).map(Fraction::constant),
        }
    }

    fn constant(&self, term: &Term) -> Result<Ratio, Fault> {
        match *term {
            Term::Int(value) => self.fitting((value != i64::MIN).then_some(Ratio::whole(value))),
            Term::Float(value) => self.fitting(Ratio::near(value)),
            _ => Err(self.fault("expected a number")),
        }
    }

    fn fitting<T>(&self, value: Option<T>) -> Result<T, Fault> {
        value.ok_or_else(|| {
            self.fault(format!("this float is no fraction of 64-bit integers; {ADVICE}"))
        })
    }

    fn unsupported(&self, name: &str) -> Fault {
        self.fault(format!("`{name}` cannot be worked out exactly; {ADVICE}"))
    }

    /// An objective becomes its numerator, which has the same optimum.
    fn rewrite_goal(&mut self) -> Result<(), Fault> {
        let mut goal = self.arithmetic.program.goal.clone();
        if let Goal::Minimize(objective) | Goal::Maximize(objective) = &mut goal
            && self.is_float(objective)
        {
            let Fraction { factor, top, bottom } = self.fraction(objective)?;
            if bottom != Term::Int(1) {
                return Err(self.fault("the objective divides by a variable; use `div` on a multiple, as in `1000 * a div b`"));
            }
            *objective = self.arithmetic.weighted_sum(&[(factor.numerator.signum(), top)]);
        }
        self.arithmetic.program.goal = goal;
        Ok(())
    }

    fn is_float(&self, term: &Term) -> bool {
        matches!(term, Term::Float(_))
            || matches!(term, Term::Var(var) if self.defined.contains_key(var))
    }

    fn rewrite_outputs(&mut self) -> Result<(), Fault> {
        let mut outputs = std::mem::take(&mut self.arithmetic.program.outputs);
        for value in outputs.iter_mut().map(|output| &mut output.value) {
            if value.scalars().iter().any(|term| self.is_float(term)) {
                let ratios = value
                    .scalars()
                    .iter()
                    .map(|term| self.printed(term))
                    .collect::<Result<Vec<_>, _>>()?;
                *value = if let Term::Array(_) = value {
                    Term::Array(ratios.into())
                } else {
                    ratios[0].clone()
                };
            }
        }
        self.arithmetic.program.outputs = outputs;
        Ok(())
    }

    fn printed(&mut self, term: &Term) -> Result<Term, Fault> {
        let Fraction { factor, top, bottom } = self.fraction(term)?;
        let parts = [(factor.numerator, top), (factor.denominator, bottom)];
        Ok(Term::Ratio(Arc::new(parts.map(|part| self.arithmetic.weighted_sum(&[part])))))
    }
}
