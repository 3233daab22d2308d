//! The DIMACS `.col` format.

use std::io::BufRead;

use super::{Graph, check_size};
use crate::ReadError;
use crate::text::{Line, Lines, number, quote, tokens};

impl Graph {
    /// Reads a DIMACS `.col` file in UTF-8. `warn` is told of loops, which are ignored, and of a number
    /// of edges that is not the header's.
    ///
    /// # Errors
    ///
    /// What is wrong with the text, and where.
    pub fn read(source: impl BufRead, mut warn: impl FnMut(ReadError)) -> Result<Self, ReadError> {
        let mut header: Option<(Line, [usize; 2])> = None;
        let (mut edges, mut loops) = (Vec::<[u32; 2]>::new(), Vec::new());
        for line in Lines::new(source) {
            let line = line?;
            let mut words = tokens(&line.text);
            let keyword = words.next().unwrap_or("c");
            match (keyword, &header) {
                _ if line.is_comment() || keyword.starts_with(['c', 'C', '%']) => {}
                ("p" | "P", None) => {
                    let mut words = words.peekable();
                    let format = words.next_if(|word| number(word).is_none()).unwrap_or("edge");
                    if ["cnf", "wcnf", "sp", "min", "max"].contains(&format) {
                        return Err(line.error(format!(
                            "this is a DIMACS `{format}` file, and no graph to colour"
                        )));
                    }
                    let [vertices, claimed] = pair(&line, words, "p edge VERTICES EDGES")?;
                    check_size(vertices, claimed).map_err(|error| error.at(line.number))?;
                    header = Some((line, [vertices, claimed]));
                }
                ("p" | "P", Some(_)) => return Err(line.error("a graph has only one `p` line")),
                ("e" | "E", None) => {
                    return Err(line.error("an edge comes before the line `p edge VERTICES EDGES`"));
                }
                ("e" | "E", Some((_, [vertices, _]))) => {
                    let ends = pair(&line, words, "e VERTEX VERTEX")?;
                    if !ends.iter().all(|end| (1..=*vertices).contains(end)) {
                        return Err(line.error(format!(
                            "{} has a vertex that is not from 1 to {vertices}",
                            quote(&line.text)
                        )));
                    }
                    check_size(*vertices, edges.len() + loops.len() + 1)
                        .map_err(|error| error.at(line.number))?;
                    if ends[0] == ends[1] {
                        loops.push(line.number);
                    } else {
                        edges.push(ends.map(|end| end as u32 - 1));
                    }
                }
                // Weights and positions of vertices, and a title.
                ("n" | "v" | "d" | "x", Some(_)) => {}
                (_, None) if keyword.starts_with(char::is_alphabetic) => {}
                (_, None) if line.number == 1 && number(&line.text) >= Some(10) => {
                    return Err(line.error(
                        "this seems to be a binary `.col.b` file; convert it to text first",
                    ));
                }
                _ => {
                    return Err(line.error(format!(
                        "expected a line that begins with c, p or e, but found {}",
                        quote(&line.text)
                    )));
                }
            }
        }
        let (line, [vertices, claimed]) = header.ok_or_else(|| {
            ReadError::new(1, "the file has no graph, which needs a line `p edge VERTICES EDGES`")
        })?;
        if let Some(&first) = loops.first() {
            let others = match loops.len() - 1 {
                0 => String::new(),
                1 => ", here and on 1 more line".to_owned(),
                more => format!(", here and on {more} more lines"),
            };
            warn(ReadError::new(first, format!("a self-loop is ignored{others}")));
        }
        // A header may count an edge once although it is listed both ways.
        let listed = edges.len() + loops.len();
        if listed != claimed && listed != 2 * claimed {
            warn(
                line.error(format!(
                    "the header promises {claimed} edges, but the file has {listed}"
                )),
            );
        }
        Self::new(vertices, edges.into_iter().map(|[a, b]| (a as usize, b as usize)))
            .map_err(|error| error.at(line.number))
    }
}

/// The first two numbers of `words`. A third may be a weight.
fn pair<'a>(
    line: &Line,
    mut words: impl Iterator<Item = &'a str>,
    form: &str,
) -> Result<[usize; 2], ReadError> {
    let mut next = || words.next().and_then(number);
    let pair = next().zip(next()).filter(|_| words.nth(1).is_none());
    pair.map(<[usize; 2]>::from)
        .ok_or_else(|| line.error(format!("expected `{form}`, but found {}", quote(&line.text))))
}
