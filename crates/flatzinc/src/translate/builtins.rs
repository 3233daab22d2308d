//! The integer and Boolean builtins, each as a condition, so that each has every reified form.

use ferz_csp::{
    Condition, Expr, MIN_VALUE, all, any, count, element, max, min, nvalue, weighted_sum, xor,
};

use super::arguments::{Arguments, Complaint};

type Meaning = fn(&Arguments) -> Result<Condition, Complaint>;

#[derive(Clone, Copy)]
pub(super) struct Builtin {
    pub arity: usize,
    /// Whether the plain name also takes a Boolean for the result, as `bool_and(a, b, r)` does.
    pub is_gate: bool,
    pub meaning: Meaning,
}

fn test(arity: usize, meaning: Meaning) -> Builtin {
    Builtin { arity, is_gate: false, meaning }
}

fn gate(arity: usize, meaning: Meaning) -> Builtin {
    Builtin { arity, is_gate: true, meaning }
}

/// The builtin of this name, which has no `_reif` or `_imp`.
pub(super) fn find(name: &str) -> Option<Builtin> {
    Some(match name {
        "int_eq" | "bool2int" => test(2, |a| Ok(a.var(0)?.eq(a.var(1)?))),
        "int_ne" => test(2, |a| Ok(a.var(0)?.ne(a.var(1)?))),
        "int_le" => test(2, |a| Ok(a.var(0)?.le(a.var(1)?))),
        "int_lt" => test(2, |a| Ok(a.var(0)?.lt(a.var(1)?))),
        "int_ge" => test(2, |a| Ok(a.var(0)?.ge(a.var(1)?))),
        "int_gt" => test(2, |a| Ok(a.var(0)?.gt(a.var(1)?))),
        "set_in" => test(2, |a| Ok(a.var(0)?.is_in(a.set(1)?))),

        "int_lin_eq" | "bool_lin_eq" => test(3, |a| Ok(linear(a)?.eq(a.var(2)?))),
        "int_lin_ne" | "bool_lin_ne" => test(3, |a| Ok(linear(a)?.ne(a.var(2)?))),
        "int_lin_le" | "bool_lin_le" => test(3, |a| Ok(linear(a)?.le(a.var(2)?))),
        "int_lin_lt" | "bool_lin_lt" => test(3, |a| Ok(linear(a)?.lt(a.var(2)?))),

        "int_abs" => test(2, |a| Ok(a.var(0)?.abs().eq(a.var(1)?))),
        "int_plus" => test(3, |a| Ok((a.var(0)? + a.var(1)?).eq(a.var(2)?))),
        "int_times" => test(3, |a| Ok((a.var(0)? * a.var(1)?).eq(a.var(2)?))),
        "int_div" => test(3, |a| Ok((a.var(0)? / a.var(1)?).eq(a.var(2)?))),
        "int_mod" => test(3, |a| Ok((a.var(0)? % a.var(1)?).eq(a.var(2)?))),
        "int_max" => test(3, |a| Ok(max([a.var(0)?, a.var(1)?]).eq(a.var(2)?))),
        "int_min" => test(3, |a| Ok(min([a.var(0)?, a.var(1)?]).eq(a.var(2)?))),
        "int_pow" | "int_pow_fixed" => test(3, power),
        "array_int_maximum" => test(2, |a| Ok(max(a.vars(1)?).eq(a.var(0)?))),
        "array_int_minimum" => test(2, |a| Ok(min(a.vars(1)?).eq(a.var(0)?))),
        "array_int_element"
        | "array_var_int_element"
        | "array_bool_element"
        | "array_var_bool_element" => test(3, entry),
        "ferz_count" => test(3, |a| Ok(count(a.vars(0)?, a.var(1)?).eq(a.var(2)?))),
        "ferz_nvalue" => test(2, |a| Ok(nvalue(a.vars(0)?).eq(a.var(1)?))),

        "bool_eq" => test(2, |a| Ok(a.flag(0)?.iff(a.flag(1)?))),
        "bool_ne" | "bool_not" => test(2, |a| Ok(a.flag(0)? ^ a.flag(1)?)),
        "bool_le" => test(2, |a| Ok(a.flag(0)?.implies(a.flag(1)?))),
        "bool_lt" => test(2, |a| Ok(!a.flag(0)? & a.flag(1)?)),
        "bool_and" => gate(2, |a| Ok(a.flag(0)? & a.flag(1)?)),
        "bool_or" => gate(2, |a| Ok(a.flag(0)? | a.flag(1)?)),
        "bool_xor" => gate(2, |a| Ok(a.flag(0)? ^ a.flag(1)?)),
        "array_bool_and" => gate(1, |a| Ok(all(a.flags(0)?))),
        "array_bool_or" => gate(1, |a| Ok(any(a.flags(0)?))),
        "array_bool_xor" => gate(1, |a| Ok(xor(a.flags(0)?))),
        "bool_clause" => test(2, |a| {
            Ok(any(a.flags(0)?.into_iter().chain(a.flags(1)?.into_iter().map(|flag| !flag))))
        }),
        _ => return None,
    })
}

fn linear(arguments: &Arguments) -> Result<Expr, Complaint> {
    Ok(weighted_sum(arguments.numbers(0)?, arguments.vars(1)?))
}

/// FlatZinc counts from 1. An index that could not be lowered by 1 gets an unused entry instead.
fn entry(arguments: &Arguments) -> Result<Condition, Complaint> {
    let (index, items, result) = (arguments.var(0)?, arguments.vars(1)?, arguments.var(2)?);
    Ok(if arguments.least(0) > MIN_VALUE {
        element(items, index - 1).eq(result)
    } else {
        index.at_least(1) & element([0.into()].into_iter().chain(items), index).eq(result)
    })
}

/// With a negative exponent the result is `1 div pow(x, -y)`, which is zero unless `x` is ±1.
fn power(arguments: &Arguments) -> Result<Condition, Complaint> {
    let (x, y, z) = (arguments.var(0)?, arguments.var(1)?, arguments.var(2)?);
    if arguments.least(1) >= 0 {
        return Ok(x.pow(y).eq(z));
    }
    let base = x * Expr::from(y.at_least(0) | x.is_in(-1..=1));
    Ok((y.at_least(0) | x.is_not(0)) & base.pow(y.abs()).eq(z))
}
