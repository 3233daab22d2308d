//! Boards of regions from text: a label for each cell.

use std::collections::VecDeque;
use std::io::BufRead;
use std::str::FromStr;

use super::{Regions, check_size};
use crate::text::{self, Line, Lines, number, quote, tokens};
use crate::{Invalid, ReadError};

impl Regions {
    /// Reads the boards of UTF-8 text: a line of labels for each row, or a whole board on one line.
    /// A malformed one is an error, after which the others follow. A text without any is an error too.
    ///
    /// `stars` must agree with a header that gives their number. Without either, it is 1.
    pub fn read_all(
        source: impl BufRead,
        stars: Option<usize>,
    ) -> impl Iterator<Item = Result<Self, ReadError>> {
        let reader = Reader {
            lines: Lines::new(source),
            ahead: VecDeque::new(),
            failure: None,
            stars,
            last_size: None,
        };
        text::at_least_one(reader, "board")
    }
}

/// Reads a text with one board, as [`Regions::read_all`] does.
impl FromStr for Regions {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        text::only(Self::read_all(text.as_bytes(), None))
    }
}

/// A line that is not empty and no comment.
struct Row {
    line: Line,
    labels: Vec<String>,
    is_after_gap: bool,
}

/// What a line before a board says of it.
#[derive(Clone, Copy, Default)]
struct Header {
    size: Option<usize>,
    stars: Option<usize>,
}

struct Reader<R> {
    lines: Lines<R>,
    ahead: VecDeque<Row>,
    failure: Option<ReadError>,
    stars: Option<usize>,
    last_size: Option<usize>,
}

impl<R: BufRead> Reader<R> {
    fn peek(&mut self, place: usize) -> Option<&Row> {
        let mut is_after_gap = false;
        while self.ahead.len() <= place {
            let line = self.lines.next()?.map_err(|error| self.failure = Some(error)).ok()?;
            let labels = labels(&line.text);
            if labels.is_empty() || line.is_comment() {
                is_after_gap = true;
            } else {
                self.ahead.push_back(Row {
                    line,
                    labels,
                    is_after_gap: std::mem::take(&mut is_after_gap),
                });
            }
        }
        self.ahead.get(place)
    }

    /// If a board begins with the next row, its width and its number of rows.
    fn board_ahead(&mut self) -> Option<(usize, usize)> {
        let first = self.peek(0)?.labels.len();
        let most = 2 * first.min(Regions::MAX_SIZE + 1);
        let ahead: Vec<(bool, bool)> = (0..most)
            .map_while(|place| {
                self.peek(place)
                    .map(|row| (row.labels.len() == first, row.is_after_gap && place > 0))
            })
            .collect();
        let group = ahead.iter().take_while(|(_, is_after_gap)| !is_after_gap).count();
        let run = ahead[..group].iter().take_while(|(is_alike, _)| *is_alike).count();
        // Empty lines may stand within a board, if it then ends where it should.
        let is_whole = ahead.len() >= first
            && ahead[..first].iter().all(|(is_alike, _)| *is_alike)
            && ahead.get(first).is_none_or(|&(is_alike, is_after_gap)| is_after_gap || !is_alike);
        let rows =
            if is_whole || run == most { first.min(most) } else { run.max(group.min(first)) };
        let alike = ahead[..rows].iter().filter(|(is_alike, _)| *is_alike).count();
        let is_title = is_prose(&self.ahead[0].line.text) && !is_whole;
        (alike * 2 > rows && (rows > 1 || group == 1) && !is_title).then_some((first, rows))
    }

    fn board(
        &mut self,
        header: Header,
        line: usize,
        rows: Vec<Vec<String>>,
    ) -> Result<Regions, ReadError> {
        let size = *self.last_size.insert(rows.len());
        let fault = match (header.size, header.stars.zip(self.stars)) {
            (Some(claimed), _) if claimed != size => {
                Some(format!("the board has {size} rows, but its header says {claimed}"))
            }
            (_, Some((own, asked))) if own != asked => Some(format!(
                "the board's header gives {own} as the number of stars, but {asked} was asked for"
            )),
            _ => None,
        };
        let stars = self.stars.or(header.stars).unwrap_or(1);
        fault
            .map_or_else(|| Regions::new(rows, stars), |fault| Err(Invalid::new(fault)))
            .map_err(|error| error.at(line))
    }

    fn read(&mut self) -> Option<Result<Regions, ReadError>> {
        let (mut header, mut stray) = (Header::default(), None);
        while self.peek(0).is_some() {
            let (line, own_header) =
                (self.ahead[0].line.clone(), header_of(&self.ahead[0].line.text));
            let next_width = self.peek(1).map(|row| row.labels.len());
            if ["puzz.link", "pzv.jp"].iter().any(|site| line.text.contains(site))
                && !is_prose(&line.text)
            {
                self.ahead.pop_front();
                return Some(Err(
                    line.error("a puzz.link address cannot be read; write a label for each cell")
                ));
            }
            if let Some((own_header, rows)) = one_line_board(&line.text).filter(|_| {
                next_width != Some(self.ahead[0].labels.len()) || self.ahead[0].labels.len() > 25
            }) {
                self.ahead.pop_front();
                return Some(self.board(
                    Header { stars: own_header.stars.or(header.stars), ..own_header },
                    line.number,
                    rows,
                ));
            }
            let is_claim = |size| size > Regions::MAX_SIZE && tokens(&line.text).count() > 1;
            let is_header = own_header
                .size
                .is_some_and(|size| (Some(size) == next_width && size > 1) || is_claim(size))
                || (is_prose(&line.text) && own_header.size.or(own_header.stars).is_some());
            match self.board_ahead().filter(|_| !is_header) {
                Some((width, rows)) => {
                    let rows: Vec<Row> = self.ahead.drain(..rows).collect();
                    if let Some(row) = rows.iter().find(|row| row.labels.len() != width) {
                        return Some(Err(row.line.error(format!(
                            "this row has {} cells, but the first has {width}",
                            row.labels.len()
                        ))));
                    }
                    let is_game = self.last_size.take() == Some(width)
                        && rows
                            .iter()
                            .flat_map(|row| &row.labels)
                            .all(|mark| ".-_*xXoOQq01".contains(mark.as_str()));
                    if !is_game {
                        let rows = rows.into_iter().map(|row| row.labels).collect();
                        return Some(
                            check_size(width)
                                .map_err(|error| error.at(line.number))
                                .and_then(|()| self.board(header, line.number, rows)),
                        );
                    }
                    (header, stray) = (Header::default(), None);
                }
                None => {
                    self.ahead.pop_front();
                    header = Header {
                        size: own_header.size.or(header.size),
                        stars: own_header.stars.or(header.stars),
                    };
                    if let Err(error) = header.size.map_or(Ok(()), check_size) {
                        return Some(Err(error.at(line.number)));
                    }
                    stray = stray.or(Some(line).filter(|line| !is_prose(&line.text)));
                }
            }
        }
        stray.map(|line| Err(line.error(format!("{} is no row of a board", quote(&line.text)))))
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Regions, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().or_else(|| self.failure.take().map(Err))
    }
}

/// The tokens of a line, or the characters of its only one.
fn labels(text: &str) -> Vec<String> {
    let label =
        |token: &str| number(token).map_or_else(|| token.to_owned(), |number| number.to_string());
    match tokens(text).nth(1) {
        Some(_) => tokens(text).map(label).collect(),
        None => tokens(text).flat_map(str::chars).map(String::from).collect(),
    }
}

/// Several words, of which some differ: a row of colour names repeats them.
fn is_prose(text: &str) -> bool {
    let is_word = |token: &str| token.chars().filter(|c| c.is_alphabetic()).count() >= 3;
    let mut distinct: Vec<&str> = tokens(text).collect();
    distinct.sort_unstable();
    distinct.dedup();
    distinct.len() > 1
        && distinct.len() * 4 > tokens(text).count() * 3
        && distinct.into_iter().any(is_word)
}

/// Reads `10`, `10 2`, `10x10`, `10 10 2`, `size: 10`, `stars = 2`, `n=10 k=2` and `2 stars`.
fn header_of(text: &str) -> Header {
    let text = text.to_lowercase();
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric() || matches!(c, 'x' | '×'))
        .filter(|word| !word.is_empty())
        .collect();
    let after = |names: &[&str]| {
        words.windows(2).find(|pair| names.contains(&pair[0])).and_then(|pair| number(pair[1]))
    };
    let before = |names: &[&str]| {
        words.windows(2).find(|pair| names.contains(&pair[1])).and_then(|pair| number(pair[0]))
    };
    match words.iter().map(|word| number(word)).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[size]) => Header { size: Some(size), stars: None },
        Some(&[size, stars] | &[size, _, stars]) => {
            Header { size: Some(size), stars: Some(stars).filter(|&stars| stars != size) }
        }
        _ => Header {
            size: after(&["size", "n"]),
            stars: after(&["stars", "k"]).or_else(|| before(&["stars", "star"])),
        },
    }
}

/// Reads `10x2.` and a letter for each cell, or a number for each cell, perhaps after `2*`.
fn one_line_board(text: &str) -> Option<(Header, Vec<Vec<String>>)> {
    let text = text.trim();
    let sized = text.split_once('.').and_then(|(head, cells)| {
        let (size, stars) = head.split_once('x')?;
        Some((Header { size: Some(number(size)?), stars: Some(number(stars)?) }, cells))
    });
    let starred = || {
        text.split_once('*').and_then(|(stars, cells)| {
            Some((Header { size: None, stars: Some(number(stars.trim())?) }, cells))
        })
    };
    let (header, cells) = sized.or_else(starred).unwrap_or((Header::default(), text));
    let labels = labels(cells);
    let size = labels.len().isqrt();
    let mut distinct = labels.clone();
    distinct.sort_unstable();
    distinct.dedup();
    let is_board = size * size == labels.len() && size >= 4 && distinct.len() == size;
    (size > 0 && (is_board || header.stars.is_some()))
        .then(|| (header, labels.chunks(size).map(<[String]>::to_vec).collect()))
}
