include "ferz_scheduling.mzn";

predicate fzn_cumulative_opt(array[int] of var opt int: start, array[int] of var int: duration,
    array[int] of var int: resource, var int: capacity) =
  ferz_cumulative(ferz_starts(start), duration,
                  [ferz_if_present(start[i], resource[i]) | i in index_set(start)], capacity);
