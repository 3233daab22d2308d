% A job shop, in which each two operations of a machine are kept apart by a disjunction.
int: jobs;
int: steps;
array[1..jobs, 1..steps] of int: machine;
array[1..jobs, 1..steps] of int: duration;

array[1..jobs, 1..steps] of var 0..sum(duration): plan :: add_to_output;
var 0..sum(duration): objective :: add_to_output;

constraint forall(j in 1..jobs, s in 1..steps)(
    plan[j, s] + duration[j, s] <= if s < steps then plan[j, s + 1] else objective endif
);
constraint forall(a, b in 1..jobs where a < b, s, t in 1..steps where machine[a, s] = machine[b, t])(
    plan[a, s] + duration[a, s] <= plan[b, t] \/ plan[b, t] + duration[b, t] <= plan[a, s]
);
solve minimize objective;
