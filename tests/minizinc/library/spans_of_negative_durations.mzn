% MiniZinc allows negative durations here, and the engine's intervals do not.
include "globals.mzn";
var opt 0..2: task;
var -1..2: size;
array[1..2] of var opt 0..2: options;
var -1..1: d;
var opt 0..2: part;
var opt 0..2: whole;
var -1..3: extent;
constraint alternative(task, size, options, [2, d]);
constraint span(whole, extent, [task, part], [size, 1]);
solve satisfy;
