//! Steve Simpson's `.non` format, with the additions of nonogram-db.

use std::io::BufRead;
use std::str::FromStr;

use super::{Nonogram, check_size, filled};
use crate::ReadError;
use crate::text::{self, Line, Lines, is_separator, number, quote, tokens};

/// A block of more lines is not kept.
const LONGEST_BLOCK: usize = 8 * Nonogram::MAX_SIZE;

const COLOURED: &str = "this is a coloured nonogram, and only black and white ones can be solved";

impl Nonogram {
    /// Reads the nonograms of a `.non` file in UTF-8. In a bundle they are divided by `====`, and one
    /// that is malformed is an error, after which the others follow. A text without any is an error too.
    pub fn read_all(source: impl BufRead) -> impl Iterator<Item = Result<Self, ReadError>> {
        let (mut lines, mut has_failed) = (Lines::new(source), false);
        let puzzles = std::iter::from_fn(move || {
            let mut draft = Draft::default();
            for line in &mut lines {
                let taken = match line {
                    Ok(line) if line.text.trim().starts_with("====") => {
                        has_failed = false;
                        if draft.first_line.is_some() { break } else { continue }
                    }
                    Ok(_) if has_failed => continue,
                    line => line.and_then(|line| draft.take(&line)),
                };
                if let Err(error) = taken {
                    has_failed = true;
                    return Some(Err(error));
                }
            }
            draft.first_line.map(|line| draft.finish(line))
        });
        text::at_least_one(puzzles, "nonogram, which needs `width`, `height`, `rows` and `columns`")
    }
}

/// Reads a text with one nonogram, as [`Nonogram::read_all`] does.
impl FromStr for Nonogram {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        text::only(Self::read_all(text.as_bytes()))
    }
}

/// The keywords of the rows and of the columns: for their number, and for their clues.
const KEYWORDS: [[&str; 2]; 2] = [["height", "rows"], ["width", "columns"]];

#[derive(Default)]
struct Draft {
    /// That of the first line that is not empty.
    first_line: Option<usize>,
    title: Option<String>,
    sizes: [Option<usize>; 2],
    blocks: [Option<Block>; 2],
    /// The block that the next lines belong to.
    open: Option<usize>,
}

struct Block {
    line: usize,
    /// An empty line has no number, and `0` has one.
    clues: Vec<Vec<usize>>,
}

impl Draft {
    fn take(&mut self, line: &Line) -> Result<(), ReadError> {
        let text = line.text.trim_matches(is_separator);
        if line.is_comment() {
            return Ok(());
        }
        if !text.is_empty() {
            self.first_line.get_or_insert(line.number);
        }
        if !text.starts_with(char::is_alphabetic) {
            // Outside a block, such a line goes on with the goal.
            let Some(block) = self.open.and_then(|axis| self.blocks[axis].as_mut()) else {
                return Ok(());
            };
            if block.clues.len() == LONGEST_BLOCK {
                return if text.is_empty() {
                    Ok(())
                } else {
                    Err(line.error("there are more clues than any nonogram has lines"))
                };
            }
            block.clues.push(clue(line)?);
            return Ok(());
        }
        let (keyword, rest) =
            text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
        let (keyword, rest) = (
            keyword.to_lowercase(),
            rest.trim_start_matches(|c| is_separator(c) || c == ':' || c == '='),
        );
        self.open = None;
        match keyword.as_str() {
            // A title may begin like a keyword.
            "rows" | "columns" if rest.starts_with(char::is_alphabetic) => return Ok(()),
            "color" | "colour" if rest.contains('#') => return Err(line.error(COLOURED)),
            "title" => self.title = Some(unescape(rest)),
            _ => {}
        }
        let Some(axis) = KEYWORDS.iter().position(|pair| pair.contains(&keyword.as_str())) else {
            return Ok(());
        };
        let is_repeated = if keyword == KEYWORDS[axis][0] {
            let size = tokens(rest).next().and_then(number).ok_or_else(|| {
                line.error(format!("`{keyword}` needs a number, not {}", quote(rest)))
            })?;
            check_size(size, KEYWORDS[axis][1]).map_err(|error| error.at(line.number))?;
            self.sizes[axis].replace(size).is_some()
        } else {
            self.open = Some(axis);
            self.blocks[axis].replace(Block { line: line.number, clues: Vec::new() }).is_some()
        };
        if is_repeated {
            Err(line
                .error(format!("`{keyword}` is given twice; a line of ==== divides two puzzles")))
        } else {
            Ok(())
        }
    }

    fn finish(mut self, first_line: usize) -> Result<Nonogram, ReadError> {
        let mut side = |axis: usize| {
            let missing = |keyword| {
                ReadError::new(
                    first_line,
                    format!("the nonogram that begins here has no `{keyword}`"),
                )
            };
            let size = self.sizes[axis].ok_or_else(|| missing(KEYWORDS[axis][0]))?;
            let mut block = self.blocks[axis].take().ok_or_else(|| missing(KEYWORDS[axis][1]))?;
            if block.clues.iter().filter(|clue| !clue.is_empty()).count() >= size {
                block.clues.retain(|clue| !clue.is_empty());
            }
            // Editors trim empty lines from the end of a file.
            let has_room =
                block.clues.len() >= size || (self.open == Some(axis) && !block.clues.is_empty());
            let written =
                block.clues.iter().rposition(|clue| !clue.is_empty()).map_or(0, |last| last + 1);
            block.clues.truncate(written);
            Ok((size, block, has_room))
        };
        let mut sides = [side(0)?, side(1)?];
        // Empty lines at the end of a block may be clues, or the block may have been cut short.
        let totals_agree = filled(&sides[0].1.clues) == filled(&sides[1].1.clues);
        for ((size, block, has_room), [number, lines]) in sides.iter_mut().zip(KEYWORDS) {
            let found = block.clues.len();
            if found > *size || (found < *size && !(totals_agree && *has_room)) {
                return Err(ReadError::new(
                    block.line,
                    format!("the {number} is {size}, but the clues of `{lines}` number {found}"),
                ));
            }
            block.clues.resize(*size, Vec::new());
        }
        let [rows, columns] = sides.map(|(_, block, _)| block.clues);
        let nonogram = Nonogram::new(rows, columns).map_err(|error| error.at(first_line))?;
        Ok(Nonogram { title: self.title, ..nonogram })
    }
}

fn clue(line: &Line) -> Result<Vec<usize>, ReadError> {
    let run = |token: &str| {
        let colour = token.trim_start_matches(|c: char| c.is_ascii_digit());
        number(token).ok_or_else(|| {
            match colour.len() == 1 && colour != token && colour.starts_with(char::is_alphabetic) {
                true => line.error(COLOURED),
                false => {
                    line.error(format!("expected the length of a run, but found {}", quote(token)))
                }
            }
        })
    };
    tokens(&line.text).map(run).collect()
}

/// Replaces the HTML entities that titles have.
fn unescape(text: &str) -> String {
    let character = |name: &str| match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        "copy" => Some('©'),
        _ => char::from_u32(name.strip_prefix('#')?.parse().ok()?),
    };
    let mut parts = text.split('&');
    let mut plain = parts.next().unwrap_or("").to_owned();
    for part in parts {
        // The semicolon of an entity at the very end was taken for a separator.
        let (name, rest) = part.split_once(';').unwrap_or((part, ""));
        let (first, rest) = character(name).map_or(('&', part), |character| (character, rest));
        plain.extend([first].into_iter().chain(rest.chars()));
    }
    plain.replace(char::is_control, " ")
}
