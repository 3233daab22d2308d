% Optional and mandatory tasks that stand for others.
include "globals.mzn";
var opt 0..2: task;
var 0..3: size;
array[3..4] of var opt 1..3: options;
var 1..3: d;
var opt 0..3: part;
var 0..2: whole;
var 0..4: extent;
constraint alternative(task, size, options, array1d(3..4, [2, d]));
constraint span(whole, extent, [task, part], [size, 1]);
solve satisfy;
