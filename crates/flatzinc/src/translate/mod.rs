//! From a program to a model on the engine.

mod arguments;
mod builtins;
mod flags;
mod globals;
mod packing;
mod scheduling;
mod search;

use ferz_csp::{Branching, Constraint, Domain, IntVar, MAX_VALUE, MIN_VALUE, Model};

use crate::output::Printer;
use crate::program::{Program, Term, Variable};
use crate::syntax::Fault;
use crate::unbounded::{Bounds, Interval};
use arguments::{Arguments, Complaint};
use builtins::Builtin;
pub(crate) use search::Search;

struct Declared {
    var: IntVar,
    is_bool: bool,
    /// Its values, which may reach beyond those of `var`.
    interval: Interval,
}

/// The engine's variable for each of the program's.
pub(crate) struct Variables {
    declared: Vec<Declared>,
}

impl Variables {
    pub(crate) fn int(&self, term: &Term) -> Option<IntVar> {
        match *term {
            Term::Var(var) => Some(self.declared[var as usize].var),
            Term::Int(value) => Some(value.into()),
            Term::Bool(value) => Some(i64::from(value).into()),
            Term::Float(_) | Term::Ratio(_) | Term::Set(_) | Term::Array(_) => None,
        }
    }

    pub(crate) fn is_bool(&self, term: &Term) -> bool {
        match *term {
            Term::Var(var) => self.declared[var as usize].is_bool,
            _ => matches!(term, Term::Bool(_)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plain,
    Reified,
    HalfReified,
}

#[derive(Clone, Copy)]
enum Predicate {
    Builtin(Builtin, Form),
    Global(usize, globals::Meaning),
    Scheduling(usize, scheduling::Meaning),
}

impl Predicate {
    fn find(name: &str) -> Option<Self> {
        let forms = [("", Form::Plain), ("_reif", Form::Reified), ("_imp", Form::HalfReified)];
        let builtin =
            |(suffix, form)| Some(Self::Builtin(builtins::find(name.strip_suffix(suffix)?)?, form));
        forms
            .into_iter()
            .find_map(builtin)
            .or_else(|| globals::find(name).map(|(arity, meaning)| Self::Global(arity, meaning)))
            .or_else(|| {
                scheduling::find(name).map(|(arity, meaning)| Self::Scheduling(arity, meaning))
            })
    }

    fn apply(self, arguments: &Arguments, model: &mut Model) -> Result<Constraint, Complaint> {
        let given = arguments.terms.len();
        let expect = |arity: usize| {
            if given == arity {
                Ok(())
            } else {
                Err(format!("it takes {arity} arguments, not {given}"))
            }
        };
        match self {
            Self::Global(arity, meaning) => expect(arity).and_then(|()| meaning(arguments)),
            Self::Scheduling(arity, meaning) => {
                expect(arity).and_then(|()| meaning(arguments, model))
            }
            Self::Builtin(Builtin { arity, is_gate, meaning }, form) => {
                let form = if is_gate && form == Form::Plain && given != arity {
                    Form::Reified
                } else {
                    form
                };
                expect(arity + usize::from(form != Form::Plain))?;
                let condition = meaning(arguments)?;
                Ok(match (form, arguments.terms.last()) {
                    (Form::Plain, _) | (_, Some(Term::Bool(true))) => condition,
                    (Form::Reified, _) => arguments.flag(arity)?.iff(condition),
                    (Form::HalfReified, _) => arguments.flag(arity)?.implies(condition),
                }
                .into())
            }
        }
    }
}

/// A program as a model on the engine.
#[derive(Debug)]
pub(crate) struct Translation {
    pub model: Model,
    pub printer: Printer,
    /// The objective, and 1 to minimise or -1 to maximise it.
    pub objective: Option<(IntVar, i64)>,
    pub search: Search,
    pub variables: usize,
    pub constraints: usize,
}

/// The variables get those of their values that are within `bounds` and the engine's range. `end`
/// is where to report what is wrong with the last item.
pub(crate) fn translate(
    program: &Program,
    bounds: &Bounds,
    end: usize,
) -> Result<Translation, Fault> {
    let mut model = Model::without_lines();
    let declare = |(variable, place): (&Variable, u32)| {
        let interval = bounds.of_variable(place);
        let range = Domain::from(interval.min.max(MIN_VALUE)..=interval.max.min(MAX_VALUE));
        let domain = variable.domain.as_ref().map(|declared| declared.intersection(&range));
        Declared {
            var: model.int_var(domain.unwrap_or(range)),
            is_bool: variable.is_bool,
            interval,
        }
    };
    let variables =
        Variables { declared: program.variables.iter().zip(0..).map(declare).collect() };
    post_calls(program, &variables, &mut model)?;

    let at_end = |message: &str| Fault { offset: end, message: message.to_owned() };
    let objective = program.objective().map(|(term, sign)| {
        let var = variables.int(term).map(|var| (var, sign));
        var.ok_or_else(|| at_end("the objective must be a variable or a number"))
    });
    let mut search = Search::default();
    program.search.iter().for_each(|annotation| search.read(annotation, &variables));
    // What the model's author declared goes before what MiniZinc introduced.
    let is_objective =
        |place| program.objective().is_some_and(|(term, _)| *term == Term::Var(place));
    let own = program.variables.iter().zip(&variables.declared).zip(0..).filter(
        |&((variable, _), place)| {
            !variable.is_introduced && variable.is_bounded() && !is_objective(place)
        },
    );
    search.branching = search.branching.map(|stages| {
        stages.then(Branching::first_fail(own.map(|((_, declared), _)| declared.var)))
    });
    Ok(Translation {
        objective: objective.transpose()?,
        printer: Printer::new(&program.outputs, &variables)
            .ok_or_else(|| at_end("an output is neither a number nor a Boolean"))?,
        model,
        search,
        variables: program.variables.len(),
        constraints: program.calls.len(),
    })
}

fn post_calls(program: &Program, variables: &Variables, model: &mut Model) -> Result<(), Fault> {
    let predicates: Vec<_> = program.predicates.iter().map(|name| Predicate::find(name)).collect();
    let ties = flags::ties(program);
    program.calls.iter().try_for_each(|call| {
        let name = &program.predicates[call.predicate as usize];
        let fault = |message| Fault { offset: call.offset, message };
        let Some(predicate) = predicates[call.predicate as usize] else {
            return Err(fault(format!(
                "unknown constraint `{name}`; flatten the model with Ferz's MiniZinc library"
            )));
        };
        let terms = program.arguments_of(call);
        let predicate = match (predicate, terms.last()) {
            (Predicate::Builtin(builtin, Form::HalfReified), Some(Term::Var(flag)))
                if ties.reified.contains(flag) =>
            {
                Predicate::Builtin(builtin, Form::Reified)
            }
            _ => predicate,
        };
        let posted =
            predicate.apply(&Arguments { terms, variables }, model).and_then(|constraint| {
                model.post(constraint.consistency(call.consistency));
                model.check().map_err(|mistake| mistake.to_string())
            });
        posted.map_err(|complaint| fault(format!("in `{name}`: {complaint}")))
    })?;
    for clause in ties.exclusive {
        let [flag, other] =
            clause.map(|(var, value)| variables.declared[var as usize].var.is(value.into()));
        model.post(flag.iff(!other));
    }
    Ok(())
}
