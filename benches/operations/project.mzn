% A project whose tasks share resources.
include "cumulative.mzn";

array[int] of int: duration;
array[int] of int: capacity;
array[int, int] of int: demand;
array[int] of set of int: successors;
set of int: Task = index_set(duration);

array[Task] of var 0..sum(duration): plan :: add_to_output;
var 0..sum(duration): objective :: add_to_output;

constraint objective = max(t in Task)(plan[t] + duration[t]);
constraint forall(t in Task, later in successors[t])(plan[t] + duration[t] <= plan[later]);
constraint forall(r in index_set(capacity))(cumulative(plan, duration, demand[.., r], capacity[r]));
solve minimize objective;
