predicate bool_clause_reif(array[int] of var bool: x, array[int] of var bool: y, var bool: r);
predicate array_int_maximum(var int: m, array[int] of var int: x);
predicate array_int_minimum(var int: m, array[int] of var int: x);

predicate array_float_maximum(var float: m, array[int] of var float: x) =
  abort("Ferz solves integer and Boolean models, and this one has float variables");
predicate array_float_minimum(var float: m, array[int] of var float: x) =
  array_float_maximum(m, x);
