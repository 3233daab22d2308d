"""From CPMpy's expressions to those of Ferz."""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from cpmpy.expressions.core import BoolVal, Expression
from cpmpy.expressions.globalconstraints import DirectConstraint
from cpmpy.expressions.utils import get_bounds
from cpmpy.expressions.variables import _NumVarImpl

import ferz

Rules: TypeAlias = dict[str, Any]


def _expr(term: Any) -> Any:
    """A constant as an expression, so that an operator is never Python's own."""
    if isinstance(term, ferz.Expr):
        return term
    return ferz.all([term]) if isinstance(term, bool) else ferz.sum([term])


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda left, right: compare(_expr(left), right)


OPERATORS: Rules = {
    "and": lambda *parts: ferz.all(parts),
    "or": lambda *parts: ferz.any(parts),
    "->": lambda condition, consequence: _expr(condition).implies(consequence),
    "not": lambda condition: ~_expr(condition),
    "sum": lambda *terms: ferz.sum(terms),
    "wsum": ferz.weighted_sum,
    "sub": operator.sub,
    "-": operator.neg,
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
}

FUNCTIONS: Rules = {
    "min": lambda *items: ferz.min(items),
    "max": lambda *items: ferz.max(items),
    "abs": abs,
    "mul": operator.mul,
    "div": ferz.quotient,
    "mod": ferz.remainder,
    "pow": lambda base, exponent: _expr(base) ** exponent,
    "element": ferz.element,
    "count": ferz.count,
    "among": lambda items, values: ferz.sum(_expr(item).is_in(values) for item in items),
    "nvalue": lambda *items: ferz.nvalue(items),
}

REIFIABLE: Rules = {
    "alldifferent": lambda *items: ferz.all_different(items),
    "alldifferent_except_n": lambda items, exempt: ferz.all_different(items, exempt=exempt),
    "alldifferent_except_0": lambda items, exempt: ferz.all_different(items, exempt=exempt),
    "circuit": lambda *successors: ferz.circuit(successors),
    "inverse": ferz.inverse,
    "table": ferz.table,
    "negative_table": ferz.forbidden,
    "indomain": lambda item, values: _expr(item).is_in(values),
    "xor": lambda *parts: ferz.xor(parts),
    "lex_less": ferz.lex_lt,
    "lex_lesseq": ferz.lex_le,
}

# These become several constraints, so `Translator.post` has a case for each.
COMPOUND = {"gcc", "regular", "cumulative", "cumulative_optional", "no_overlap", "no_overlap_optional"}


class Translator:
    """Adds CPMpy's constraints to a model."""

    def __init__(self, model: ferz.Model, variable: Callable[[Any], Any]) -> None:
        self.model, self.variable = model, variable

    def term(self, expr: Any) -> Any:
        """A number, an expression or a condition, or a nested list of those."""
        term = self._term_or_constraint(expr)
        return self.model.reify(term) if isinstance(term, ferz.Constraint) else term

    def _term_or_constraint(self, expr: Any) -> Any:
        if isinstance(expr, _NumVarImpl):
            return self.variable(expr)
        if isinstance(expr, BoolVal):
            return bool(expr.value())
        if isinstance(expr, (np.ndarray, np.generic)):
            return self.term(expr.tolist())
        if isinstance(expr, (list, tuple)):
            return [self.term(item) for item in expr]
        if not isinstance(expr, Expression):
            return expr
        rule = OPERATORS.get(expr.name) or FUNCTIONS.get(expr.name) or REIFIABLE.get(expr.name)
        if rule is None:
            raise NotImplementedError(f"Ferz has no translation of {expr}")
        return rule(*self.term(expr.args))

    def post(self, expr: Any) -> None:
        """Requires a constraint that needs no further decomposition."""
        name = None if isinstance(expr, _NumVarImpl) else expr.name
        if isinstance(expr, DirectConstraint):
            self.model.add(getattr(ferz, expr.name)(*self.term(expr.args)))
        elif name == "and":
            for part in expr.args:
                self.post(part if isinstance(part, Expression) else BoolVal(part))
        elif name == "->":
            self.model.add(_expr(self.term(expr.args[0])).implies(self._term_or_constraint(expr.args[1])))
        elif name == "gcc":
            items, values, counts = self.term(expr.args)
            self.model.add(ferz.global_cardinality(items, values, counts))
            self.model.add(_expr(item).is_in(values) for item in items if expr.closed)
        elif name == "regular":
            items, transitions, start, accepting = expr.args
            number = expr.node_map.__getitem__
            steps = [(number(state), value, number(after)) for state, value, after in transitions]
            self.model.add(ferz.regular(self.term(items), number(start), map(number, accepting), steps))
        elif name in COMPOUND:
            self._schedule(expr)
        else:
            self.model.add(self._term_or_constraint(expr))

    def _schedule(self, expr: Any) -> None:
        """In CPMpy the ends are optional, a task of length zero may lie anywhere, and an absent one is free."""
        starts, durations, *rest = self.term(expr.args)
        present = rest.pop() if expr.name.endswith("optional") else [True] * len(starts)
        is_machine = expr.name.startswith("no_overlap")
        capacity, demands = (1, [1] * len(starts)) if is_machine else (rest.pop(), rest.pop())
        for place, is_present in enumerate(present):
            rules = [durations[place] >= 0, demands[place] >= 0]
            rules += (_expr(starts[place]) + durations[place] == ends[place] for ends in rest)
            self.model.add(ferz.all(rules).only_if(is_present))

        def unless_absent(terms: list[Any]) -> list[Any]:
            pairs = zip(present, terms, strict=True)
            return [term if flag is True else ferz.if_then_else(flag, term, 0) for flag, term in pairs]

        are_long = all(get_bounds(duration)[0] > 0 for duration in expr.args[1])
        if is_machine and are_long and all(flag is True for flag in present):
            self.model.add(ferz.disjunctive(starts, durations))
        else:
            durations = durations if are_long else unless_absent(durations)
            self.model.add(ferz.cumulative(starts, durations, unless_absent(demands), capacity))
