include "ferz_scheduling.mzn";

predicate fzn_alternative(var opt int: span_start, var int: span_duration,
    array[int] of var opt int: start, array[int] of var int: duration) =
  (absent(span_start) -> span_duration = 0) /\
  let {
    array[int] of var opt int: starts = [span_start] ++ start;
    array[int] of var int: durations = [span_duration] ++ duration;
  } in if ferz_are_intervals(starts, durations) then
    ferz_alternative(ferz_starts(starts), durations, ferz_presences(starts))
  else
    sum(ferz_presences(start)) = occurs(span_start) /\
    forall(i in index_set(start))(
      occurs(start[i]) -> ferz_time(start[i]) = ferz_time(span_start) /\ duration[i] = span_duration)
  endif;
