include "ferz_scheduling.mzn";

predicate fzn_span(var opt int: span_start, var int: span_duration,
    array[int] of var opt int: start, array[int] of var int: duration) =
  (absent(span_start) -> span_duration = 0) /\
  let {
    array[int] of var opt int: starts = [span_start] ++ start;
    array[int] of var int: durations = [span_duration] ++ duration;
  } in if ferz_are_intervals(starts, durations) then
    ferz_span(ferz_starts(starts), durations, ferz_presences(starts))
  else
    let {
      set of int: Parts = index_set(start);
      var int: first = ferz_time(span_start);
      var int: last = first + span_duration;
    } in
    forall(i in Parts)(occurs(start[i]) ->
      occurs(span_start) /\ first <= ferz_time(start[i]) /\ ferz_time(start[i]) + duration[i] <= last) /\
    (occurs(span_start) ->
      exists(i in Parts)(occurs(start[i]) /\ ferz_time(start[i]) = first) /\
      exists(i in Parts)(occurs(start[i]) /\ ferz_time(start[i]) + duration[i] = last))
  endif;
