//! Boards as text.

use std::io::{self, Write};

use clap::ValueEnum;
use ferz_queens::Board;

/// Larger boards are not drawn unless that is asked for.
const LARGEST_DRAWN_BY_DEFAULT: usize = 64;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// A line of `Q` and `.` for each row
    Board,
    /// A line for each solution: each row's column, counted from 1
    List,
    /// An array of row strings for each board
    Json,
}

impl Format {
    pub(super) fn default_for(board: &Board) -> Self {
        if board.size() <= LARGEST_DRAWN_BY_DEFAULT { Self::Board } else { Self::List }
    }

    /// Writes a board that stands alone.
    pub(super) fn write_one(self, board: &Board, out: &mut impl Write) -> io::Result<()> {
        self.write_board(board, out)?;
        if self == Self::Json { writeln!(out) } else { Ok(()) }
    }

    /// Writes a board of a sequence, after `earlier` others.
    pub(super) fn write_next(
        self,
        board: &Board,
        earlier: u64,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let lead = match (self, earlier) {
            (Self::Json, 0) => "[",
            (Self::Json, _) => ",",
            (Self::Board, 1..) => "\n",
            (Self::Board | Self::List, _) => "",
        };
        out.write_all(lead.as_bytes())?;
        self.write_board(board, out)
    }

    /// Ends a sequence of `written` boards.
    pub(super) fn write_end(self, written: u64, out: &mut impl Write) -> io::Result<()> {
        match (self, written) {
            (Self::Json, 0) => writeln!(out, "[]"),
            (Self::Json, _) => writeln!(out, "]"),
            (Self::Board | Self::List, _) => Ok(()),
        }
    }

    fn write_board(self, board: &Board, out: &mut impl Write) -> io::Result<()> {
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
            Self::Json => Ok(serde_json::to_writer(out, &board.rows().collect::<Vec<_>>())?),
        }
    }
}
