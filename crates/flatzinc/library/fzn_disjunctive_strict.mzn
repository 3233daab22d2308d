include "ferz.mzn";

predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d) =
  ferz_disjunctive(s, d) /\
  % Here even a task of no duration may not lie inside another.
  forall(i, j in index_set(s) where i < j /\ (lb(d[i]) <= 0 \/ lb(d[j]) <= 0))(
    s[i] + d[i] <= s[j] \/ s[j] + d[j] <= s[i]);
