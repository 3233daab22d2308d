"""Ferz as a solver of CPMpy. After `import ferz.cpmpy`, pass `solver="ferz"`."""

import time
from typing import Any, Self

from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.variables import NegBoolView
from cpmpy.solvers.solver_interface import ExitStatus, SolverInterface, SolverStatus
from cpmpy.solvers.utils import SolverLookup
from cpmpy.transformations.decompose_global import decompose_in_tree, decompose_objective
from cpmpy.transformations.get_variables import get_variables
from cpmpy.transformations.normalize import toplevel_list
from cpmpy.transformations.safening import no_partial_functions, safen_objective

import ferz
from ferz.options import flat

from .translation import COMPOUND, FUNCTIONS, REIFIABLE, Translator


class CPM_ferz(SolverInterface):  # type: ignore[misc]
    """CPMpy's interface to Ferz. `solve` and `solveAll` also take the keyword arguments of `ferz.Options`."""

    supported_global_constraints = frozenset([*FUNCTIONS, *REIFIABLE, *COMPOUND])
    supported_reified_global_constraints = frozenset(REIFIABLE)

    @staticmethod
    def supported() -> bool:
        return True

    @classmethod
    def version(cls) -> str:
        return ferz.__version__

    def __init__(self, cpm_model: Any = None, subsolver: str | None = None) -> None:
        self._model = ferz.Model()
        self._translator = Translator(self._model, self.solver_var)
        self._objective: ferz.Objective | None = None
        self._hint: dict[Any, int] = {}
        self._assumptions: list[Any] | None = None
        super().__init__(name="ferz", cpm_model=cpm_model, subsolver=subsolver)

    @property
    def native_model(self) -> ferz.Model:
        """The model that has been built so far."""
        return self._model

    def solver_var(self, cpm_var: Any) -> Any:
        """The variable of Ferz that stands for one of CPMpy."""
        if isinstance(cpm_var, NegBoolView):
            return ~self.solver_var(cpm_var._bv)
        if not hasattr(cpm_var, "lb"):
            return self._translator.term(cpm_var)
        if (name := cpm_var.name) not in self._varmap:
            is_bool = cpm_var.is_bool()
            self._varmap[name] = self._model.bool_var() if is_bool else self._model.int_var(cpm_var.lb, cpm_var.ub)
        return self._varmap[name]

    def transform(self, cpm_expr: Any) -> list[Any]:
        """Decomposes the global constraints that Ferz lacks. Nested expressions stay as they are."""
        constraints = no_partial_functions(toplevel_list(cpm_expr))
        return list(decompose_in_tree(constraints, *self._supported(), csemap=self._csemap))

    def add(self, cpm_expr: Any) -> Self:
        """Adds a constraint, or a nested list of them."""
        get_variables(cpm_expr, collect=self.user_vars)
        self._post(cpm_expr)
        return self

    __add__ = add

    def objective(self, expr: Any, minimize: bool) -> None:
        """Sets the objective, in place of the last one."""
        get_variables(expr, collect=self.user_vars)
        expr, safeguards = safen_objective(expr)
        expr, definitions = decompose_objective(expr, *self._supported(), csemap=self._csemap)
        self._post(safeguards + definitions)
        self._objective = ferz.Objective(self._model.define(self._translator.term(expr)), maximize=not minimize)

    def has_objective(self) -> bool:
        return self._objective is not None

    def solution_hint(self, cpm_vars: Any, vals: Any) -> None:
        """Has the next searches start from these values, in place of the last ones."""
        self._hint = {self.solver_var(var): int(value) for var, value in zip(flat(cpm_vars), flat(vals), strict=True)}

    def solve(
        self, time_limit: float | None = None, assumptions: Any = None, display: Any = None, **options: Any
    ) -> bool:
        """Looks for a solution, or the best, in which the Boolean variables `assumptions` are true.

        `display` is shown or called for each better solution.
        """
        began = self._begin(time_limit)
        assumed = self._assume(assumptions)
        self.solver_vars(list(self.user_vars))
        options = {"time_limit": time_limit, "assume": self.solver_vars(assumed), "warm_start": self._hint} | options
        best: ferz.Solution | None = None
        try:
            if self._objective is None:
                best, status = self._model.solve(**options), ExitStatus.FEASIBLE
            elif display is None:
                best = plan = self._model.optimize([self._objective], **options)
                status = ExitStatus.OPTIMAL if plan and plan.is_optimal else ExitStatus.FEASIBLE
            else:
                for best in self._model.improvements(self._objective, **options):
                    self._show(best, display)
                status = ExitStatus.OPTIMAL
            status = status if best else ExitStatus.UNSATISFIABLE
        except ferz.Stopped:
            status = ExitStatus.FEASIBLE if best else ExitStatus.UNKNOWN
        self._show(best, display if best and self._objective is None else None)
        self._assumptions = assumed if status == ExitStatus.UNSATISFIABLE else None
        self._end(began, status)
        return best is not None

    def solveAll(
        self,
        display: Any = None,
        time_limit: float | None = None,
        solution_limit: int | None = None,
        call_from_model: bool = False,
        **options: Any,
    ) -> int:
        """Shows or calls `display` for each solution, and returns their number. The solver stays as it was."""
        if self.has_objective():
            raise NotSupportedError("Ferz lists the solutions of a model without an objective")
        began, found, last = self._begin(time_limit), 0, None
        options |= {"time_limit": time_limit, "solution_limit": solution_limit}
        options["assume"] = self.solver_vars(self._assume(options.pop("assumptions", None)))
        options["project"] = self.solver_vars(list(self.user_vars))
        try:
            for last in self._model.solutions(**options):
                found += 1
                if display is not None:
                    self._show(last, display)
            is_complete = found != solution_limit
        except ferz.Stopped:
            is_complete = False
        self._show(last, None)
        if is_complete:
            self._end(began, ExitStatus.OPTIMAL if found else ExitStatus.UNSATISFIABLE)
        else:
            self._end(began, ExitStatus.FEASIBLE if found else ExitStatus.UNKNOWN)
        return found

    def get_core(self) -> list[Any]:
        """Assumptions of the last search that cannot hold together, but can without any one of them."""
        if self._assumptions is None:
            raise ValueError("a core needs a `solve` that has proved that there is no solution")
        facts = self.solver_vars(self._assumptions)
        originals = {id(fact): assumption for fact, assumption in zip(facts, self._assumptions, strict=True)}
        return [originals[id(fact)] for fact in self._model.conflicting_assumptions(assume=facts) or []]

    def _supported(self) -> tuple[frozenset[str], frozenset[str]]:
        return self.supported_global_constraints, self.supported_reified_global_constraints

    def _post(self, cpm_expr: Any) -> None:
        for constraint in self.transform(cpm_expr):
            self._translator.post(constraint)

    def _assume(self, assumptions: Any) -> list[Any]:
        """The assumptions as a list. Their variables get values too."""
        assumed = [] if assumptions is None else flat(assumptions)
        get_variables(assumed, collect=self.user_vars)
        return assumed

    def _begin(self, time_limit: float | None) -> float:
        if time_limit is not None and time_limit <= 0:
            raise ValueError("Time limit must be positive")
        return time.perf_counter()

    def _end(self, began: float, exit_status: Any) -> None:
        self.cpm_status = SolverStatus(self.name)
        self.cpm_status.exitstatus = exit_status
        self.cpm_status.solve_time = time.perf_counter() - began

    def _show(self, solution: ferz.Solution | None, display: Any) -> None:
        """Gives CPMpy's variables their values, and displays them."""
        for var in self.user_vars:
            var._value = solution and solution[self._varmap[var.name]]
        self.objective_value_ = solution[self._objective.expr] if solution and self._objective else None
        self.print_display(display)


# CPMpy has no way to register a solver, so its list is extended in place.
_others = SolverLookup.base_solvers
SolverLookup.base_solvers = classmethod(lambda _: [*_others(), ("ferz", CPM_ferz)])
