include "ferz_scheduling.mzn";

predicate fzn_disjunctive_strict_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  forall(i in index_set(start))(duration[i] >= 0) /\
  ferz_disjunctive(ferz_starts(start), [ferz_if_present(start[i], duration[i]) | i in index_set(start)]) /\
  % Here even a task of no duration may not lie inside another.
  forall(i, j in index_set(start) where i < j /\ (lb(duration[i]) <= 0 \/ lb(duration[j]) <= 0))(
    absent(start[i]) \/ absent(start[j]) \/
    ferz_time(start[i]) + duration[i] <= ferz_time(start[j]) \/ ferz_time(start[j]) + duration[j] <= ferz_time(start[i]));
