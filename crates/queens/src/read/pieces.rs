//! A text as its lines, or as the strings and innermost lists between its brackets.

use super::error::{Located, Parsed};

/// A row of a drawn board, or a list.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) text: &'a str,
    /// Whether an empty line, a comment or a closing bracket sets it off from the piece before.
    pub(super) is_set_off: bool,
}

#[derive(Clone)]
pub(super) struct Pieces<'a> {
    pub(super) rest: &'a str,
    is_bracketed: bool,
}

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
const BRACKETS: [char; 4] = ['[', '(', ']', ')'];

/// What may stand between cells, numbers and squares.
pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, ',' | ';' | '|' | '\u{feff}' | '\u{1a}')
        || QUOTES.contains(&character)
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|token| !token.is_empty())
}

/// A line that says nothing: an empty one, a comment, or part of a frame or of a code fence.
fn is_idle(line: &str) -> bool {
    let line = line.trim_start_matches(is_separator);
    match line.chars().next() {
        None | Some('$' | '%' | '`') => true,
        // A row that begins with a spreadsheet's error must not vanish.
        Some('#')
            if tokens(line)
                .next()
                .is_some_and(|cell| cell.ends_with(['!', '?']) || cell == "#N/A") =>
        {
            false
        }
        // Nor must one that has `#` for its blocked squares.
        Some('#') => {
            !line.contains(['.', 'Q', 'q'])
                || line.contains(|c: char| c.is_alphanumeric() && !"QqXx".contains(c))
        }
        Some('+') => line.chars().all(|c| "+-=".contains(c) || is_separator(c)),
        _ => line.starts_with("//"),
    }
}

impl<'a> Pieces<'a> {
    pub(super) fn lines(text: &'a str) -> Self {
        Self { rest: text, is_bracketed: false }
    }

    /// Fails if the brackets are not balanced, as in a file that was cut short.
    pub(super) fn bracketed(text: &'a str) -> Parsed<'a, Self> {
        let mut depth = 0_usize;
        for (at, bracket) in text.match_indices(BRACKETS) {
            depth = match (bracket, depth) {
                ("[" | "(", _) => depth + 1,
                (_, 0) => return Err(Located::unexpected(&text[at..=at], "no further bracket")),
                _ => depth - 1,
            };
        }
        match depth {
            0 => Ok(Self {
                rest: text.trim_end_matches(|c| c == '`' || is_separator(c)),
                is_bracketed: true,
            }),
            _ => Err(Located::unexpected(&text[text.trim_end().len()..][..0], "a closing bracket")),
        }
    }

    fn next_line(&mut self) -> Option<Piece<'a>> {
        let mut is_set_off = false;
        while !self.rest.is_empty() {
            let end = self.rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
            let (text, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
            self.rest = rest.strip_prefix("\r\n").unwrap_or(&rest[rest.len().min(1)..]);
            if !is_idle(text) {
                return Some(Piece { text, is_set_off });
            }
            is_set_off = true;
        }
        None
    }

    fn next_in_brackets(&mut self) -> Option<Piece<'a>> {
        let is_content = |c: char| !is_separator(c) && !BRACKETS.contains(&c);
        let (gap, rest) = self.rest.split_at(self.rest.find(is_content)?);
        let end = rest.find(|c| BRACKETS.contains(&c) || QUOTES.contains(&c));
        let (text, rest) = rest.split_at(end.unwrap_or(rest.len()));
        self.rest = rest;
        Some(Piece { text, is_set_off: gap.contains([']', ')']) })
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        if self.is_bracketed { self.next_in_brackets() } else { self.next_line() }
    }
}
