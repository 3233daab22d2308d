include "ferz.mzn";

predicate fzn_disjunctive(array[int] of var int: s, array[int] of var int: d) =
  ferz_disjunctive(s, d);
