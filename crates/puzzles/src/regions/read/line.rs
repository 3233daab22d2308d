//! What one line of a file of regions may be, taken by itself.

use std::collections::BTreeSet;

use crate::Regions;
use crate::text::{number, tokens};

/// What a line before a board says of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Header {
    pub(super) size: Option<usize>,
    pub(super) stars: Option<usize>,
}

impl Header {
    pub(super) fn or(self, earlier: Self) -> Self {
        Self { size: self.size.or(earlier.size), stars: self.stars.or(earlier.stars) }
    }

    /// Reads `10`, `10 2` and `10 10 2`, which might also be a row.
    pub(super) fn of_numbers(text: &str) -> Option<Self> {
        match tokens(text).take(4).map(number).collect::<Option<Vec<_>>>()?[..] {
            [size] => Some(Self { size: Some(size), stars: None }),
            [size, stars] | [size, _, stars] => {
                Some(Self { size: Some(size), stars: Some(stars).filter(|&stars| stars != size) })
            }
            _ => None,
        }
    }

    /// Reads `10x10`, `size: 10`, `n=10 k=2`, `2 stars` and their like. A line that says anything
    /// else is a title, whose stars may be a rating.
    pub(super) fn of_words(text: &str) -> Option<Self> {
        let text = text
            .to_lowercase()
            .replace("star battle", " ")
            .replace('★', " stars ")
            .replace('×', "x");
        let words: Vec<&str> =
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let side = |word: &str| {
            word.split_once('x')
                .filter(|(a, b)| a == b)
                .map_or_else(|| number(word), |(side, _)| number(side))
        };
        let (mut header, mut rest) = (Self::default(), &words[..]);
        while !rest.is_empty() {
            let (size, stars, used) = match *rest {
                ["size" | "n", size, ..] => (Some(side(size)?), None, 2),
                ["stars" | "k", stars, ..] | [stars, "star" | "stars", ..]
                    if number(stars).is_some() =>
                {
                    (None, number(stars), 2)
                }
                [size, ..] if size.contains('x') => (Some(side(size)?), None, 1),
                _ => return None,
            };
            (header, rest) = (Self { size, stars }.or(header), &rest[used..]);
        }
        header.size.or(header.stars).map(|_| header)
    }
}

/// The tokens of a line, or the characters of its only one.
pub(super) fn labels(text: &str) -> Vec<String> {
    let label =
        |token: &str| number(token).map_or_else(|| token.to_owned(), |number| number.to_string());
    match tokens(text).nth(1) {
        Some(_) => tokens(text).map(label).collect(),
        None => tokens(text).flat_map(str::chars).map(String::from).collect(),
    }
}

pub(super) fn distinct<T: Ord>(labels: impl IntoIterator<Item = T>) -> usize {
    labels.into_iter().collect::<BTreeSet<_>>().len()
}

/// Several words, of which most differ: a row of colour names repeats them.
pub(super) fn is_prose(text: &str) -> bool {
    let is_word = |token: &str| token.chars().filter(|c| c.is_alphabetic()).count() >= 3;
    let different = distinct(tokens(text));
    different > 1 && different * 4 > tokens(text).count() * 3 && tokens(text).any(is_word)
}

/// Reads `10x2.` and a letter for each cell, or a label for each cell, perhaps after `2*`.
pub(super) fn whole_board(text: &str) -> Option<(Header, Vec<Vec<String>>)> {
    let text = text.trim();
    let sized = text.split_once('.').and_then(|(head, cells)| {
        let (size, stars) = head.split_once('x')?;
        Some((Header { size: Some(number(size)?), stars: Some(number(stars)?) }, cells))
    });
    let starred = || {
        let (stars, cells) = text.split_once('*')?;
        Some((Header { size: None, stars: Some(number(stars.trim())?) }, cells))
    };
    let (header, cells) = sized.or_else(starred).unwrap_or((Header::default(), text));
    let labels = labels(cells);
    let size = labels.len().isqrt().min(Regions::MAX_SIZE + 1);
    let is_board = size * size == labels.len() && size >= 4 && distinct(&labels) == size;
    let rows = || labels.chunks(size).map(<[String]>::to_vec).collect();
    (is_board || (size > 1 && header.stars.is_some())).then(|| (header, rows()))
}
