//! What one line of a sudoku file is.

use super::cells::{Mark, decode, is_size, marks_of, size_of};
use crate::text::{Line, is_separator, number, quote, tokens};
use crate::{Invalid, Sudoku};

/// With more cells, a line is no row.
const LONGEST_ROW: usize = Sudoku::MAX_SIZE + 5;

pub(super) enum Kind {
    /// An empty line or a comment.
    Gap,
    /// Part of a frame.
    Rule,
    /// The heading of a section, which may be about a game in progress.
    Section {
        is_game: bool,
    },
    Prose,
    Row(Vec<Mark>),
    /// A whole puzzle, or what should be one.
    Puzzle(Result<Sudoku, Invalid>),
}

pub(super) fn classify(line: &Line) -> Kind {
    let text = line.text.trim_matches(|c: char| c.is_whitespace() && c != '\t');
    if let Some(puzzle) = puzzle_field(text) {
        return if line.is_comment() { Kind::Gap } else { Kind::Puzzle(puzzle) };
    }
    let section = text.strip_prefix('[').and_then(|text| text.trim_end().strip_suffix(']'));
    if let Some(name) =
        section.filter(|name| name.len() > 2 && name.chars().all(|c| c.is_alphabetic() || c == ' '))
    {
        let is_game = ["state", "pencil", "colo", "solution"]
            .iter()
            .any(|game| name.to_lowercase().starts_with(game));
        return Kind::Section { is_game };
    }
    let marks = row_marks(text);
    let is_frame = |c: char| is_separator(c) || "+-=*:.".contains(c);
    if line.is_comment() || (marks.is_empty() && text.is_ascii()) {
        Kind::Gap
    } else if marks.is_empty()
        || (text.chars().all(is_frame) && (text.contains(['+', '=', ':']) || text.contains("*--")))
    {
        Kind::Rule
    } else if is_prose(text, &marks) {
        Kind::Prose
    } else if marks.len() <= LONGEST_ROW
        || marks.iter().all(|&mark| matches!(mark, Mark::Empty | Mark::Character('-')))
    {
        Kind::Row(marks)
    } else {
        Kind::Puzzle(match size_of(marks.len()) {
            Some(size) => decode(&marks, size).map_err(|error| error.1),
            None => Err(wrong_length(
                fields(text)
                    .map(|field| marks_of(field).count())
                    .max()
                    .filter(|&longest| longest > LONGEST_ROW)
                    .unwrap_or(marks.len()),
            )),
        })
    }
}

fn fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c| is_separator(c) || c == ':' || c == '#').filter(|field| !field.is_empty())
}

fn wrong_length(cells: usize) -> Invalid {
    Invalid::new(format!(
        "this puzzle has {cells} cells, but a sudoku has 81, or another square such as 16, 36 or 256"
    ))
}

/// The puzzle among the fields of a line, which may also have a hash, a rating or a solution.
fn puzzle_field(text: &str) -> Option<Result<Sudoku, Invalid>> {
    let long =
        fields(text).filter(|field| field.len() >= 16 && !field.bytes().all(|byte| byte == b'-'));
    // Sixteen cells alone may be a row.
    let is_alone = || fields(text).nth(1).is_none();
    let (mut solved, mut damaged) = (None, None::<(usize, Invalid)>);
    for field in long {
        let marks: Vec<Mark> = marks_of(field).collect();
        let read = size_of(marks.len()).map(|size| decode(&marks, size).map_err(|error| error.1));
        match read.unwrap_or_else(|| Err(wrong_length(marks.len()))) {
            Ok(_) if marks.len() == 16 && is_alone() => return None,
            Ok(sudoku) if sudoku.clues.cells().contains(&0) => return Some(Ok(sudoku)),
            Ok(sudoku) => solved = solved.or(Some(sudoku)),
            Err(error) => {
                let plain = marks
                    .iter()
                    .filter(|mark| mark.is_blank() || mark.digit().is_some_and(|digit| digit <= 9))
                    .count();
                // A hash has more letters, and a row is shorter.
                if plain > LONGEST_ROW
                    && (plain * 5 > marks.len() * 4 || marks.len() > 128)
                    && damaged.as_ref().is_none_or(|known| known.0 < marks.len())
                {
                    damaged = Some((marks.len(), error));
                }
            }
        }
    }
    // A solution must not stand in for its damaged puzzle.
    damaged.map(|(_, error)| Err(error)).or(solved.map(Ok))
}

/// A mark for each field of a table, or for each short token, or else for each character.
fn row_marks(text: &str) -> Vec<Mark> {
    let mark = |token: &str| match (token.chars().next(), token.chars().count(), number(token)) {
        (None, ..) => Some(Mark::Empty),
        (Some(only), 1, _) => Some(Mark::Character(only)),
        (_, _, Some(number)) if token.len() == 2 || token.ends_with(".0") => {
            Some(Mark::Number(number))
        }
        _ => None,
    };
    let delimiter =
        [';', ',', '\t'].into_iter().find(|&delimiter| text.matches(delimiter).count() >= 3);
    let table = delimiter.and_then(|delimiter| {
        let fields = text.split(delimiter).map(|field| mark(field.trim_matches(is_separator)));
        // One odd field spoils a row, but alone in the first column it is a title.
        let is_title = fields.clone().skip(1).all(|mark| mark == Some(Mark::Empty));
        let odd = fields.clone().filter(Option::is_none).count();
        (odd <= usize::from(!is_title))
            .then(|| fields.map(|mark| mark.unwrap_or(Mark::Odd)).collect::<Vec<_>>())
    });
    // A table that writes its blanks has no use for empty fields.
    let has_blanks = |marks: &Vec<Mark>| {
        marks.iter().any(|&mark| {
            mark != Mark::Empty
                && (mark.is_blank() || matches!(mark, Mark::Character('0') | Mark::Number(0)))
        })
    };
    let short =
        || tokens(text).map(mark).collect::<Option<Vec<_>>>().filter(|marks| marks.len() > 2);
    table
        .filter(|marks| !has_blanks(marks) || marks.contains(&Mark::Odd))
        .or_else(short)
        .unwrap_or_else(|| tokens(text).flat_map(marks_of).collect())
}

/// Whether the line has a word, and is neither a row of letters nor mostly a puzzle.
fn is_prose(text: &str, marks: &[Mark]) -> bool {
    let is_word = |word: &str| {
        word.chars().filter(|c| c.is_alphabetic() && !matches!(c, 'x' | 'X')).count() >= 2
    };
    let has_word = tokens(text).any(|token| {
        is_word(token)
            && (!token.contains("..") && token.contains(char::is_lowercase)
                || token.chars().all(char::is_alphabetic))
    });
    let mut symbols: Vec<u32> =
        marks.iter().filter_map(|mark| mark.digit()).filter(|&digit| digit > 0).collect();
    let (given, blanks) = (symbols.len(), marks.iter().filter(|mark| mark.is_blank()).count());
    symbols.sort_unstable();
    symbols.dedup();
    let is_mixed_case = text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    let is_row =
        marks.len() > 9 && is_size(marks.len()) && symbols.len() == given && !is_mixed_case;
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    has_word && !is_row && !marks.contains(&Mark::Odd) && digits + blanks <= LONGEST_ROW
}

pub(super) fn stray(line: &Line) -> String {
    format!("{} is no puzzle; a comment begins with #", quote(&line.text))
}
