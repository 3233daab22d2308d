% Every form of global cardinality, and count.
include "globals.mzn";
array[0..4] of var 0..3: x;
array[1..2] of var 0..5: times;
constraint global_cardinality(x, [1, 3], times);
constraint global_cardinality_closed(x[0..2], [0, 1, 2], [0, 1, 0], [2, 2, 1]);
constraint global_cardinality(x, [2], [1], [3]);
constraint count(x, x[4]) <= 2;
solve satisfy;
