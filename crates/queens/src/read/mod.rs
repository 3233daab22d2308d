//! Positions from text. The first line that is no comment or title tells the form.

mod drawn;
mod error;
mod lists;
mod param;
mod pieces;
mod svg;

use error::{Located, Parsed};
pub use error::{ReadError, ReadFault};
use pieces::{Pieces, tokens};

use crate::{Position, Square};

impl Position {
    /// Reads one board, in any of these forms. `size` must agree with a form that has its own.
    ///
    /// | form | example |
    /// |---|---|
    /// | drawn, with `Q`, `x` for a blocked square, and `.`, `_` or `-` | `.Q..` on each line |
    /// | the same as JSON | `[".Q..","...Q","Q...","..Q."]` |
    /// | each row's column, counted from 0 or 1 | `2 4 1 3` |
    /// | squares, with `a1` at the bottom left; needs `size` | `b4 d5` |
    /// | a blocked-queens file of CSPLib | `letting n = 4 letting blocks = [[1,1]]` |
    /// | an SVG picture that `ferz` drew | |
    ///
    /// # Errors
    ///
    /// What is wrong with the text, and where.
    ///
    /// ```
    /// let error = ferz_queens::Position::parse("Q..\n..", None).unwrap_err();
    /// assert_eq!(error.to_string(), "line 2, column 3: this row has 2 squares, but the first has 3");
    /// ```
    pub fn parse(text: &str, size: Option<usize>) -> Result<Self, ReadError> {
        let mut reader = Reader::new(text, size);
        let position = reader.next().expect("a text without a board is an error")?;
        let second = reader.pieces.clone().next().map_or(reader.pieces.rest, |piece| piece.text);
        match reader.next().transpose()? {
            None => Ok(position),
            Some(_) => Err(Located(second, ReadFault::SecondBoard).within(reader.text)),
        }
    }

    /// Reads the boards of a text one by one, as [`parse`](Self::parse) does. There is at least one
    /// item. An error is the last, unless it is about one of several lists of columns.
    pub fn parse_all(
        text: &str,
        size: Option<usize>,
    ) -> impl Iterator<Item = Result<Self, ReadError>> {
        Reader::new(text, size)
    }
}

/// A position whose squares are on its board.
#[derive(Default)]
struct Draft {
    size: usize,
    queens: Vec<Square>,
    blocked: Vec<Square>,
}

#[derive(Clone, Copy)]
enum Form {
    Drawn {
        has_digits: bool,
    },
    /// A list of columns in each piece.
    Lists,
    /// One list, with a column in each piece.
    TallList,
    Squares,
    Param,
    Svg,
    /// Nothing more is to be read.
    Done,
}

struct Reader<'a> {
    text: &'a str,
    size: Option<usize>,
    pieces: Pieces<'a>,
    /// Absent before the first board.
    form: Option<Form>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, size: Option<usize>) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        Self { text, size, pieces: Pieces::lines(text), form: None }
    }

    /// Skips any titles, and tells the form of what follows them.
    fn recognise(&mut self) -> Parsed<'a, Form> {
        let first = loop {
            let start = self.pieces.clone();
            let Some(line) = self.pieces.next() else { return Ok(Form::Done) };
            let keyword = tokens(line.text).next().unwrap_or("");
            let form =
                if ["letting", "language"].iter().any(|word| keyword.eq_ignore_ascii_case(word)) {
                    Some(Form::Param)
                } else if keyword.starts_with('<') {
                    Some(Form::Svg)
                } else if is_title(line.text) && self.pieces.clone().next().is_some() {
                    continue;
                } else {
                    None
                };
            self.pieces = start;
            match form {
                Some(form) => return Ok(form),
                None => break line.text,
            }
        };
        // MiniZinc prints `q = [2, 4, 1, 3];`, and a line of dashes.
        let assigned = first
            .split_once('=')
            .map(|(_, list)| list.trim_start())
            .filter(|list| list.starts_with('['));
        let list = assigned.unwrap_or(first.trim_start());
        if list.starts_with(['[', '(']) {
            let text = &self.text[list.as_ptr() as usize - self.text.as_ptr() as usize..];
            self.pieces = Pieces::bracketed(text.trim_end_matches(|c: char| {
                assigned.is_some() && (c.is_whitespace() || "-=".contains(c))
            }))?;
        }
        let mut pieces = self.pieces.clone().map(|piece| piece.text);
        let (Some(first), second) = (pieces.next(), pieces.next()) else { return Ok(Form::Done) };
        let head = |text| tokens(text).next().unwrap_or("");
        let is_numeric = |text| head(text).starts_with(|c: char| c.is_ascii_digit());
        let is_binary =
            |text| tokens(text).flat_map(str::chars).all(|digit| matches!(digit, '0' | '1'));
        let digits = |text| tokens(text).map(str::len).sum::<usize>();
        Ok(match second {
            _ if lists::split_name(head(first)).is_some() => Form::Squares,
            _ if !is_numeric(first) => Form::Drawn { has_digits: false },
            None => Form::Lists,
            Some(second)
                if is_binary(first)
                    && is_binary(second)
                    && digits(first) >= 3
                    && digits(first) == digits(second) =>
            {
                Form::Drawn { has_digits: true }
            }
            Some(_) if tokens(first).nth(1).is_some() => Form::Lists,
            Some(second) if is_numeric(second) || is_title(second) => Form::TallList,
            // The size, on a line of its own.
            Some(_) => {
                self.pieces.next();
                self.size = self.size.or(Some(lists::number(head(first), "the size")?));
                return self.recognise();
            }
        })
    }

    fn read(&mut self, form: Form) -> Parsed<'a, Option<Position>> {
        // Each of several boards may have a title.
        while matches!(form, Form::Drawn { .. } | Form::Lists)
            && self.pieces.clone().next().is_some_and(|piece| is_title(piece.text))
            && self.form.is_some()
        {
            self.pieces.next();
        }
        let rest = self.pieces.clone();
        let all_tokens = rest.clone().flat_map(|piece| tokens(piece.text));
        let Some(first) = self.pieces.next().map(|piece| piece.text) else { return Ok(None) };
        let is_single = matches!(form, Form::TallList | Form::Squares | Form::Param);
        self.form = Some(if is_single { Form::Done } else { form });
        let finish = |draft: Draft| {
            Position::new(draft.size, draft.queens, draft.blocked)
                .map_err(|_| Located(first, ReadFault::TooLarge))
        };
        let position = match form {
            Form::Done => return Ok(None),
            Form::Drawn { has_digits } => {
                finish(drawn::read(first, &mut self.pieces, has_digits)?)?
            }
            Form::Lists => lists::columns(first, tokens(first))?,
            Form::TallList => lists::columns(first, all_tokens)?,
            Form::Param => finish(param::read(rest.rest)?)?,
            Form::Squares => {
                let size = self.size.ok_or(Located(first, ReadFault::SizeNeeded))?;
                let queens =
                    all_tokens.map(|token| lists::square(token, size)).collect::<Result<_, _>>()?;
                finish(Draft { size, queens, blocked: Vec::new() })?
            }
            Form::Svg => {
                self.pieces = rest;
                let Some(draft) = svg::read(&mut self.pieces.rest)? else { return Ok(None) };
                finish(draft)?
            }
        };
        match self.size.filter(|&size| size != position.size()) {
            Some(expected) => {
                Err(Located(first, ReadFault::WrongSize { expected, found: position.size() }))
            }
            None => Ok(Some(position)),
        }
    }

    fn read_first(&mut self) -> Parsed<'a, Position> {
        let form = self.recognise()?;
        self.read(form)?.ok_or_else(|| match form {
            Form::Svg => {
                Located::unexpected(self.pieces.rest.trim_start(), "a picture that `ferz` drew")
            }
            _ => Located(self.text, ReadFault::Empty),
        })
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Position, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let read = match self.form {
            None => self.read_first(),
            Some(form) => self.read(form).transpose()?,
        };
        Some(read.map_err(|fault| {
            // Only after a list is it certain where the next board begins.
            self.form = self.form.filter(|form| matches!(form, Form::Lists)).or(Some(Form::Done));
            fault.within(self.text)
        }))
    }
}

/// A line of words, with no square and few numbers, so that skipping it loses no queen.
fn is_title(line: &str) -> bool {
    let is_word = |token: &&str| {
        token.chars().filter(|&c| c.is_alphabetic() && !"QqXx".contains(c)).count() >= 2
    };
    let is_number = |token: &&str| token.bytes().all(|byte| byte.is_ascii_digit());
    let is_square = |token| lists::split_name(token).is_some_and(|name| name.0.len() <= 3);
    line.len() < 1000
        && !line.contains('[')
        && tokens(line).filter(is_word).count() >= tokens(line).filter(is_number).count().max(1)
        && !line.split(|c: char| !c.is_alphanumeric()).any(is_square)
}
