//! A board with a mark for each square.

use super::error::{Located, Parsed};
use super::pieces::{Pieces, is_separator};
use super::{Draft, ReadFault, is_title};
use crate::Square;

/// The board whose first row is `first`. With `has_digits`, 1 is a queen and 0 is a free square.
pub(super) fn read<'a>(
    first: &'a str,
    later: &mut Pieces<'a>,
    has_digits: bool,
) -> Parsed<'a, Draft> {
    let mut draft = Draft::default();
    draft.size = read_row(first, 0, has_digits, &mut draft)?;
    let (mut rows, mut last) = (1, first);
    // Rows may be spaced out, so only a board that is whole ends at an empty line.
    while let Some(piece) = later
        .clone()
        .next()
        .filter(|next| rows < draft.size || !(next.is_set_off || is_title(next.text)))
    {
        later.next();
        let found = read_row(piece.text, rows, has_digits, &mut draft)?;
        if found != draft.size {
            let mut marks = piece.text.match_indices(|c| !is_separator(c));
            let at = marks.nth(draft.size).map_or(piece.text.trim_end().len(), |mark| mark.0);
            return Err(Located(
                &piece.text[at..],
                ReadFault::Ragged { expected: draft.size, found },
            ));
        }
        (rows, last) = (rows + 1, piece.text);
    }
    if rows != draft.size {
        return Err(Located(last, ReadFault::NotSquare { rows, columns: draft.size }));
    }
    Ok(draft)
}

/// Returns the number of squares.
fn read_row<'a>(
    text: &'a str,
    row: usize,
    has_digits: bool,
    draft: &mut Draft,
) -> Parsed<'a, usize> {
    let mut column = 0;
    for (at, mark) in text.char_indices() {
        match (mark, has_digits) {
            ('.' | '_' | '-' | '·' | '–', _) | ('0', true) => {}
            ('Q' | 'q' | '♛' | '♕', _) | ('1', true) => {
                draft.queens.push(Square::new(row, column));
            }
            ('x' | 'X' | '×', _) => draft.blocked.push(Square::new(row, column)),
            // What editors make of three dots.
            ('…', _) => column += 2,
            _ if is_separator(mark) => continue,
            _ => return Err(Located(&text[at..], ReadFault::UnknownMark(mark))),
        }
        column += 1;
    }
    Ok(column)
}
