//! Boards as SVG. `Position::parse` reads these pictures back.

use std::io::{self, Write};

use ferz_queens::{Board, Position};

use crate::svg::{self, Figure, add};

/// In pixels.
const SQUARE: usize = 56;
const LARGEST_SIDE: usize = 896;
const LARGEST_SIDE_AMONG_MANY: usize = 192;

/// On a larger board, squares would only hide the queens, which are then drawn as dots.
const LARGEST_CHEQUERED: usize = 64;

/// The board has its own colours, so it suits a light page and a dark one.
const DEFINITIONS: &str = concat!(
    "<style>.frame{fill:#f3ead7;stroke:#51657c;stroke-width:3;vector-effect:non-scaling-stroke}\
     use{color:#1d2733;fill:currentColor}.given{color:#b5371f}</style>\n<defs>\n",
    r##"<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse"><path d="M1 0h1v1H0v1h1z" fill="#9db4c8"/></pattern>"##,
    "\n",
    r##"<path id="blocked" d="M.34 .34l.32 .32m0-.32l-.32 .32" stroke="#51657c" stroke-width=".06" stroke-linecap="round"/>"##,
    "\n<path id=\"queen\" d=\"",
    include_str!("../queen.path"),
    "\"/>\n</defs>",
);

/// Draws boards of one size side by side. Those that complete `given` show its queens in red.
pub(super) fn draw(
    boards: &[Board],
    given: Option<&Position>,
    out: &mut impl Write,
) -> io::Result<()> {
    let size = boards.first().map_or(0, Board::size);
    let largest = if boards.len() > 1 { LARGEST_SIDE_AMONG_MANY } else { LARGEST_SIDE };
    let figure = |board| Figure {
        class: "board",
        units: [size; 2],
        pixels: [largest.min(size * SQUARE); 2],
        markup: markup(board, given),
    };
    svg::write_sheet(
        &format!("{size} queens"),
        DEFINITIONS,
        &boards.iter().map(figure).collect::<Vec<_>>(),
        out,
    )
}

fn markup(board: &Board, given: Option<&Position>) -> String {
    let (size, mut markup) = (board.size(), String::new());
    add!(markup, r#"<rect class="frame" width="{size}" height="{size}"/>"#);
    if size <= LARGEST_CHEQUERED {
        add!(markup, r#"<rect fill="url(#squares)" width="{size}" height="{size}"/>"#);
    } else {
        add!(
            markup,
            "<style>#queen{{stroke:currentColor;stroke-width:3;stroke-linejoin:round;vector-effect:non-scaling-stroke}}</style>"
        );
    }
    for square in given.into_iter().flat_map(Position::blocked) {
        add!(markup, r##"<use href="#blocked" x="{}" y="{}"/>"##, square.column, square.row);
    }
    let mut given = given.into_iter().flat_map(Position::queens).peekable();
    for queen in board.queens() {
        let class = given.next_if_eq(&queen).map_or("", |_| r#" class="given""#);
        add!(markup, r##"<use href="#queen" x="{}" y="{}"{class}/>"##, queen.column, queen.row);
    }
    markup
}
