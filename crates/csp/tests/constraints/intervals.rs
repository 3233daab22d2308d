use std::ops::Range;

use ferz_csp::testing::Harness;
use ferz_csp::{
    Calendar, Constraint, Error, IntVar, Interval, MAX_VALUE, MIN_VALUE, Model, SetupTimes,
    alternative, disjunctive_with_setups, no_overlap, no_overlap_with_setups, reservoir, resource,
    span, varying_resource,
};

use super::Checked;

/// The times of a task, unless it is absent.
type Times = Option<Range<i64>>;

/// The starts, the lengths and the presences of a task. A single value becomes a constant.
type Shape = [Range<i64>; 3];

const OPTIONAL: Range<i64> = 0..2;
const MANDATORY: Range<i64> = 1..2;

/// Going from 0 to 2 takes longer than by way of 1.
const SETUPS: [[i64; 3]; 3] = [[1, 0, 3], [2, 0, 0], [0, 1, 0]];

/// Checks a constraint on tasks of these `shapes`: posted, negated, reified and half-reified.
fn check<C: Into<Constraint>>(
    shapes: &[Shape],
    constraint: impl Fn(&[Interval]) -> C,
    holds: impl Fn(&[Times]) -> bool,
) -> Checked {
    let is_open = |range: &&Range<i64>| range.end - range.start > 1;
    let domains = || shapes.iter().flatten().filter(is_open).cloned();
    fn fields<T: Copy + From<i64>>(shapes: &[Shape], open: &[T]) -> Vec<[T; 3]> {
        let mut open = open.iter();
        let mut field = |range: &Range<i64>| match range.end - range.start {
            1 => range.start.into(),
            _ => *open.next().unwrap(),
        };
        shapes.iter().map(|shape| shape.each_ref().map(&mut field)).collect()
    }
    let build = |model: &mut Model, vars: &[IntVar]| -> Constraint {
        let task = |([start, length, presence], shape): ([IntVar; 3], &Shape)| {
            let presence =
                if shape[2] == MANDATORY { true.into() } else { model.reify(presence.is(1)) };
            model.interval_of(start, length, presence)
        };
        constraint(&Vec::from_iter(fields(shapes, vars).into_iter().zip(shapes).map(task))).into()
    };
    let holds = |values: &[i64]| {
        let times =
            |[start, length, presence]: [i64; 3]| (presence == 1).then_some(start..start + length);
        holds(&Vec::from_iter(fields(shapes, values).into_iter().map(times)))
    };
    let post = |form: fn(Constraint, &[IntVar]) -> Constraint| {
        move |model: &mut Model, vars: &[IntVar]| {
            let constraint = build(model, vars);
            model.post(form(constraint, vars));
        }
    };
    let plain = Harness::new(domains());
    plain.check(post(|constraint, _| constraint), holds)?;
    plain.check(post(|constraint, _| !constraint), |values| !holds(values))?;
    let flagged = Harness::new(domains().chain([OPTIONAL]));
    flagged.check(post(|constraint, x| constraint.iff(x[x.len() - 1].is(1))), |values| {
        values.ends_with(&[1]) == holds(values)
    })?;
    flagged.check(post(|constraint, x| constraint.only_if(x[x.len() - 1].is(1))), |values| {
        values.ends_with(&[0]) || holds(values)
    })
}

/// Whether the present tasks follow each other, with the pause for each pair of neighbours.
fn is_sequence(tasks: &[Times], pause: impl Fn(usize, usize) -> i64) -> bool {
    let present = tasks.iter().zip(0..).filter_map(|(times, task)| Some((times.clone()?, task)));
    let mut order: Vec<_> = present.map(|(times, task)| (times.start, times.end, task)).collect();
    order.sort_unstable();
    order.windows(2).all(|pair| pair[0].1 + pause(pair[0].2, pair[1].2) <= pair[1].0)
}

fn load(tasks: &[Times], demands: &[i64], time: i64) -> i64 {
    let runs = |times: &Times| times.as_ref().is_some_and(|times| times.contains(&time));
    tasks.iter().zip(demands).filter(|(times, _)| runs(times)).map(|(_, demand)| demand).sum()
}

#[test]
fn precedences_bind_only_present_tasks() -> Checked {
    type Test = fn(&Range<i64>, &Range<i64>) -> bool;
    type Relate = fn(Interval, Interval) -> ferz_csp::Condition;
    let kinds: [(Relate, Test, _); 4] = [
        (Interval::precedes, |a, b| a.end <= b.start, [OPTIONAL, OPTIONAL]),
        (|a, b| a.start_before_start(b, 1), |a, b| a.start < b.start, [MANDATORY, OPTIONAL]),
        (|a, b| a.end_before_end(b, -1), |a, b| a.end - 1 <= b.end, [OPTIONAL, MANDATORY]),
        (|a, b| a.start_before_end(b, 2), |a, b| a.start + 2 <= b.end, [MANDATORY, MANDATORY]),
    ];
    kinds.into_iter().try_for_each(|(precedence, test, [first, second])| {
        check(
            &[[0..3, 1..3, first], [0..3, 1..2, second]],
            |tasks| precedence(tasks[0], tasks[1]),
            |tasks| tasks[0].iter().zip(&tasks[1]).all(|(a, b)| test(a, b)),
        )
    })
}

fn machines() -> [Vec<Shape>; 3] {
    [
        vec![[0..2, 1..2, MANDATORY], [0..3, 1..3, OPTIONAL], [2..5, 1..2, MANDATORY]],
        vec![[0..3, 0..1, MANDATORY], [1..3, 0..1, OPTIONAL], [0..4, 2..3, MANDATORY]],
        vec![[0..3, 0..3, OPTIONAL], [1..2, 0..1, MANDATORY], [0..3, 0..2, MANDATORY]],
    ]
}

#[test]
fn no_overlap_keeps_even_instants_out_of_other_tasks() -> Checked {
    machines().iter().try_for_each(|shapes| {
        check(shapes, |tasks| no_overlap(tasks), |tasks| is_sequence(tasks, |_, _| 0))
    })
}

#[test]
fn setups_bind_only_neighbours() -> Checked {
    let times = SetupTimes::new(SETUPS);
    machines().iter().try_for_each(|shapes| {
        check(
            shapes,
            |tasks| no_overlap_with_setups(tasks.iter().zip(0..), &times),
            |tasks| is_sequence(tasks, |a, b| SETUPS[a][b]),
        )
    })
}

#[test]
fn a_disjunctive_has_no_setups_for_tasks_that_do_not_run() -> Checked {
    let (times, families) = (SetupTimes::new(SETUPS), [0, 1, 0]);
    Harness::new([0..4, 0..3, 0..4, -1..2]).check_constraint(
        |x| disjunctive_with_setups(&x[..3], [1.into(), x[3], 1.into()], families, &times),
        |x| {
            let middle = (x[3] > 0).then_some(x[1]..x[1] + x[3]);
            let tasks = [Some(x[0]..x[0] + 1), middle, Some(x[2]..x[2] + 1)];
            x[3] >= 0 && is_sequence(&tasks, |a, b| SETUPS[families[a]][families[b]])
        },
    )
}

#[test]
fn resources_count_only_present_tasks() -> Checked {
    let shapes = [[0..4, 2..3, OPTIONAL], [0..3, 0..3, OPTIONAL], [1..2, 2..3, MANDATORY]];
    let demands = [2, 1, 1];
    check(
        &shapes,
        |tasks| resource(tasks.iter().zip(demands), 2),
        |tasks| (0..6).all(|time| load(tasks, &demands, time) <= 2),
    )?;
    for steps in [&[(1, 3), (2, 2), (4, 4), (90, 9)][..], &[(i64::MIN, 9), (-5, 3), (3, 0)]] {
        let capacity = |time| steps.iter().rfind(|step| step.0 <= time).map_or(0, |step| step.1);
        check(
            &shapes,
            |tasks| varying_resource(tasks.iter().zip(demands), steps.iter().copied()),
            |tasks| (0..6).all(|time| load(tasks, &demands, time) <= capacity(time)),
        )?;
    }
    Ok(())
}

#[test]
fn a_reservoir_stays_within_its_levels() -> Checked {
    let shapes = [[0..3, 0..1, OPTIONAL], [0..3, 0..1, OPTIONAL], [1..3, 0..1, MANDATORY]];
    for (amounts, initial, levels) in
        [([3, -2, -1], 1, 0..4), ([-2, 2, 1], 0, 0..i64::MAX), ([1, -4, -2], 3, -2..3)]
    {
        let level = |events: &[Times], time| {
            let has_come = |times: &Times| times.as_ref().is_some_and(|times| times.start <= time);
            let past = events.iter().zip(amounts).filter(|(times, _)| has_come(times));
            initial + past.map(|(_, amount)| amount).sum::<i64>()
        };
        let event = |(task, amount): (&Interval, i64)| (task.start(), amount, task.presence());
        check(
            &shapes,
            |tasks| reservoir(tasks.iter().zip(amounts).map(event), initial, levels.clone()),
            |events| (-1..3).all(|time| levels.contains(&level(events, time))),
        )?;
    }
    Ok(())
}

#[test]
fn a_task_is_one_of_its_alternatives() -> Checked {
    check(
        &[[0..2, 1..3, OPTIONAL], [0..2, 2..3, OPTIONAL], [1..2, 0..3, OPTIONAL]],
        |tasks| alternative(tasks[0], &tasks[1..]),
        |tasks| tasks[1..].iter().flatten().eq(&tasks[0]),
    )
}

#[test]
fn a_task_spans_its_parts() -> Checked {
    let spans = |tasks: &[Times]| {
        let hull = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        tasks[0] == tasks[1..].iter().flatten().cloned().reduce(hull)
    };
    [
        &[[0..2, 1..4, OPTIONAL], [0..2, 1..2, OPTIONAL], [1..2, 2..3, OPTIONAL]][..],
        &[[0..2, 1..4, MANDATORY], [0..3, 1..2, MANDATORY], [1..2, 0..3, OPTIONAL]],
        &[[0..2, 1..2, OPTIONAL]],
    ]
    .iter()
    .try_for_each(|shapes| check(shapes, |tasks| span(tasks[0], &tasks[1..]), spans))
}

const BREAKS: [Range<i64>; 5] = [5..7, 2..3, 9..9, 6..8, 10..11];

fn is_work(time: i64) -> bool {
    !BREAKS.iter().any(|pause| pause.contains(&time))
}

#[test]
fn a_task_avoids_breaks() -> Checked {
    let calendar = Calendar::new(BREAKS);
    [0..1, 2..3, 0..4].into_iter().try_for_each(|lengths| {
        check(
            &[[0..12, lengths, OPTIONAL]],
            |tasks| calendar.avoided_by(tasks[0]),
            |tasks| tasks[0].clone().is_none_or(|mut times| times.all(is_work)),
        )
    })
}

#[test]
fn a_task_pauses_over_breaks() -> Checked {
    let calendar = Calendar::new(BREAKS);
    [0, 1, 4].into_iter().try_for_each(|work| {
        let is_stretched = |times: Range<i64>| match work {
            0 => times.is_empty(),
            _ => {
                let worked = times.clone().filter(|&time| is_work(time)).count() as i64;
                is_work(times.start) && is_work(times.end - 1) && worked == work
            }
        };
        check(
            &[[0..12, work..2 * work + 2, OPTIONAL]],
            |tasks| calendar.stretches(tasks[0], work),
            |tasks| tasks[0].clone().is_none_or(is_stretched),
        )
    })
}

/// The times of some tasks in each solution, in order.
fn plans(build: impl FnOnce(&mut Model) -> Vec<Interval>) -> Vec<Vec<Option<(i64, i64)>>> {
    let mut model = Model::new();
    let tasks = build(&mut model);
    let mut solver = model.solver().unwrap();
    let plans = solver.solutions().map(|solution| {
        let times = tasks.iter().map(|&task| solution.as_ref().unwrap().interval(task));
        times.map(|times| times.map(|times| (times.start, times.end))).collect()
    });
    let mut plans: Vec<_> = plans.collect();
    plans.sort();
    plans
}

#[test]
fn each_plan_of_an_interval_is_found_once() {
    for lengths in [&[][..], &[0], &[2], &[4], &[0, 1], &[1, 3, 9], &[4, 5]] {
        let all =
            (1..=4).flat_map(|start| lengths.iter().map(move |length| (start, start + length)));
        let mut expected: Vec<_> =
            all.filter(|times| times.1 <= 4).map(|at| vec![Some(at)]).collect();
        assert_eq!(plans(|model| vec![model.interval(1..=4, lengths)]), expected);
        expected.insert(0, vec![None]);
        assert_eq!(plans(|model| vec![model.optional_interval(1..=4, lengths)]), expected);
    }
}

#[test]
fn a_present_task_has_one_mode() {
    let modes = |lengths: &[i64]| {
        plans(|model| {
            let task = model.optional_interval(0..=2, 0..);
            model.modes(task, lengths)
        })
    };
    assert_eq!(modes(&[]), [[]]);
    assert_eq!(modes(&[2]), [[None], [Some((0, 2))]]);
    let (whole, early, late) = (Some((0, 2)), Some((0, 1)), Some((1, 2)));
    let expected = [[None; 3], [None, None, whole], [None, early, None], [None, late, None]];
    assert_eq!(modes(&[2, 1, 2]), [&expected[..], &[[whole, None, None]]].concat());
}

/// A model of everything, with all times multiplied by `unit`, and its least end.
fn workshop(unit: i64) -> Result<(usize, i64), Error> {
    let mut model = Model::new();
    let nights = Calendar::new((0..3).map(|day| (24 * day + 8) * unit..(24 * day + 24) * unit));
    let [cut, glue, all] = [(); 3].map(|()| model.interval(0..=72 * unit, unit..));
    model.post(nights.stretches(cut, 10 * unit));
    model.post(nights.avoided_by(glue));
    model.post(glue.length().ge(7 * unit));
    model.post(reservoir([(cut.end(), 1, true), (glue.start(), -1, true)], 0, 0..));
    model.post(varying_resource([(cut, 1), (glue, 2)], [(0, 1), (49 * unit, 2)]));
    model.post(span(all, [cut, glue]));
    let best = model.solver()?.node_limit(10_000).minimize(all.end())?.expect("three days do");
    Ok((model.to_string().lines().count(), best.value(all.end()) / unit))
}

#[test]
fn nothing_depends_on_the_unit_of_time() -> Checked {
    let in_hours = workshop(1)?;
    assert_eq!((workshop(3_600_000)?, in_hours.1), (in_hours, 56));
    Ok(())
}

#[test]
fn mistakes_are_reported() {
    let mistake = |build: fn(&mut Model, Interval) -> Constraint| {
        let mut model = Model::without_lines();
        let task = model.interval(0..=9, 1..3);
        let constraint = build(&mut model, task);
        model.post(constraint);
        model.solver().expect_err("the model has a mistake").to_string()
    };
    let messages = [
        mistake(|model, _| no_overlap([model.optional_interval(0..=9, -2)])),
        mistake(|model, task| no_overlap(model.modes(task, [1, -3]))),
        mistake(|_, task| no_overlap_with_setups([(task, 1)], &SetupTimes::new([[0]]))),
        mistake(|_, task| no_overlap_with_setups([(task, 0)], &SetupTimes::new([[0, 1]]))),
        mistake(|_, task| no_overlap_with_setups([(task, 0)], &SetupTimes::new([[-1]]))),
        mistake(|_, task| varying_resource([(task, 1)], [(0, -1)])),
        mistake(|_, task| varying_resource([(task, 1)], [(3, 1), (3, 2)])),
        mistake(|_, task| Calendar::new(BREAKS).stretches(task, -1)),
    ];
    let expected = [
        "the length -2 is negative",
        "the length -3 is negative",
        "the set-up family 1 is out of range",
        "a row of set-up times: expected 1 entries, found 2",
        "the set-up time -1 is negative",
        "the capacity -1 is negative",
        "the steps of a capacity must be in strictly increasing order of time",
        "the amount of work -1 is negative",
    ];
    assert_eq!(messages, expected);
}

#[test]
fn extreme_numbers_are_solved_or_overflow() {
    let extremes = [i64::MIN, MIN_VALUE, 0, MAX_VALUE, i64::MAX];
    let pairs = || extremes.into_iter().flat_map(|a| extremes.map(|b| (a, b)));
    let constraints: [fn(Interval, i64, i64) -> Constraint; 5] = [
        |task, a, b| Calendar::new([a..b, 3..5]).avoided_by(task).into(),
        |task, a, b| Calendar::new([a..b, 3..5]).stretches(task, b.max(1)),
        |task, a, b| varying_resource([(task, 1)], [(a, b.max(0))]),
        |task, a, b| reservoir([(task.start(), a, true), (task.end(), b, true)], b, a..b),
        |task, a, _| no_overlap_with_setups([(task, 0); 2], &SetupTimes::new([[a.max(0)]])),
    ];
    for ((earliest, latest), (a, b)) in pairs().flat_map(|pair| pairs().map(move |to| (pair, to))) {
        for constraint in constraints {
            let mut model = Model::new();
            let task = model.optional_interval(earliest..=latest, a.max(0)..=b);
            model.post(constraint(task, a, b));
            let solved = model.solver().and_then(|mut solver| solver.node_limit(50).solve());
            assert!(
                matches!(solved, Ok(_) | Err(Error::Overflow | Error::Stopped(_))),
                "{solved:?}"
            );
        }
    }
}
