% The constraints over optional tasks. In `ferz_alternative` and `ferz_span`, the first task stands
% for the others.
include "ferz.mzn";

predicate ferz_alternative(array[int] of var int: start, array[int] of var int: duration,
                           array[int] of var bool: present);
predicate ferz_span(array[int] of var int: start, array[int] of var int: duration,
                    array[int] of var bool: present);

% `deopt` is undefined for the constant `<>`.
function var int: ferz_time(var opt int: start) :: promise_total =
  if ub(occurs(start)) > 0 then deopt(start) else 0 endif;

function array[int] of var int: ferz_starts(array[int] of var opt int: start) =
  [ferz_time(start[i]) | i in index_set(start)];

function array[int] of var bool: ferz_presences(array[int] of var opt int: start) =
  [occurs(start[i]) | i in index_set(start)];

% An absent task has the duration or the demand 0. The gap below the least amount tells the engine
% what the task needs if it is present.
function var int: ferz_if_present(var opt int: start, var int: amount) :: promise_total =
  if has_bounds(amount) /\ not is_fixed(amount) then
    let { var {0} union lb(amount)..ub(amount): used = occurs(start) * amount } in used
  else
    occurs(start) * amount
  endif;

% Whether the tasks can be intervals of the engine, which have bounds and no negative length.
test ferz_are_intervals(array[int] of var opt int: start, array[int] of var int: duration) =
  forall(i in index_set(start))(
    if has_bounds(ferz_time(start[i])) /\ has_bounds(duration[i]) then lb(duration[i]) >= 0 else false endif);
