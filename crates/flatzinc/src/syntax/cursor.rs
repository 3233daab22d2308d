//! A place in the source, and the tokens that start there.

use super::{Fault, limits, quote};

/// Always rests on the first byte of a token: taking one also takes the blanks and comments after it.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    offset: usize,
}

const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// The number of letters, digits and underscores with which `bytes` start.
#[inline]
pub(super) fn word_length(bytes: &[u8]) -> usize {
    bytes.iter().position(|&byte| !IS_WORD_BYTE[usize::from(byte)]).unwrap_or(bytes.len())
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut cursor = Self { text, offset: 0 };
        cursor.advance(0);
        cursor
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    pub(super) fn at_end(&self) -> bool {
        self.offset == self.text.len()
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// The next byte, or zero at the end.
    #[inline]
    pub(super) fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.offset).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn ahead(&self, length: usize) -> &'a str {
        &self.text[self.offset..self.offset + length]
    }

    /// Moves past a token of `length` bytes.
    #[inline]
    pub(super) fn advance(&mut self, length: usize) {
        self.offset += length;
        while matches!(self.peek(), b' ' | b'\n') {
            self.offset += 1;
        }
        if matches!(self.peek(), b'\t'..=b'\r' | b'%' | b'/' | 0x80..) {
            self.skip_blanks_and_comments();
        }
    }

    /// Stops at a comment that is never closed, which no rule accepts and `expected` explains.
    #[inline(never)]
    fn skip_blanks_and_comments(&mut self) {
        loop {
            // A byte order mark is left in the middle when files are joined.
            let rest = self.text[self.offset..]
                .trim_start_matches(|next: char| next.is_whitespace() || next == '\u{FEFF}');
            self.offset = self.text.len() - rest.len();
            if rest.starts_with('%') {
                self.offset += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if let Some(length) = rest.strip_prefix("/*").and_then(|body| body.find("*/")) {
                self.offset += length + "/**/".len();
            } else {
                return;
            }
        }
    }

    #[inline]
    pub(super) fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol.as_bytes());
        if found {
            self.advance(symbol.len());
        }
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, symbol: &str) -> Result<(), Fault> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&quote(symbol))) }
    }

    #[inline]
    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        let after = self.rest().strip_prefix(keyword.as_bytes());
        let found = after.is_some_and(|after| word_length(after) == 0);
        if found {
            self.advance(keyword.len());
        }
        found
    }

    pub(super) fn expect_keyword(&mut self, keyword: &str) -> Result<(), Fault> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.expected(&quote(keyword))) }
    }

    /// Takes an identifier. A quoted one keeps its quotes, which the output must repeat.
    #[inline]
    pub(super) fn name(&mut self, what: &str) -> Result<&'a str, Fault> {
        match self.peek() {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                let name = self.ahead(word_length(self.rest()));
                self.advance(name.len());
                Ok(name)
            }
            b'\'' => self.quoted(),
            _ => Err(self.expected(what)),
        }
    }

    /// Takes the text from the quotation mark at the cursor to its partner, both included.
    pub(super) fn quoted(&mut self) -> Result<&'a str, Fault> {
        let (rest, mark) = (self.rest(), self.peek());
        let mut length = 1;
        loop {
            match rest.get(length) {
                Some(&byte) if byte == mark => break,
                Some(b'\\') if mark == b'"' => length += 2,
                None | Some(b'\n' | b'\r') => {
                    return Err(Fault::new(self.offset, "this quotation mark is never closed"));
                }
                Some(_) => length += 1,
            }
        }
        let token = self.ahead(length + 1);
        self.advance(token.len());
        Ok(token)
    }

    /// After an element of a list, takes the comma or `close`, and tells whether another follows.
    /// A comma may come last.
    #[inline]
    pub(super) fn list_continues(&mut self, close: &str) -> Result<bool, Fault> {
        let has_comma = self.eat(",");
        match self.eat(close) {
            true => Ok(false),
            false if has_comma => Ok(true),
            false => Err(self.expected(&format!("`,` or `{close}`"))),
        }
    }

    /// Moves from the opening bracket at the cursor past its partner, and builds nothing.
    pub(super) fn skip_brackets(&mut self) -> Result<(), Fault> {
        let mut closers = [0_u8; limits::MAX_NESTING];
        let mut depth = 0;
        loop {
            match self.peek() {
                opener @ (b'(' | b'[' | b'{') => {
                    limits::check_nesting(depth + 1, self.offset)?;
                    closers[depth] = match opener {
                        b'(' => b')',
                        b'[' => b']',
                        _ => b'}',
                    };
                    depth += 1;
                    self.advance(1);
                }
                byte if byte == closers[depth - 1] => {
                    depth -= 1;
                    self.advance(1);
                    if depth == 0 {
                        return Ok(());
                    }
                }
                b'"' | b'\'' => _ = self.quoted()?,
                b',' | b'.' | b':' | b'-' | b'+' | b'<' | b'>' | b'|' | b'=' => self.advance(1),
                _ => match word_length(self.rest()) {
                    0 => return Err(self.expected(&format!("`{}`", closers[depth - 1] as char))),
                    length => self.advance(length),
                },
            }
        }
    }

    /// Says that the token at the cursor is not `what` the grammar needs.
    #[cold]
    pub(super) fn expected(&self, what: &str) -> Fault {
        let rest = &self.text[self.offset..];
        let found = match rest.chars().next() {
            None => {
                let message = format!("expected {what}, but the file ends here; is it cut short?");
                return Fault::new(self.text.trim_end().len(), message);
            }
            Some('/') if rest.starts_with("/*") => {
                return Fault::new(self.offset, "this comment is never closed");
            }
            Some('"') => "a string".to_owned(),
            Some(char::REPLACEMENT_CHARACTER) => "bytes that are not valid text".to_owned(),
            Some(next) if next.is_ascii_graphic() => {
                quote(self.ahead(word_length(self.rest()).max(1)))
            }
            Some(next) if next.is_alphanumeric() => format!("`{next}`"),
            Some(next) => format!("the character U+{:04X}", u32::from(next)),
        };
        Fault::new(self.offset, format!("expected {what}, found {found}"))
    }
}
