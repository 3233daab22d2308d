//! Boards in each format.

use std::io::{self, Write};

use ferz_queens::{Board, Position};

use super::picture;
use crate::arguments::Format;
use crate::output::Output;
use crate::status::Failure;
use crate::svg::MAX_FIGURES;

/// Larger boards are not drawn unless that is asked for.
const LARGEST_DRAWN_BY_DEFAULT: usize = 64;
pub(super) const LARGEST_DRAWN: usize = 4096;

impl Format {
    /// The format for boards of `size`, unless they are too large for the `chosen` one.
    pub(super) fn resolve(chosen: Option<Self>, size: usize) -> Result<Self, Failure> {
        match chosen {
            None if size <= LARGEST_DRAWN_BY_DEFAULT => Ok(Self::Board),
            None | Some(Self::List) => Ok(Self::List),
            Some(drawn) if size <= LARGEST_DRAWN => Ok(drawn),
            Some(_) => Err(Failure::Error(format!(
                "n is too large: the board, json and svg formats draw n up to {LARGEST_DRAWN}; use --format list"
            ))),
        }
    }

    /// Writes a board that stands alone, and that may complete `given`.
    pub(super) fn write(
        self,
        board: &Board,
        given: Option<&Position>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        match self {
            Self::Board => write!(out, "{board}"),
            Self::List => {
                let mut digits = itoa::Buffer::new();
                for (row, column) in board.columns().enumerate() {
                    out.write_all(if row == 0 { b"" } else { b" " })?;
                    out.write_all(digits.format(column + 1).as_bytes())?;
                }
                writeln!(out)
            }
            Self::Json => write_json(board, out).and_then(|()| writeln!(out)),
            Self::Svg => picture::draw(std::slice::from_ref(board), given, out),
        }
    }
}

fn write_json(board: &Board, out: &mut impl Write) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &board.rows().collect::<Vec<_>>())?)
}

/// Boards that are printed as they come, or for a picture, at their end.
pub(super) struct Sequence {
    format: Format,
    pub(super) len: u64,
    to_draw: Vec<Board>,
}

impl Sequence {
    pub(super) fn new(format: Format) -> Self {
        Self { format, len: 0, to_draw: Vec::new() }
    }

    pub(super) fn push(&mut self, board: Board, output: &mut Output) -> Result<(), Failure> {
        let (format, is_first) = (self.format, self.len == 0);
        self.len += 1;
        match format {
            Format::Svg if self.to_draw.len() == MAX_FIGURES => Err(Failure::Error(format!(
                "a picture holds up to {MAX_FIGURES} boards, and there are more; use --limit"
            ))),
            Format::Svg => {
                self.to_draw.push(board);
                Ok(())
            }
            Format::Json => output.print(|out| {
                out.write_all(if is_first { b"[" } else { b"," })?;
                write_json(&board, out)
            }),
            Format::Board | Format::List => output.print(|out| {
                out.write_all(if format == Format::Board && !is_first { b"\n" } else { b"" })?;
                format.write(&board, None, out)
            }),
        }
    }

    pub(super) fn end(&self, output: &mut Output) -> Result<(), Failure> {
        output.print(|out| match (self.format, self.len) {
            (Format::Json, 0) => writeln!(out, "[]"),
            (Format::Json, _) => writeln!(out, "]"),
            (Format::Svg, 1..) => picture::draw(&self.to_draw, None, out),
            _ => Ok(()),
        })
    }
}
