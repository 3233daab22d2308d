include "ferz.mzn";

predicate fzn_global_cardinality_low_up_closed(array[int] of var int: x, array[int] of int: cover,
    array[int] of int: lbound, array[int] of int: ubound) =
  forall(item in x)(item in array2set(cover)) /\
  ferz_global_cardinality(x, cover,
    [let { var lbound[i]..ubound[i]: total } in total | i in index_set(cover)]);
