//! Every tuning parameter, with its meaning. Changing one changes the time, never the answer.
//!
//! Work is counted by the engine's budget, in units of about one variable visited. A second has
//! about 2^27 of them. The limits that choose a propagator's data structure stand beside that
//! propagator.

/// How the subsolvers share the work; see `portfolio::scheduler`.
pub(crate) mod scheduler {
    /// The failures for which plain search runs alone. Most small problems end sooner.
    pub(crate) const OPENING_FAILURES: u64 = 64;
    /// If there is a solution, or a heuristic for one, plain search runs alone only up to this work.
    pub(crate) const OPENING_WORK: u64 = 1 << 21;
    /// The least work of a time slice, besides a pass over the model.
    pub(crate) const LEAST_SLICE: u64 = 1 << 18;
    /// A time slice is at least all the work so far divided by this, so switching stays cheap.
    pub(crate) const SLICE_DIVISOR: u64 = 32;
    /// To reach a restart, a time slice may overrun by all the work so far divided by this.
    pub(crate) const OVERRUN_DIVISOR: u64 = 4;
    /// A subsolver's work for each unit of the main search's, at a score of 1.
    pub(crate) const FULL_SHARE: f64 = 4.0;
    /// A subsolver's work for each unit of the main search's, however low its score.
    pub(crate) const LEAST_SHARE: f64 = 0.03;
    /// The score of a subsolver that has not run yet.
    pub(crate) const FIRST_SCORE: f64 = 0.42;
    /// The score for finding a better solution.
    pub(crate) const SOLUTION_SCORE: f64 = 0.7;
    /// What is added to that for a subsolver that alone has lately lowered the objective.
    pub(crate) const LEAD_SCORE: f64 = 0.5;
    /// The weight of the last time slice in a subsolver's speed at lowering the objective.
    pub(crate) const SPEED_UPDATE: f64 = 0.3;
    /// What any time slice leaves of all those speeds.
    pub(crate) const SPEED_DECAY: f64 = 0.97;
    /// The methods that the threads after the first favour, in turn.
    pub(crate) const FAVOURITES: [&str; 7] =
        ["walking_lns", "full_lp", "local_search", "core_guided", "free_lp", "lns", "bisection"];
    /// The least score of a thread's favourite.
    pub(crate) const FAVOURITE_SCORE: f64 = 0.75;
    /// What a time slice without progress leaves of a score.
    pub(crate) const SCORE_DECAY: f64 = 0.9;
}

/// Searching on several threads.
pub(crate) mod threads {
    /// The nodes that a thread visits between two looks at the others.
    pub(crate) const NODES_BETWEEN_LOOKS: u64 = 64;
    /// How many solutions may wait for the caller before the threads do.
    pub(crate) const WAITING_SOLUTIONS: usize = 256;
    /// Nogoods of at most so many atoms are passed to the other threads.
    pub(crate) const MAX_SHARED_ATOMS: usize = 3;
    /// How many nogoods wait for a thread. One that falls further behind misses some.
    pub(crate) const WAITING_NOGOODS: usize = 1 << 12;
    /// The units of the Luby restarts of the threads after the first, in turn.
    pub(crate) const LUBY_UNITS: [u64; 4] = [400, 30, 150, 1000];
    /// The subtrees of each shard. Many even out their very different sizes.
    pub(crate) const SUBTREES_PER_SHARD: usize = 256;
}

/// The tree search and its decisions.
pub(crate) mod search {
    /// The work of a node besides its propagation.
    pub(crate) const NODE_COST: u32 = 16;
    /// The default branching halves larger domains, rather than refute their values one by one.
    pub(crate) const MAX_ENUMERATED: u64 = 4096;
    /// The distance from zero within which a variable that reaches far below it is tried first.
    pub(crate) const FIRST_RADIUS: i64 = 16;
    /// Longer lists of variables keep a ranking, so that a decision does not scan them all.
    pub(crate) const MAX_SCANNED_VARS: usize = 256;
    /// The work of bringing a ranking up to date.
    pub(crate) const RANKING_COST: u32 = 128;
    /// The failures before the first restart of a plain search without a branching.
    pub(crate) const GEOMETRIC_FIRST: u64 = 256;
    /// How much each restart raises those failures.
    pub(crate) const GEOMETRIC_FACTOR: f64 = 1.5;
    /// The unit of the Luby restarts of a conflict-driven search.
    pub(crate) const LUBY_UNIT: u64 = 50;
    /// What each of the first conflicts takes from the VSIDS scores.
    pub(crate) const FIRST_FADING: f64 = 0.05;
    /// That has halved after so many conflicts, since a long proof gains from a steady focus, as in Glucose.
    pub(crate) const FADING_CONFLICTS: f64 = 10_000.0;
    /// The least that it falls to.
    pub(crate) const LEAST_FADING: f64 = 0.01;
    /// With more scored atoms, besides one for each variable, the less active half is dropped.
    pub(crate) const MAX_SCORED_ATOMS: usize = 1 << 15;
    /// The restarts of one cycle of phase saving.
    pub(crate) const PHASE_CYCLE: u64 = 32;
    /// How many restarts of a cycle save the last values. The others save the longest branch.
    pub(crate) const LAST_VALUE_RESTARTS: u64 = 8;
    /// An improvement is easy if it takes at most so many failures.
    pub(crate) const EASY_FAILURES: u64 = 50;
    /// How many easy improvements in a row start objective stepping.
    pub(crate) const EASY_STREAK: u32 = 4;
}

/// Bounds that creep round a cycle, and variables without useful bounds.
pub(crate) mod creep {
    /// A side creeps only if it has risen in so many stretches of one propagation in a row.
    pub(crate) const STREAK: u8 = 2;
    /// A narrower variable does not creep, since it soon runs out of values.
    pub(crate) const LEAST_WIDTH: i64 = 256;
    /// A side creeps only if it would take so many more stretches to cross its domain.
    pub(crate) const LEAST_STEPS_LEFT: i64 = 8;
    /// The most rising sides that are eliminated, which takes quadratic time.
    pub(crate) const MAX_SIDES: usize = 1024;
    /// A longer sum takes no part in lifting sides together.
    pub(crate) const MAX_FOLLOWED_TERMS: usize = 8;
    /// A wider variable counts as unbounded, and is first searched in boxes around zero.
    pub(crate) const UNBOUNDED_WIDTH: i64 = 1 << 28;
    /// The radius of the first box.
    pub(crate) const FIRST_BOX: i64 = 16;
    /// How much wider each box is than the last.
    pub(crate) const BOX_GROWTH: i64 = 4;
    /// The failures for which each box is first searched. They double when the boxes begin again.
    pub(crate) const BOX_FAILURES: u64 = 1000;
}

/// When a search that follows a branching, or that lists solutions, learns.
pub(crate) mod learning {
    /// The failures before the first trial of learning.
    pub(crate) const FIRST_TRIAL: u64 = 64;
    /// The conflicts of a trial, and the failures before the first one when listing.
    pub(crate) const TRIAL: u64 = 1500;
    /// The conflicts after which the cost of a trial is first looked at.
    pub(crate) const FIRST_LOOK: u64 = 8;
    /// A trial that does not look promising is cut short after this much work.
    pub(crate) const TRIAL_WORK: u64 = 1 << 21;
    /// After a lost trial, plain search goes on to this many times the failures so far.
    pub(crate) const BACKOFF: u64 = 200;
    /// Learning is tried only with at least so many failures for each solution.
    pub(crate) const FAILURES_PER_SOLUTION: u64 = 1000;
    /// Nogoods are general if their LBD over the depth of their conflicts is less than this.
    pub(crate) const GENERAL: f64 = 0.5;
    /// Nogoods that take part in later conflicts are general up to this.
    pub(crate) const GENERAL_IF_REUSED: f64 = 0.6;
    /// Once solutions were listed, which blocks backjumps, reused nogoods are general up to this.
    pub(crate) const GENERAL_WHILE_LISTING: f64 = 0.25;
}

/// Which nogoods to keep.
pub(crate) mod reduction {
    /// The number of nogoods at which half are first dropped.
    pub(crate) const FIRST_LIMIT: usize = 4000;
    /// How much each reduction raises that number.
    pub(crate) const LIMIT_STEP: usize = 400;
    /// The most that the number is raised to.
    pub(crate) const LAST_LIMIT: usize = 20_000;
    /// The number of literals in all the nogoods at which half are dropped.
    pub(crate) const MAX_LITERALS: usize = 1 << 21;
    /// A nogood of at most this LBD is worth more than one that was used more recently.
    pub(crate) const TIGHT_LBD: u32 = 3;
}

/// The subsolvers.
pub(crate) mod subsolvers {
    /// Free search takes its restarts in rounds: perhaps one on the hint, a probe, and the rest.
    pub(crate) const ROUND: u64 = 4;
    /// After each so many rounds, one more round passes between two uses of the hint.
    pub(crate) const HINT_FADING: u64 = 8;
    /// After each so many rounds without a solution, one more passes between two probes.
    pub(crate) const PROBE_FADING: u64 = 4;
    /// Probes ask in turn for the objective's range divided by each of these.
    pub(crate) const PROBE_DIVISORS: [i64; 3] = [2, 8, 1];
    /// Over fewer failures, the progress of plain search is mostly that of the objective's bound.
    pub(crate) const LEAST_SAMPLE: u64 = 1000;
    /// Plain search scores its rate of failures over the others', times the nogoods' LBD over their
    /// depth, divided by this.
    pub(crate) const FULL_LEAD: f64 = 6.0;
    /// The most that plain search scores for its speed or for seeming near its end. Both are rough.
    pub(crate) const PROMISE_SCORE: f64 = 0.6;
    /// Plain search scores at least this power of the nogoods' LBD over their depth.
    pub(crate) const SPECIFICITY_POWER: i32 = 5;
    /// The most variables for bisection. The number of boxes is exponential in theirs.
    pub(crate) const MAX_BISECTED: usize = 12;
    /// The score of bisection. It spends its time in a tiny volume, and so shows no progress.
    pub(crate) const BISECTION_SCORE: f64 = 0.8;
    /// The conflicts for which one neighbourhood is searched.
    pub(crate) const NEIGHBOURHOOD_CONFLICTS: u64 = 50;
    /// The most variables that those conflicts are expected to reach.
    pub(crate) const ORDERED_REACH: usize = 128;
    /// Neighbourhoods vary the first lists of the branching, until they have so many variables.
    pub(crate) const LEAST_VARIED: usize = 10;
    /// The unit of the Luby restarts of core-guided search.
    pub(crate) const CORE_LUBY_UNIT: u64 = 100;
    /// A core is propagated in at most so many orders, to make it smaller.
    pub(crate) const MINIMISING_ROUNDS: usize = 4;
    /// Core-guided search keeps its first score for the work of so many passes over the model.
    pub(crate) const CORE_FIRST_PASSES: u64 = 64;
    /// Core-guided search gives up when its sums have so many terms, so that memory stays bounded.
    pub(crate) const MAX_CORE_TERMS: usize = 1 << 18;
    /// Probing for failed literals tries each value of a variable with at most so many.
    pub(crate) const MAX_PROBED_VALUES: u64 = 16;
    /// Its score if every probe shows something.
    pub(crate) const PROBING_SCORE: f64 = 0.7;
    /// That is multiplied by this power of the share of the probes that do.
    pub(crate) const PROBING_POWER: f64 = 0.25;
    /// Core-guided search looks for terms that exclude each other among so many of the heaviest.
    pub(crate) const MAX_PROBED_TERMS: usize = 2048;
    /// The conflicts for which a warm start is repaired. After that it only sets the phases.
    pub(crate) const REPAIR_CONFLICTS: u64 = 10_000;
    /// The moves that Feasibility Jump compares for one step.
    pub(crate) const MOVE_SAMPLE: usize = 32;
    /// The terms that Feasibility Jump reads in a unit of work.
    pub(crate) const TERMS_PER_UNIT: u64 = 2;
}

/// Local search for any model.
pub(crate) mod local_search {
    /// The most moves that are compared for one step.
    pub(crate) const MOVE_SAMPLE: usize = 24;
    /// After so many, the first that gains is taken.
    pub(crate) const LEAST_SAMPLE: usize = 3;
    /// The most moves that follow a move, each to mend what the last has broken.
    pub(crate) const MAX_REPAIRS: usize = 2;
    /// A longer chain of sums is a running total, which is worth cancelling in a check.
    pub(crate) const SHORT_CHAIN: u32 = 3;
    /// The most definitions that are put into one check for that.
    pub(crate) const MAX_SUBSTITUTIONS: usize = 32;
    /// Local search leaves alone a model with wider variables, whose sums could overflow.
    pub(crate) const MAX_WIDTH: i64 = 1 << 36;
    /// Its least score until there is a solution, since it may succeed after long without a sign.
    pub(crate) const LEAST_SCORE: f64 = 0.3;
    /// The weights fade after so many raises for each node.
    pub(crate) const WEIGHT_LIFETIME: u64 = 8;
    /// What fading leaves of a weight.
    pub(crate) const WEIGHT_DECAY: f64 = 0.5;
    /// An `all_different` counts the holders of each value if it has at most so many values for each item.
    pub(crate) const MAX_COUNTED_SPREAD: i64 = 64;
}

/// Large neighbourhood search that also moves to equal and worse solutions.
pub(crate) mod walking {
    /// The conflicts for which one neighbourhood is searched.
    pub(crate) const CONFLICTS: u64 = 100;
    /// Each solution counts as so many of those, which ends a slow descent.
    pub(crate) const SOLUTION_COST: u64 = 8;
    /// The length of the first history of late acceptance.
    pub(crate) const FIRST_HISTORY: usize = 8;
    /// The walk is stuck after so many idle moves for each entry of its history.
    pub(crate) const PATIENCE: usize = 6;
    /// After so many idle moves, it also moves to solutions that are no better.
    pub(crate) const STRICT_MOVES: usize = 2;
    /// Its least scores while the objective improves, before and after `PROOF_WORK`.
    pub(crate) const LEAST_SCORES: [f64; 2] = [0.4, 0.55];
    /// A search that takes more work is unlikely to end in a proof soon.
    pub(crate) const PROOF_WORK: u64 = 1 << 27;
    /// What each move leaves of a neighbourhood's record of gains and work.
    pub(crate) const RECORD_DECAY: f64 = 0.98;
    /// The gains that each record counts with besides its own, so that none is given up.
    pub(crate) const ASSUMED_GAINS: f64 = 0.1;
    /// The work of drawing a neighbourhood, for each variable.
    pub(crate) const DRAWING_COST: usize = 12;
    /// One in so many moves draws its neighbourhood without regard to the records.
    pub(crate) const EXPLORING_ODDS: u64 = 3;
}

/// What the heuristics for schedules, routes and bins have in common.
pub(crate) mod heuristics {
    /// The failures after which completing a candidate is given up.
    pub(crate) const COMPLETION_FAILURES: u64 = 32;
    /// How many values are tried to find one that the side constraints allow.
    pub(crate) const SETTLING_TRIES: u32 = 256;
    /// How many tasks, stops or bins a neighbourhood of adaptive size first sets free.
    pub(crate) const FIRST_NEIGHBOURHOOD: f64 = 10.0;
    /// The factor by which that grows after a search that is completed, and otherwise shrinks.
    pub(crate) const NEIGHBOURHOOD_GROWTH: f64 = 1.1;
    /// A heuristic scores this power of the work up to its last improvement over all the work.
    pub(crate) const FADING: f64 = 0.2;
}

/// Reading tours, and bounding their costs.
pub(crate) mod tours {
    /// How many of a model's largest circuits and permutations are tried as its tour.
    pub(crate) const TRIED_READINGS: usize = 4;
    /// How deeply the sums between the objective and the costs of the arcs may be nested.
    pub(crate) const MAX_NESTED_SUMS: usize = 16;
    /// A tour has at most so many arcs for each cost that the model lists, which bounds its matrix.
    pub(crate) const MAX_ARCS_PER_ENTRY: usize = 4;
    /// The score of the bound of a tour.
    pub(crate) const BOUND_SCORE: f64 = 0.6;
    /// The steps into which the prices of the nodes divide a unit of cost, if the costs leave room.
    pub(crate) const PRICE_STEPS: i64 = 1 << 16;
    /// How many of its most promising edges each node adds to the candidates after a round of ascent.
    pub(crate) const CANDIDATES: usize = 5;
    /// The work of a step of the ascent, for each node, besides its edges.
    pub(crate) const NODE_COST: u64 = 20;
    /// How many subgradients are averaged in the first descent of the step. Each next has twice as many.
    pub(crate) const FIRST_MEMORY: u32 = 16;
    /// The descent that averages so many subgradients is the last.
    pub(crate) const LAST_MEMORY: u32 = 256;
    /// The steps of a round, for each subgradient that is averaged.
    pub(crate) const ROUND_MEMORIES: u32 = 6;
    /// The first step of a descent, as a share of the usual difference between a node's best two arcs.
    pub(crate) const FIRST_STEP: f64 = 0.5;
    /// A descent ends when the step is this share of the first.
    pub(crate) const LAST_STEP: f64 = 0.02;
    /// The ascent ends after a descent that gains less than this share of the first step for each node.
    pub(crate) const LEAST_GAIN: f64 = 0.005;
    /// What a step is multiplied by if it has raised the bound, and a longer one might have done more.
    pub(crate) const STEP_GROWTH: f64 = 1.1;
    /// A step that does not raise the bound loses this share, divided by the number of subgradients.
    pub(crate) const STEP_SHRINKAGE: f64 = 0.6;
    /// While the bound rises, arcs are removed each time that the gap has shrunk to this share.
    pub(crate) const SLACK_SHRINKAGE: f64 = 0.7;
    /// Branching on edges waits until the nodes have at most so many arcs each, on average.
    pub(crate) const MAX_MEAN_ARCS: usize = 24;
    /// The steps of ascent in a subproblem.
    pub(crate) const BRANCH_STEPS: u32 = 100;
    /// How many subgradients are averaged in a subproblem.
    pub(crate) const BRANCH_MEMORY: u32 = 16;
    /// The first step in a subproblem is at most this share of its gap.
    pub(crate) const BRANCH_STEP: f64 = 0.1;
    /// Branching on edges scores this power of the share of the gap that it has lately closed.
    pub(crate) const GAIN_POWER: f64 = 0.2;
    /// Branching on edges gives up when the open subproblems take so much memory.
    pub(crate) const MAX_WAITING_BYTES: usize = 1 << 26;
}

/// The heuristics for bins and for strips of rectangles.
pub(crate) mod packing {
    /// The most bins that a move of the local search empties.
    pub(crate) const MAX_EMPTIED: usize = 5;
    /// The most items that a move takes from one bin.
    pub(crate) const MAX_REPACKED: usize = 12;
    /// A bin that is chosen for its room is the best of so many.
    pub(crate) const SAMPLED_BINS: usize = 8;
    /// The steps of the search for the items that fill one bin best.
    pub(crate) const FILL_STEPS: u64 = 256;
    /// After so many idle moves for each bin, one move may add overload.
    pub(crate) const PATIENCE: u64 = 200;
    /// The work for each item after which a target is given up for a less ambitious one.
    pub(crate) const TARGET_WORK: u64 = 1 << 12;
    /// A heuristic retires when more of its packings in a row come to nothing.
    pub(crate) const MAX_REJECTIONS: u32 = 5;
}

/// The subsolvers for routes and tours. Those of ruin and recreate are mostly as published.
pub(crate) mod routing {
    /// How many of its nearest stops each place knows.
    pub(crate) const NEIGHBOURS: usize = 100;
    /// The stops that one ruin removes, on average.
    pub(crate) const MEAN_REMOVED: f64 = 10.0;
    /// The most stops that are removed as one string.
    pub(crate) const LONGEST_STRING: f64 = 10.0;
    /// The chance at each stop that the part which stays in a split string ends there.
    pub(crate) const SPLIT_ENDING: f64 = 0.1;
    /// Insertion overlooks one in so many positions.
    pub(crate) const BLINK_ODDS: u64 = 100;
    /// How often stops are inserted at random, or the heavy, far, near or urgent ones first.
    pub(crate) const ORDER_WEIGHTS: [u64; 5] = [4, 4, 2, 1, 2];
    /// One in so many iterations inserts optional stops even at a loss.
    pub(crate) const EAGER_ODDS: u64 = 3;
    /// The 2-opt moves that are tried after each ruin.
    pub(crate) const JOINS: u32 = 2;
    /// A 2-opt move joins a stop to one of so many neighbours.
    pub(crate) const JOINED_NEIGHBOURS: usize = 8;
    /// The iterations of the first cycle of annealing, for each place.
    pub(crate) const FIRST_CYCLE: f64 = 8.0;
    /// How much longer each cycle is than the one before.
    pub(crate) const CYCLE_GROWTH: f64 = 2.0;
    /// The temperature at the start of a cycle, over the mean cost of a leg.
    pub(crate) const FIRST_TEMPERATURE: f64 = 1.2;
    /// The temperature at the end of a cycle, over the mean cost of a leg.
    pub(crate) const LAST_TEMPERATURE: f64 = 0.04;
    /// The part of a cycle after which it gives up doing with one vehicle fewer.
    pub(crate) const FLEET_REDUCTION: f64 = 0.3;
    /// One in so many iterations under side constraints is not steered by them.
    pub(crate) const UNSTEERED_ODDS: u64 = 4;
    /// One in so many steered iterations frees a watched stop that the ruin has not reached.
    pub(crate) const LOOSENING_ODDS: u64 = 3;
    /// A chain of 2-opt moves goes on to one of so many neighbours.
    pub(crate) const CHAIN_NEIGHBOURS: usize = 10;
    /// How many ways a chain tries at each of its first links. After those it tries one.
    pub(crate) const CHAIN_BREADTHS: [usize; 2] = [5, 3];
    /// The most links of a chain.
    pub(crate) const CHAIN_DEPTH: usize = 12;
    /// The temperature at which a kicked tour is accepted, over the spread of the nearest distances.
    pub(crate) const KICK_TEMPERATURE: f64 = 0.2;
    /// The most visits of a string that a neighbourhood frees.
    pub(crate) const FREED_STRING: usize = 3;
    /// The failures for which one neighbourhood is searched.
    pub(crate) const NEIGHBOURHOOD_FAILURES: u64 = 100;
    /// The most stops for dynamic programming, whose time triples with each.
    pub(crate) const MAX_SUBSET_STOPS: usize = 15;
    /// The most ways through one set of stops that are kept apart by their costs and times.
    pub(crate) const MAX_LABELS: usize = 16;
    /// The work of a heuristic between two offers, for each arc.
    pub(crate) const WORK_PER_ARC: u64 = 8;
    /// The steps of weighing one link of a chain.
    pub(crate) const STEPS_PER_LINK: u64 = 8;
    /// The steps of inserting a stop, besides one for each position.
    pub(crate) const STEPS_PER_STOP: u64 = 60;
    /// The steps of a heuristic in a unit of work.
    pub(crate) const STEPS_PER_UNIT: u64 = 3;
}

/// The heuristics for schedules.
pub(crate) mod scheduling {
    /// Of a duration or a demand with more values, only so many of the least are tried.
    pub(crate) const MAX_TRIED_VALUES: usize = 4;
    /// A task has at most so many more modes than claims on resources.
    pub(crate) const SPARE_MODES: usize = 16;
    /// How often the resources and the side constraints may push a task on in turn.
    pub(crate) const PLACING_TRIES: u32 = 64;
    /// The work of placing a task, besides the steps that it scans.
    pub(crate) const PLACING_COST: u64 = 4;
    /// The work of breeding and sorting a list, for each task.
    pub(crate) const BREEDING_COST: u64 = 8;
    /// The most tasks of a child that are moved at random.
    pub(crate) const MUTATIONS: u64 = 4;
    /// How many random places are tried to find one that the precedences of a moved task allow.
    pub(crate) const MUTATION_TRIES: usize = 16;
    /// In one of so many new lists, a task that side constraints bind may start sooner than it did.
    pub(crate) const RELEASE_ODDS: u64 = 3;
    /// The size of the first population of lists.
    pub(crate) const FIRST_LISTS: usize = 16;
    /// The children for each list in the first epoch.
    pub(crate) const LIST_GENERATIONS: usize = 32;
    /// The least distance in a population at the start of an epoch, as a share of the mean distance.
    pub(crate) const FIRST_DISTANCE: f64 = 0.5;
    /// The size of the first population of tabu search.
    pub(crate) const FIRST_SHOPS: usize = 4;
    /// The walks for each of its members in the first epoch.
    pub(crate) const SHOP_GENERATIONS: usize = 8;
    /// A walk ends after so many steps for each task without a better schedule.
    pub(crate) const IDLE_STEPS_PER_TASK: usize = 10;
    /// The order that a move has made may not be undone for one to two times so many steps.
    pub(crate) const ORDER_TENURE: u64 = 5;
    /// A task may not return to a mode for one to two times so many steps.
    pub(crate) const MODE_TENURE: u64 = 10;
    /// Each walk charges a longer mode a random multiple of the added time, up to this.
    pub(crate) const MAX_THRIFT: f64 = 2.0;
    /// The work of setting up a walk or a neighbourhood, for each task.
    pub(crate) const SETUP_COST: u64 = 16;
    /// The most tasks that one move passes on a machine.
    pub(crate) const MAX_SHIFT: usize = 32;
    /// The work of looking at a move.
    pub(crate) const MOVE_COST: u64 = 1;
    /// The conflicts for which one neighbourhood of a schedule is searched.
    pub(crate) const RESCHEDULING_CONFLICTS: u64 = 100;
    /// Tabu search retires if side constraints pin the starts of a greater share of the tasks.
    pub(crate) const MAX_PINNED_SHARE: f64 = 0.25;
}

/// The linear relaxation.
pub(crate) mod lp {
    /// A model with more terms has no relaxation, since solving it would take too long.
    pub(crate) const MAX_TERMS: usize = 1 << 18;
    /// The score of a relaxation until there are conflicts, since only those show its worth.
    pub(crate) const UNTRIED_SCORE: f64 = 0.6;
    /// It keeps that score for at most this work, without an objective and with one.
    pub(crate) const UNTRIED_WORK: [u64; 2] = [1 << 24, 1 << 26];
    /// The most that a relaxation scores in a search without an objective, where it gives no bound.
    pub(crate) const SATISFYING_SCORE: f64 = 0.55;
    /// The most values of a variable that get a column each.
    pub(crate) const MAX_ENCODED_VALUES: u64 = 128;
    /// The most terms that the fuller relaxation adds for conditions and global constraints.
    pub(crate) const MAX_CONDITION_TERMS: usize = 1 << 17;
    /// The values of a variable get no column each if conditions speak of less than one in so many.
    pub(crate) const MAX_UNUSED_VALUES: u64 = 8;
    /// A table of more cells gets no column for each row. An automaton may have four times as many arcs.
    pub(crate) const MAX_HULL_TERMS: usize = 1 << 12;
    /// A bound of a variable with more values gets a column of its own, not one for each value.
    pub(crate) const MAX_SUMMED_VALUES: u64 = 16;
    /// The most columns for the values of variables that only Booleans speak of.
    pub(crate) const MAX_NAMED_COLUMNS: u64 = 1 << 17;
    /// The most arcs of a circuit that get a column each. A tour with more waits until enough are gone.
    pub(crate) const MAX_ARCS: u64 = 1 << 14;
    /// The most nodes of a circuit. Each takes two of the active rows, and the cuts need some too.
    pub(crate) const MAX_NODES: usize = 400;
    /// A relaxation is made anew when fewer than one in so many of its columns are left open.
    pub(crate) const DILUTION: usize = 2;
    /// The most violated rows that join at once, besides half as many as take part.
    pub(crate) const ROW_BATCH: usize = 40;
    /// The multiplications in a unit of work.
    pub(crate) const MULTIPLICATIONS_PER_UNIT: u64 = 8;
    /// The most multiplications of one solve.
    pub(crate) const SOLVE_ALLOWANCE: u64 = 1 << 23;
    /// Random costs, this small beside the objective's, keep the simplex method from stalling.
    pub(crate) const COST_NOISE: f64 = 1e-6;
    /// The most cuts in all.
    pub(crate) const MAX_CUTS: usize = 1000;
    /// The most cuts in one round.
    pub(crate) const CUTS_PER_ROUND: usize = 50;
    /// Cutting pauses after so many rounds that gain little.
    pub(crate) const CUT_ROUNDS: u32 = 3;
    /// The pause lasts at least for the work of so many passes over the model.
    pub(crate) const CUT_PAUSE: u64 = 64;
    /// A round of cuts gains little if it closes less than this share of the gap.
    pub(crate) const LEAST_CUT_GAIN: f64 = 0.01;
    /// The greatest cosine between two cuts of one round.
    pub(crate) const MAX_PARALLELISM: f64 = 0.9;
    /// The most columns that one round of cuts tries at both ends.
    pub(crate) const MAX_PROBED_COLUMNS: usize = 256;
    /// Those trials end after the work of so many passes over the model.
    pub(crate) const PROBING_PASSES: u64 = 16;
    /// The most terms of a cut.
    pub(crate) const MAX_CUT_TERMS: usize = 256;
    /// The most terms in the rows that one cut adds up.
    pub(crate) const MAX_ADDED_TERMS: usize = 4096;
    /// A kind of cut is given up for the round after so many sums of rows in a row have given none.
    pub(crate) const CUT_PATIENCE: usize = 8;
    /// How many divisors are tried for one cut.
    pub(crate) const CUT_DIVISORS: usize = 8;
    /// By how much the relaxed solution must break a cut.
    pub(crate) const LEAST_VIOLATION: f64 = 0.02;
    /// Fewer conflicts do not show what the relaxation is worth.
    pub(crate) const FEW_CONFLICTS: f64 = 10.0;
    /// What each restart leaves of the counts of conflicts.
    pub(crate) const CONFLICT_DECAY: f64 = 0.8;
    /// The score of the relaxation of an integer program, until there are conflicts to judge by.
    pub(crate) const PROGRAM_SCORE: f64 = 0.8;
}

/// Reasoning about precedences, machines and resources, and proofs of schedules.
pub(crate) mod reasoning {
    /// Narrower variables are left out of the graph of differences. Their cycles end soon anyway.
    pub(crate) const LEAST_GRAPH_WIDTH: i64 = 256;
    /// The passes over that graph after which its propagator lets the engine check its limits.
    pub(crate) const GRAPH_PASSES: usize = 16;
    /// A machine with more tasks has no Boolean for each pair.
    pub(crate) const MAX_PAIRED_TASKS: usize = 100;
    /// The pairs of tasks that any model may have Booleans for.
    pub(crate) const FREE_PAIRS: usize = 1 << 14;
    /// A large model may have so many pairs for each task.
    pub(crate) const PAIRS_PER_TASK: usize = 8;
    /// After so many fruitless checks of a resource's energy, it is checked only near the root.
    pub(crate) const ENERGY_CREDIT: u64 = 256;
    /// The further checks that each pruning by energy earns.
    pub(crate) const ENERGY_REWARD: u64 = 64;
    /// The last level that is near the root. It leaves room for one decision on the objective.
    pub(crate) const SHALLOW_LEVEL: usize = 2;
    /// The conflicts of the first probe of the objective from below.
    pub(crate) const FIRST_PROBE_CONFLICTS: u64 = 32;
    /// A probe asks for at least the objective's range divided by this.
    pub(crate) const MAX_PROBE_DIVISOR: i64 = 32;
}

/// Presolve.
pub(crate) mod presolve {
    /// The most rounds of the repeated passes. A slow cycle of bounds must be left to the search,
    /// which has a time limit.
    pub(crate) const ROUNDS: usize = 3;
    /// Functions of more arguments are not compared with each other, which would take a copy of each.
    pub(crate) const MAX_COMPARED_ARGUMENTS: usize = 8;
    /// The most inequalities that one question about a difference follows.
    pub(crate) const CHAIN_STEPS: usize = 64;
    /// The fewest variables that are worth an `all_different`.
    pub(crate) const FEWEST_DIFFERENT: usize = 4;
    /// Fewer tasks gain too little from edge-finding.
    pub(crate) const FEWEST_TASKS: usize = 4;
    /// The search for machines reads at most so many precedences.
    pub(crate) const MAX_PRECEDENCES: usize = 1 << 19;
    /// The search for machines ends after so many looks at a pair of tasks.
    pub(crate) const MAX_PAIR_LOOKS: usize = 1 << 20;
    /// A fixed value among more items is counted by a sum of Booleans.
    pub(crate) const MAX_SCANNED_ITEMS: usize = 6;
    /// The fewest Booleans of a choice that are worth a variable.
    pub(crate) const FEWEST_OPTIONS: usize = 3;
    /// A sum that has less than one in so many of a choice's Booleans ignores the others.
    pub(crate) const MAX_DILUTION: usize = 4;
    /// The lengths of the sums that get partial sums.
    pub(crate) const PARTIAL_SUM_LENGTHS: std::ops::RangeInclusive<usize> = 17..=4096;
    /// The terms of one partial sum.
    pub(crate) const PARTIAL_SUM_TERMS: usize = 4;
    /// Only sums whose terms range over at most so many steps, on average, get partial sums.
    pub(crate) const MAX_MEAN_REACH: i128 = 8;
}

/// The decompositions of global constraints and of functions.
pub(crate) mod flatten {
    /// The most items that are compared pair by pair. More are sorted, which prunes far less.
    pub(crate) const MAX_PAIRWISE_ITEMS: usize = 256;
    /// An `nvalue` of at most so many wide items compares them pair by pair, and a longer one sorts them.
    pub(crate) const MAX_PAIRWISE_VALUES: usize = 64;
    /// An `nvalue` has a Boolean for each value if its items have at most so many, on average.
    pub(crate) const MAX_MEAN_VALUES: u64 = 256;
}

/// Counting by components, beside listing; see `portfolio::sharing`.
pub(crate) mod counting {
    /// The most memory for the counts of components, and again for the components on the stack.
    pub(crate) const CACHE_BYTES: usize = 1 << 29;
    /// Until it looks promising, the counter gets the work of listing divided by this.
    pub(crate) const TRIAL_DIVISOR: u64 = 64;
    /// Once it does, it gets the work of listing times this.
    pub(crate) const LEAD: u64 = 32;
    /// So many of its solutions are put down to luck, since its order may just reach some sooner.
    pub(crate) const LUCKY_SOLUTIONS: u128 = 1 << 8;
    /// A counter that is behind after so much work is given up, which frees its memory.
    pub(crate) const PATIENCE: u64 = 1 << 28;
    /// The work of making a counter, in passes over the model.
    pub(crate) const SETUP_PASSES: u64 = 8;
    /// The least work of one of its turns.
    pub(crate) const LEAST_TURN: u64 = 1 << 12;
    /// The most work of one of its turns, so that the end of listing is noticed soon.
    pub(crate) const LONGEST_TURN: u64 = 1 << 24;
    /// The nodes that listing visits between two looks at the counter.
    pub(crate) const NODES_BETWEEN_TURNS: u64 = 1 << 12;
    /// What listing is taken to spend on a solution, where threads do it.
    pub(crate) const LISTING_COST: f64 = 64.0;
    /// The work that such a thread is taken to do in a second.
    pub(crate) const WORK_PER_SECOND: f64 = (1 << 27) as f64;
    /// The work of reading one operand of a constraint.
    pub(crate) const OPERAND_COST: usize = 4;
    /// The work of putting a variable into a component.
    pub(crate) const VARIABLE_COST: usize = 8;
    /// The work of looking up a key, besides its length.
    pub(crate) const LOOKUP_COST: u32 = 64;
    /// The order of decisions does not follow how much of a longer constraint is decided.
    pub(crate) const MAX_FOLLOWED_SCOPE: usize = 64;
    /// A sweep is cut if it is so many times longer than the square of the cut's cases.
    pub(crate) const DISSECTION_COST: f64 = 8.0;
}

/// Dividing a count by its symmetries.
pub(crate) mod symmetry {
    /// The work of a count after which they are first sought. That doubles while the search runs out of work.
    pub(crate) const FIRST_LOOK: u64 = 1 << 24;
    /// Until it has found one, the search gets that work divided by this.
    pub(crate) const LOOK_DIVISOR: u64 = 64;
    /// A variable with more values takes no part.
    pub(crate) const MAX_VALUES: u64 = 64;
    /// The most tuples that are tried for a constraint of three or more variables.
    pub(crate) const MAX_TUPLES: u64 = 512;
    /// The most edges of the graph.
    pub(crate) const MAX_EDGES: u64 = 1 << 20;
    /// The work of making an edge.
    pub(crate) const EDGE_COST: u64 = 48;
    /// How many Booleans, and how many wider variables, are searched for an orbit.
    pub(crate) const TRIED_VARIABLES: usize = 4;
    /// An orbit may take in the values of other variables only from a variable with so many.
    pub(crate) const FEWEST_VALUES: usize = 5;
    /// The most subtrees that a part begins with.
    pub(crate) const MAX_SUBTREES: usize = 1 << 10;
    /// The work before and after the first symmetry, for a shard, which must look before it lists.
    pub(crate) const SHARD_LOOK: [u64; 2] = [1 << 22, 1 << 26];
    /// The same where the user asks for symmetry.
    pub(crate) const FORCED_LOOK: [u64; 2] = [1 << 30, 1 << 32];
    /// A look for the sake of a proof gets the work so far divided by these, before and after the first symmetry.
    pub(crate) const PROOF_DIVISORS: [u64; 2] = [64, 2];
    /// The scores of a search with broken symmetries, for any solution and for the best.
    pub(crate) const BROKEN_SCORES: [f64; 2] = [0.75, 0.5];
    /// No part is divided once there are so many.
    pub(crate) const MAX_CUBES: usize = 512;
}

/// What a configurator keeps from one question to the next.
pub(crate) mod configurator {
    /// The most solutions that are kept as witnesses. Each question reads them all.
    pub(crate) const MAX_WITNESSES: usize = 1024;
    /// The most values in all of those, which bounds their memory in a large model.
    pub(crate) const MAX_WITNESS_VALUES: usize = 1 << 22;
    /// The most answers that are kept for ever fewer choices, to go back to.
    pub(crate) const MAX_ANSWERS: usize = 64;
}
