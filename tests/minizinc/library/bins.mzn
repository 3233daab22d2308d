% The three forms of bin packing, with bins that are not counted from 1.
include "globals.mzn";
array[1..4] of var 2..6: bin;
array[3..5] of var 0..6: load;
array[1..3] of var -1..1: other;
constraint bin_packing_load(load, bin, [3, 2, 2, 0]);
constraint bin_packing_capa(array1d(2..4, [9, 3, 4]), bin, [1, 2, 3, 1]);
constraint bin_packing(4, other, [3, 2, 2]) /\ other[1] + 4 <= bin[2];
solve satisfy;
