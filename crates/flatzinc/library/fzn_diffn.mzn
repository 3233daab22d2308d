include "ferz.mzn";

% No two rectangles overlap. So those above any point fit the height, and likewise the width.
predicate fzn_diffn(array[int] of var int: x, array[int] of var int: y,
    array[int] of var int: dx, array[int] of var int: dy) =
  forall(i, j in index_set(x) where i < j)(
    x[i] + dx[i] <= x[j] \/ y[i] + dy[i] <= y[j] \/ x[j] + dx[j] <= x[i] \/ y[j] + dy[j] <= y[i]) /\
  ferz_stacked(x, dx, y, dy) /\ ferz_stacked(y, dy, x, dx);

predicate ferz_stacked(array[int] of var int: x, array[int] of var int: dx,
    array[int] of var int: y, array[int] of var int: dy) =
  if length(x) > 2 /\ forall(v in x ++ dx ++ y ++ dy)(has_bounds(v)) /\ forall(d in dx ++ dy)(lb(d) >= 0)
  then ferz_cumulative(x, dx, dy, max(i in index_set(y))(ub(y[i]) + ub(dy[i])) - lb_array(y))
  else true endif;
