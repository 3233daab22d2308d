% The constraints that Ferz has beyond the FlatZinc builtins. Arrays are flat, and `first` is the
% index by which the values of the array before it count.
predicate ferz_all_different(array[int] of var int: x);
predicate ferz_all_different_except(array[int] of var int: x, set of int: exempt);
predicate ferz_all_different_except_0(array[int] of var int: x);
predicate ferz_circuit(array[int] of var int: x, int: first);
predicate ferz_count(array[int] of var int: x, var int: value, var int: total);
predicate ferz_cumulative(array[int] of var int: start, array[int] of var int: duration,
                          array[int] of var int: demand, var int: capacity);
predicate ferz_disjunctive(array[int] of var int: start, array[int] of var int: duration);
predicate ferz_global_cardinality(array[int] of var int: x, array[int] of int: values,
                                  array[int] of var int: counts);
predicate ferz_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);
predicate ferz_lex_less(array[int] of var int: x, array[int] of var int: y);
predicate ferz_lex_lesseq(array[int] of var int: x, array[int] of var int: y);
predicate ferz_nvalue(array[int] of var int: x, var int: total);
predicate ferz_regular(array[int] of var int: x, int: states, int: symbols, array[int] of int: next,
                       int: start, set of int: accepting);
predicate ferz_regular_nfa(array[int] of var int: x, int: states, int: symbols,
                           array[int] of set of int: next, int: start, set of int: accepting);
predicate ferz_subcircuit(array[int] of var int: x, int: first);
predicate ferz_table(array[int] of var int: x, array[int] of int: cells);
