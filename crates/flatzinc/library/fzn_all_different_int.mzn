include "ferz.mzn";

predicate fzn_all_different_int(array[int] of var int: x) =
  ferz_all_different(x);
