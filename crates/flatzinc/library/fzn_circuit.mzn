include "ferz.mzn";

predicate fzn_circuit(array[int] of var int: x) =
  if length(x) = 0 then true else ferz_circuit(x, min(index_set(x))) endif;
