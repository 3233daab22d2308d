include "ferz.mzn";

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: g) =
  if length(f) != length(g) then false
  elseif length(f) = 0 then true
  else ferz_inverse(f, min(index_set(g)), g, min(index_set(f))) endif;
