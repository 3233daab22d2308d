% Set variables become Booleans.
include "nosets.mzn";

% The half-reified builtins: if `r` is true, so is the constraint.
predicate int_eq_imp(var int: a, var int: b, var bool: r);
predicate int_ne_imp(var int: a, var int: b, var bool: r);
predicate int_le_imp(var int: a, var int: b, var bool: r);
predicate int_lt_imp(var int: a, var int: b, var bool: r);
predicate int_lin_eq_imp(array[int] of int: weights, array[int] of var int: x, int: c, var bool: r);
predicate int_lin_ne_imp(array[int] of int: weights, array[int] of var int: x, int: c, var bool: r);
predicate int_lin_le_imp(array[int] of int: weights, array[int] of var int: x, int: c, var bool: r);
predicate bool_eq_imp(var bool: a, var bool: b, var bool: r);
predicate bool_le_imp(var bool: a, var bool: b, var bool: r);
predicate bool_lt_imp(var bool: a, var bool: b, var bool: r);
predicate bool_and_imp(var bool: a, var bool: b, var bool: r);
predicate bool_or_imp(var bool: a, var bool: b, var bool: r);
predicate bool_xor_imp(var bool: a, var bool: b, var bool: r);
predicate array_bool_and_imp(array[int] of var bool: x, var bool: r);
predicate array_bool_or_imp(array[int] of var bool: x, var bool: r);
predicate bool_clause_imp(array[int] of var bool: x, array[int] of var bool: y, var bool: r);
