//! CSPLib's blocked queens: `letting n = 8` and `letting blocks = [[row, column], ...]`.

use super::Draft;
use super::error::{Located, Parsed};
use super::lists::number;
use crate::Square;

pub(super) fn read(text: &str) -> Parsed<'_, Draft> {
    let mut tokens = Tokens(text);
    let (mut size, mut blocks) = (None, None);
    while !tokens.peek().is_empty() {
        if tokens.accept("language") {
            tokens.skip_line();
            continue;
        }
        tokens.expect("letting", "`letting`")?;
        let name = tokens.take();
        if !tokens.accept("be") {
            tokens.expect("=", "`=`")?;
        }
        match name {
            "n" | "N" if size.is_none() => size = Some(number(tokens.take(), "the size")?),
            "blocks" if blocks.is_none() => blocks = Some(pairs(&mut tokens)?),
            _ => return Err(Located::unexpected(name, "`n` and `blocks`, once each")),
        }
    }
    let size = size.ok_or_else(|| Located::unexpected(tokens.peek(), "`letting n =`"))?;
    let blocks = blocks.ok_or_else(|| Located::unexpected(tokens.peek(), "`letting blocks =`"))?;
    let index = |token| match number(token, "a row or a column, counted from 1")? {
        place if (1..=size).contains(&place) => Ok(place - 1),
        _ => Err(Located::off_board(token, size)),
    };
    let blocked =
        blocks.into_iter().map(|[row, column]| Ok(Square::new(index(row)?, index(column)?)));
    Ok(Draft { size, queens: Vec::new(), blocked: blocked.collect::<Result<_, _>>()? })
}

fn pairs<'a>(tokens: &mut Tokens<'a>) -> Parsed<'a, Vec<[&'a str; 2]>> {
    let mut pairs = Vec::new();
    tokens.expect("[", "`[`")?;
    while !tokens.accept("]") {
        tokens.expect("[", "`[` or `]`")?;
        let row = tokens.take();
        tokens.expect(",", "`,` and a column")?;
        pairs.push([row, tokens.take()]);
        tokens.expect("]", "`]`")?;
        tokens.accept(",");
    }
    Ok(pairs)
}

/// Words and single other characters, without the comments. They are empty at the end.
struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    fn skip_line(&mut self) {
        self.0 = self.0.trim_start_matches(|c| c != '\n' && c != '\r');
    }

    fn peek(&mut self) -> &'a str {
        self.0 = self.0.trim_start();
        while self.0.starts_with(['$', '#', '%', '`', '\u{1a}']) {
            self.skip_line();
            self.0 = self.0.trim_start();
        }
        let word = self.0.find(|c: char| !c.is_alphanumeric()).unwrap_or(self.0.len());
        &self.0[..word.max(self.0.chars().next().map_or(0, char::len_utf8))]
    }

    fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.0 = &self.0[token.len()..];
        token
    }

    fn accept(&mut self, wanted: &str) -> bool {
        let is_there = self.peek().eq_ignore_ascii_case(wanted);
        if is_there {
            self.take();
        }
        is_there
    }

    fn expect(&mut self, wanted: &str, expected: &'static str) -> Parsed<'a, ()> {
        if self.accept(wanted) { Ok(()) } else { Err(Located::unexpected(self.peek(), expected)) }
    }
}
