% Ferz's constraints on bins, rectangles and graphs. `first` is the index of the first bin or node.
predicate ferz_bin_packing(array[int] of var int: bin, int: first, array[int] of int: weight,
    array[int] of var int: load);
predicate ferz_diffn(array[int] of var int: x, array[int] of var int: y,
    array[int] of var int: dx, array[int] of var int: dy);
predicate ferz_diffn_nonstrict(array[int] of var int: x, array[int] of var int: y,
    array[int] of var int: dx, array[int] of var int: dy);

% The terminals are the root, unless any will do, and then the sink of a path.
predicate ferz_acyclic(bool: directed, array[int] of int: from, array[int] of int: to,
    array[int] of var bool: ns, array[int] of var bool: es, array[int] of var int: terminals, int: first);
predicate ferz_connected(bool: directed, array[int] of int: from, array[int] of int: to,
    array[int] of var bool: ns, array[int] of var bool: es, array[int] of var int: terminals, int: first);
predicate ferz_path(bool: directed, array[int] of int: from, array[int] of int: to,
    array[int] of var bool: ns, array[int] of var bool: es, array[int] of var int: terminals, int: first);
predicate ferz_tree(bool: directed, array[int] of int: from, array[int] of int: to,
    array[int] of var bool: ns, array[int] of var bool: es, array[int] of var int: terminals, int: first);

function int: ferz_first(set of int: indices) = if card(indices) = 0 then 1 else min(indices) endif;

% Whether none of the sizes can be negative, as Ferz's rectangles require.
test ferz_are_sizes(array[int] of var int: sizes) = forall(d in sizes)(has_bounds(d) /\ lb(d) >= 0);
