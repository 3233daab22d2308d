//! What is printed of one puzzle, in each format.

use std::path::Path;

use ferz_puzzles::{Answer, Clue, Effort, Grid, Puzzle, Sudoku, Verdict};
use serde_json::{Value, json};

use super::picture::Drawn;
use super::text::{self, Written};
use crate::arguments::Format;
use crate::input;
use crate::status::Status;
use crate::svg::Figure;

pub(super) trait Shown: Written + Drawn {}

impl<P: Written + Drawn> Shown for P {}

pub(super) enum Printed {
    /// With its line break.
    Line(String),
    /// Lines that an empty one sets off from those before.
    Paragraph(String),
    Figure(Figure),
    Nothing,
}

pub(super) struct Report {
    pub(super) printed: Printed,
    pub(super) status: Status,
    /// An error.
    pub(super) message: Option<String>,
    pub(super) effort: Effort,
}

impl Report {
    fn of(printed: Printed, status: Status) -> Self {
        Self { printed, status, message: None, effort: Effort::default() }
    }

    /// Of a sudoku that there was no time to make.
    pub(super) fn nothing() -> Self {
        Self::of(Printed::Nothing, Status::Stopped)
    }

    /// A line is printed in place of the puzzle, so that the answers still match the puzzles one to one.
    pub(super) fn error(file: &Path, message: &str, format: Format) -> Self {
        let printed = match format {
            Format::Board | Format::Svg => Printed::Nothing,
            Format::List => Printed::Line("- error\n".to_owned()),
            Format::Json => {
                Printed::Line(format!("{{\"status\":\"error\",\"message\":{}}}\n", json!(message)))
            }
        };
        Self {
            message: Some(format!("{}: {message}", input::name(file))),
            ..Self::of(printed, Status::Error)
        }
    }

    pub(super) fn answer<P: Puzzle + Shown>(
        puzzle: &P,
        answer: &Answer,
        clash: &[Clue],
        counts: bool,
        format: Format,
    ) -> Self {
        let solution = answer.solution.as_ref();
        if let Some(Err(fault)) = solution.map(|solution| puzzle.check(solution)) {
            let message = Some(format!("Ferz has a fault, since its solution is wrong: {fault}"));
            return Self { message, ..Self::of(Printed::Nothing, Status::Error) };
        }
        let printed =
            match format {
                Format::Board => {
                    let grid = solution.map(|solution| puzzle.grid(solution)).unwrap_or_default();
                    Printed::Paragraph(format!(
                        "# {}\n{grid}",
                        sentence(answer, clash, counts) + &puzzle.terms(answer.verdict)
                    ))
                }
                Format::List => {
                    let mut line =
                        solution.map_or_else(|| "-".to_owned(), |solution| puzzle.line(solution));
                    line.extend([" ", word(answer.verdict)]);
                    line.extend(counts.then(|| {
                        answer.count.map_or_else(|| " ?".to_owned(), |count| format!(" {count}"))
                    }));
                    line.extend(clash.iter().map(|clue| format!(" {clue}")));
                    Printed::Line(line + "\n")
                }
                Format::Json => {
                    let mut line = format!(
                        "{{\"status\":\"{}\",\"solution\":{}",
                        word(answer.verdict),
                        json_of(solution)
                    );
                    line.extend(counts.then(|| format!(",\"count\":{}", json!(answer.count))));
                    let clue = |clue: &Clue| json!([clue.row + 1, clue.column + 1, clue.value]);
                    line.extend((!clash.is_empty()).then(|| {
                        format!(",\"clash\":{}", clash.iter().map(clue).collect::<Value>())
                    }));
                    Printed::Line(line + "}\n")
                }
                Format::Svg => {
                    Printed::Figure(puzzle.draw(solution, clash, &sentence(answer, &[], counts)))
                }
            };
        let status = match answer.verdict {
            Verdict::Unknown => Status::Stopped,
            _ if counts => answer.count.map_or(Status::Stopped, |_| Status::Done),
            Verdict::NoSolution => Status::NoSolution,
            Verdict::Unique | Verdict::Multiple => Status::Done,
        };
        Self { effort: answer.effort, ..Self::of(printed, status) }
    }

    pub(super) fn new_sudoku(sudoku: &Sudoku, solution: &Grid, format: Format) -> Self {
        let clues = sudoku.clues();
        let printed = match format {
            Format::Board => Printed::Paragraph(sudoku.grid(clues)),
            Format::List => Printed::Line(sudoku.line(clues) + "\n"),
            Format::Json => {
                let [clues, solution] = [clues, solution].map(|grid| json_of(Some(grid)));
                Printed::Line(format!(
                    "{{\"status\":\"unique\",\"puzzle\":{clues},\"solution\":{solution}}}\n"
                ))
            }
            Format::Svg => Printed::Figure(sudoku.draw(None, &[], "")),
        };
        Self::of(printed, Status::Done)
    }
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Unique => "unique",
        Verdict::Multiple => "multiple",
        Verdict::NoSolution => "none",
        Verdict::Unknown => "unknown",
    }
}

fn sentence(answer: &Answer, clash: &[Clue], counts: bool) -> String {
    let sentence = match (answer.verdict, answer.count) {
        (Verdict::Unique, None) => "unique solution",
        (Verdict::Unique, Some(_)) => "1 solution, so it is unique",
        (Verdict::Multiple, Some(count)) => {
            return format!("{count} solutions, of which this is one");
        }
        (Verdict::Multiple, None) if counts => "multiple solutions, but the count was stopped",
        (Verdict::Multiple, None) => "multiple solutions, of which this is one",
        (Verdict::NoSolution, None) => "no solution",
        (Verdict::NoSolution, Some(_)) => "0 solutions",
        (Verdict::Unknown, _) if answer.solution.is_some() => {
            "a solution; unknown whether it is the only one"
        }
        (Verdict::Unknown, _) => "unknown: the search was stopped",
    };
    match clash {
        [] => sentence.to_owned(),
        _ => format!("{sentence}: these clues clash: {}", text::join(clash, " ")),
    }
}

fn json_of(grid: Option<&Grid>) -> String {
    serde_json::to_string(&grid.map(|grid| grid.rows().collect::<Vec<_>>()))
        .expect("numbers are JSON")
}
