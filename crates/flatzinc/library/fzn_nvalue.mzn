include "ferz.mzn";

predicate fzn_nvalue(var int: n, array[int] of var int: xs) =
  ferz_nvalue(xs, n);
