//! Boards as SVG. `Position::read` reads these pictures back.

use std::io::{self, Write};

use ferz_queens::{Board, Position};

/// The most boards in one picture.
pub(super) const MAX_BOARDS: usize = 1000;

/// The side of a board and the space around it, in pixels.
const SQUARE: usize = 56;
const LARGEST_SIDE: usize = 896;
const LARGEST_SIDE_AMONG_MANY: usize = 192;
const MARGIN: usize = 12;

/// The board has its own colours, so it suits a light page and a dark one.
const DEFINITIONS: &str = concat!(
    "<style>.board{overflow:visible}.frame{fill:#f0e6d2;stroke:#3d4f63;stroke-width:3;\
     vector-effect:non-scaling-stroke}use{fill:#1d2733}.given{fill:#b5371f}</style>\n<defs>\n",
    r##"<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse"><path d="M1 0h1v1H0v1h1z" fill="#8fa9bf"/></pattern>"##,
    "\n",
    r##"<path id="blocked" d="M.3 .3l.4 .4m0-.4l-.4 .4" stroke="#3d4f63" stroke-width=".07" stroke-linecap="round" opacity=".7"/>"##,
    "\n<path id=\"queen\" d=\"",
    include_str!("queen.path"),
    "\"/>\n</defs>",
);

/// Draws boards of one size side by side. Those that complete `given` show its queens in red.
pub(super) fn draw(
    boards: &[Board],
    given: Option<&Position>,
    out: &mut impl Write,
) -> io::Result<()> {
    let size = boards.first().map_or(0, Board::size);
    let side =
        (size * SQUARE).min(if boards.len() > 1 { LARGEST_SIDE_AMONG_MANY } else { LARGEST_SIDE });
    let across = (1..).find(|across| across * across >= boards.len()).unwrap_or(1);
    let offset = |place: usize| MARGIN + place * (side + MARGIN);
    let (width, height) = (offset(across), offset(boards.len().div_ceil(across)));
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">"#
    )?;
    writeln!(out, "<title>{size} queens</title>\n{DEFINITIONS}")?;
    for (place, board) in boards.iter().enumerate() {
        let (x, y) = (offset(place % across), offset(place / across));
        writeln!(
            out,
            r#"<svg class="board" x="{x}" y="{y}" width="{side}" height="{side}" viewBox="0 0 {size} {size}">"#
        )?;
        draw_squares(board, given, out)?;
        writeln!(out, "</svg>")?;
    }
    writeln!(out, "</svg>")
}

fn draw_squares(board: &Board, given: Option<&Position>, out: &mut impl Write) -> io::Result<()> {
    let size = board.size();
    writeln!(out, r#"<rect class="frame" width="{size}" height="{size}"/>"#)?;
    writeln!(out, r#"<rect fill="url(#squares)" width="{size}" height="{size}"/>"#)?;
    for square in given.into_iter().flat_map(Position::blocked) {
        writeln!(out, r##"<use href="#blocked" x="{}" y="{}"/>"##, square.column, square.row)?;
    }
    let mut given = given.into_iter().flat_map(Position::queens).peekable();
    for queen in board.queens() {
        let class = given.next_if_eq(&queen).map_or("", |_| r#" class="given""#);
        writeln!(out, r##"<use href="#queen" x="{}" y="{}"{class}/>"##, queen.column, queen.row)?;
    }
    Ok(())
}
