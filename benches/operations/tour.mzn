% The shortest round trip, as the city that follows each.
include "circuit.mzn";

int: cities;
array[1..cities, 1..cities] of int: distance;

array[1..cities] of var 1..cities: plan :: add_to_output;
var int: objective :: add_to_output;

constraint objective = sum(city in 1..cities)(distance[city, plan[city]]);
constraint circuit(plan);
solve minimize objective;
