//! The boards of a picture that `ferz` drew.

use super::Draft;
use super::error::{Located, Parsed};
use super::lists::number;
use crate::Square;

/// Takes the next board out of `rest`. Each is an element whose units are squares.
pub(super) fn read<'a>(rest: &mut &'a str) -> Parsed<'a, Option<Draft>> {
    let Some((_, board)) = rest.split_once("<svg class=\"board\"") else { return Ok(None) };
    let unclosed = || Located::unexpected(&board[board.len()..], "`</svg>`");
    let (board, after) = board.split_once("</svg>").ok_or_else(unclosed)?;
    *rest = after;
    let size = number_after(board, "viewBox=\"0 0 ")?.1;
    let mut draft = Draft { size, ..Draft::default() };
    for element in board.split("<use").skip(1) {
        let index = |name| match number_after(element, name)? {
            (_, index) if index < size => Ok(index),
            (token, _) => Err(Located::off_board(token, size)),
        };
        let squares =
            if element.contains("#blocked") { &mut draft.blocked } else { &mut draft.queens };
        squares.push(Square::new(index(" y=\"")?, index(" x=\"")?));
    }
    Ok(Some(draft))
}

fn number_after<'a>(element: &'a str, lead: &str) -> Parsed<'a, (&'a str, usize)> {
    const EXPECTED: &str = "a board as `ferz` draws it";
    let (_, rest) =
        element.split_once(lead).ok_or_else(|| Located::unexpected(element, EXPECTED))?;
    let token = rest.split([' ', '"']).next().unwrap_or(rest);
    Ok((token, number(token, EXPECTED)?))
}
