include "ferz_scheduling.mzn";

predicate fzn_disjunctive_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  ferz_disjunctive(ferz_starts(start), [ferz_if_present(start[i], duration[i]) | i in index_set(start)]);
