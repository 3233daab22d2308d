//! `ferz queens compare`.

use std::io::{self, Write};
use std::time::Duration;

use ferz_queens::{Comparison, Monitor, Timing};
use serde_json::json;

use super::arguments::{Comparing, TableFormat};
use super::{chart, failure};
use crate::output::Output;
use crate::status::{Failure, Status};

pub(super) fn compare(
    flags: &Comparing,
    monitor: &Monitor,
    output: &mut Output,
) -> Result<Status, Failure> {
    let mut comparison =
        Comparison::new().threads(flags.threads.get()).budget(flags.time_limit).monitor(monitor);
    if flags.format != TableFormat::Svg {
        comparison = comparison.with_ablations();
    }
    let mut boards: Vec<(usize, Vec<Timing>)> = Vec::new();
    let outcome = flags.sizes.clone().try_for_each(|size| {
        let timings =
            comparison.run(size).map_err(|error| failure(error, "the comparison is partial"))?;
        if flags.format == TableFormat::Table {
            output.print(|out| write_table(size, &timings, boards.is_empty(), out))?;
        }
        boards.push((size, timings));
        Ok(())
    });
    // What was measured before a signal is still worth printing.
    match (flags.format, &outcome) {
        (TableFormat::Table, _) | (_, Err(Failure::Error(_))) => {}
        (TableFormat::Json, _) => output.print(|out| write_json(&boards, out))?,
        (TableFormat::Svg, _) => output.print(|out| chart::draw(&boards, out))?,
    }
    outcome?;
    match boards.iter().find(|(_, timings)| timings.iter().all(|timing| timing.count.is_none())) {
        Some((size, _)) => {
            Err(Failure::Stopped(format!("no solver has counted n = {size} within the time limit")))
        }
        None => Ok(Status::Done),
    }
}

fn write_table(
    size: usize,
    timings: &[Timing],
    is_first: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut row = |[size, solver, count, nodes, time, speed]: [&str; 6]| {
        writeln!(
            out,
            "{}",
            format!("{size:>2}  {solver:<12} {count:>14} {nodes:>15} {time:>11} {speed:>10}")
                .trim_end()
        )
    };
    row(if is_first { ["n", "solver", "count", "nodes", "time", "vs scan"] } else { [""; 6] })?;
    for timing in timings {
        let (count, time) = match (timing.count, timing.time) {
            (Some(count), Some(time)) => (count.to_string(), duration(time)),
            (_, Some(time)) => ("out of time".to_owned(), format!("> {}", duration(time))),
            (_, None) => ("not run".to_owned(), "-".to_owned()),
        };
        let nodes = timing.nodes.map_or_else(|| "-".to_owned(), |nodes| nodes.to_string());
        let speed = timing
            .speed
            .map_or_else(|| "-".to_owned(), |speed| format!("{}x", three_digits(speed)));
        row([&size.to_string(), timing.name, &count, &nodes, &time, &speed])?;
    }
    Ok(())
}

fn write_json(boards: &[(usize, Vec<Timing>)], out: &mut impl Write) -> io::Result<()> {
    let object = |size: usize, timing: &Timing| {
        let status = match (timing.count, timing.time) {
            (Some(_), _) => "done",
            (None, Some(_)) => "timeout",
            (None, None) => "skipped",
        };
        let count = timing.count.map_or_else(|| "null".to_owned(), |count| count.to_string());
        let [nodes, seconds, speed] = [
            json!(timing.nodes),
            json!(timing.time.map(|time| time.as_secs_f64())),
            json!(timing.speed),
        ];
        format!(
            r#"{{"n":{size},"solver":"{}","status":"{status}","count":{count},"nodes":{nodes},"seconds":{seconds},"speed":{speed}}}"#,
            timing.name
        )
    };
    let objects = boards
        .iter()
        .flat_map(|(size, timings)| timings.iter().map(|timing| object(*size, timing)));
    writeln!(out, "[{}]", objects.collect::<Vec<_>>().join(",\n "))
}

pub(super) fn duration(time: Duration) -> String {
    let nanoseconds = time.as_nanos() as f64;
    let (unit, name) = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")]
        .into_iter()
        .find(|unit| nanoseconds >= unit.0 * 0.9995)
        .unwrap_or((1.0, "ns"));
    format!("{} {name}", three_digits(nanoseconds / unit))
}

pub(super) fn three_digits(number: f64) -> String {
    let decimals = [99.95, 9.995, 0.09995].into_iter().filter(|&bound| number < bound).count();
    format!("{number:.decimals$}")
}
