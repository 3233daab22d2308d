//! Sudokus from text, in constant memory.

mod cells;
mod grids;
mod line;

use std::io::BufRead;
use std::str::FromStr;

use grids::{Grids, Output, Row};
use line::Kind;

use crate::text::{self, Line, Lines};
use crate::{ReadError, Sudoku};

impl Sudoku {
    /// Reads the sudokus of UTF-8 text as they come: one a line, or grids, plain or framed, as in
    /// `.sdk`, `.ss` and CSV files. A malformed one is an error, after which the others follow.
    /// A text without any is an error too.
    pub fn read_all(source: impl BufRead) -> impl Iterator<Item = Result<Self, ReadError>> {
        let (mut lines, mut reader) = (Lines::new(source), Reader::default());
        let puzzles = std::iter::from_fn(move || {
            while reader.output.is_empty() {
                match lines.next() {
                    Some(Ok(line)) => reader.take(line),
                    end => {
                        reader.end_title();
                        reader.grids.end(&mut reader.output);
                        reader.output.extend(end.and_then(Result::err).map(Err));
                        break;
                    }
                }
            }
            reader.output.pop_front()
        });
        text::at_least_one(puzzles, "sudoku")
    }
}

/// Reads a text with one sudoku, as [`Sudoku::read_all`] does.
impl FromStr for Sudoku {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        text::only(Self::read_all(text.as_bytes()))
    }
}

#[derive(Default)]
struct Reader {
    grids: Grids,
    output: Output,
    /// Whether the section is about a game in progress.
    is_skipping: bool,
    /// Whether the last puzzle was one of a list.
    is_in_list: bool,
    /// Words in a list, which are a mistake unless a grid follows.
    title: Option<Line>,
}

impl Reader {
    fn take(&mut self, line: Line) {
        match line::classify(&line) {
            Kind::Section { is_game } => {
                self.grids.end(&mut self.output);
                self.is_skipping = is_game;
            }
            _ if self.is_skipping => {}
            Kind::Rule => {}
            Kind::Gap => self.grids.end_group(&mut self.output),
            Kind::Row(marks) => {
                (self.title, self.is_in_list) = (None, false);
                self.grids.push(Row { line: line.number, marks }, &mut self.output);
            }
            Kind::Prose => {
                self.grids.end(&mut self.output);
                let is_heading = line.text.contains(|c: char| c.is_ascii_digit())
                    || line.text.trim_end().ends_with(':');
                if self.is_in_list && !is_heading {
                    self.end_title();
                    self.title = Some(line);
                }
            }
            Kind::Puzzle(puzzle) => {
                self.end_title();
                self.grids.end(&mut self.output);
                self.is_in_list = true;
                self.output.push_back(puzzle.map_err(|error| error.at(line.number)));
            }
        }
    }

    fn end_title(&mut self) {
        self.output.extend(self.title.take().map(|line| Err(line.error(line::stray(&line)))));
    }
}
