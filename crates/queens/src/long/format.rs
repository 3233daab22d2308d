//! The text of a checkpoint, which `docs/long-counts.md` specifies.

use std::io::{BufRead, Read};
use std::sync::{Mutex, PoisonError};

use super::{CheckpointError, Shard, Tally};
use crate::{Error, Job, Method, tasks};

const MAGIC: &str = "ferz-queens-checkpoint";
const VERSION: &str = "1";
const HEADER_FIELDS: usize = 8;

/// Each method's one way to split a count.
const SPLITS: [(Method, &str); 2] = [(Method::Simd, "borders-1"), (Method::Join, "rows-1")];

/// No line that we write comes near it.
const MAX_LINE: u64 = 1024;

/// Far above any task's count, and low enough that no sum of counts overflows.
const MAX_COUNT: u128 = 1 << 100;

/// Which count a checkpoint is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) size: usize,
    pub(super) method: Method,
    /// The tasks of all shards.
    pub(super) tasks: usize,
    pub(super) shard: Shard,
}

impl Header {
    pub(super) fn new(size: usize, method: Method, shard: Shard) -> Result<Self, Error> {
        // Making a large split takes a while, and a merge reads thousands of equal headers.
        static COUNTED: Mutex<Vec<((Method, usize), usize)>> = Mutex::new(Vec::new());
        let mut counted = COUNTED.lock().unwrap_or_else(PoisonError::into_inner);
        let tasks = match counted.iter().find(|known| known.0 == (method, size)) {
            Some(known) => known.1,
            None => {
                let tasks = tasks::of(method, size).ok_or(Error::NoTasks(method))?.len();
                counted.push(((method, size), tasks));
                tasks
            }
        };
        Ok(Self { size, method, tasks, shard })
    }

    fn text(&self) -> String {
        let Self { size, method, tasks, shard } = self;
        let split = SPLITS.iter().find(|split| split.0 == *method).expect("it has tasks").1;
        format!(
            "{MAGIC} {VERSION} n={size} method={method} split={split} tasks={tasks} shard={shard}"
        )
    }

    pub(super) fn line(&self) -> String {
        sealed(0, &self.text())
    }

    /// Starts the checksum of each record, which then fits no other count.
    pub(super) fn seed(&self) -> u32 {
        checksum(0, &self.text())
    }

    fn read(lines: &mut Lines<impl BufRead>) -> Result<Self, CheckpointError> {
        let line = lines.next()?.ok_or(CheckpointError::Empty)?;
        let damaged = |cause| CheckpointError::Damaged { line: line.number, cause };
        let fields: Vec<_> = line.text.split(' ').collect();
        let is_sealed = unsealed(0, &line.text).is_some();
        let begins_well = fields[0] == MAGIC && fields.len() <= HEADER_FIELDS;
        let is_cut_short = begins_well && !line.is_whole && !is_sealed;
        match fields[..] {
            [MAGIC, version, ..] if version.parse::<u64>().is_ok_and(|version| version > 1) => {
                return Err(CheckpointError::Newer(format!("format {version}")));
            }
            // A count writes over an empty file, so there must be no record to lose.
            _ if is_cut_short && lines.is_spent()? => {
                return Err(CheckpointError::Empty);
            }
            [MAGIC, ..] if fields.len() > HEADER_FIELDS => {
                return Err(damaged("it runs on; end each line with a line feed"));
            }
            [MAGIC, ..] if !is_sealed => return Err(damaged("its checksum is wrong")),
            [MAGIC, ..] => {}
            _ if line.text.contains("f\0e\0r\0z\0") => {
                return Err(damaged("it was converted to UTF-16; save it as UTF-8"));
            }
            _ => return Err(CheckpointError::Foreign),
        }
        let field = |name| {
            let value = fields.iter().find_map(|field| field.strip_prefix(name));
            value.ok_or_else(|| damaged("a field is missing"))
        };
        let split = field("split=")?;
        let known = SPLITS.iter().find(|known| known.1 == split);
        let (method, _) =
            known.ok_or_else(|| CheckpointError::Newer(format!("the split `{split}`")))?;
        let size =
            field("n=")?.parse().ok().filter(|&size| Some(size) <= method.max_size(Job::Count));
        let header = size
            .zip(field("shard=")?.parse().ok())
            .and_then(|(size, shard)| Self::new(size, *method, shard).ok());
        header
            .filter(|header| header.line().trim_end() == line.text)
            .ok_or_else(|| damaged("its fields do not fit together"))
    }
}

pub(super) fn record_line(seed: u32, task: usize, count: u128) -> String {
    sealed(seed, &format!("{task} {count}"))
}

fn checksum(seed: u32, text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(text.as_bytes());
    hasher.finalize()
}

fn sealed(seed: u32, text: &str) -> String {
    format!("{text} {:08x}\n", checksum(seed, text))
}

/// The line without its checksum, if that is right.
fn unsealed(seed: u32, line: &str) -> Option<&str> {
    let (text, sum) = line.rsplit_once(' ')?;
    (sum.len() == 8 && u32::from_str_radix(sum, 16) == Ok(checksum(seed, text))).then_some(text)
}

/// A line that is not blank, rid of what an editor or a copy may add.
struct Line {
    number: usize,
    /// Where it begins in the file.
    offset: u64,
    text: String,
    /// Whether it has its line feed.
    is_whole: bool,
}

struct Lines<R> {
    reader: R,
    number: usize,
    offset: u64,
    ends_within_a_line: bool,
}

impl<R: BufRead> Lines<R> {
    fn next(&mut self) -> Result<Option<Line>, CheckpointError> {
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            let offset = self.offset;
            self.offset += (&mut self.reader).take(MAX_LINE).read_until(b'\n', &mut bytes)? as u64;
            if bytes.is_empty() {
                return Ok(None);
            }
            let is_whole = bytes.ends_with(b"\n");
            self.number += usize::from(!std::mem::replace(&mut self.ends_within_a_line, !is_whole));
            let text = String::from_utf8_lossy(&bytes);
            let words: Vec<_> = text.trim_start_matches('\u{feff}').split_whitespace().collect();
            if !words.is_empty() {
                return Ok(Some(Line {
                    number: self.number,
                    offset,
                    text: words.join(" "),
                    is_whole,
                }));
            }
        }
    }

    /// Whether only zeros follow. A file system may fill with them what a power cut lost.
    fn is_spent(&mut self) -> Result<bool, CheckpointError> {
        while let Some(line) = self.next()? {
            if line.is_whole || line.text.bytes().any(|byte| byte != 0) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// What a checkpoint holds.
pub(super) struct Contents {
    pub(super) header: Header,
    pub(super) tally: Tally,
    pub(super) ending: Ending,
}

/// What must be mended before a record can follow.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ending {
    Clean,
    LacksLineFeed,
    /// From this offset there is only part of a record.
    TornAt(u64),
}

pub(super) fn read(reader: impl BufRead) -> Result<Contents, CheckpointError> {
    let mut lines = Lines { reader, number: 0, offset: 0, ends_within_a_line: false };
    let header = Header::read(&mut lines)?;
    let (mut tally, seed) = (Tally::new(header), header.seed());
    while let Some(line) = lines.next()? {
        let damaged = |cause| CheckpointError::Damaged { line: line.number, cause };
        let Some(record) = unsealed(seed, &line.text) else {
            let could_begin_a_record = line
                .text
                .trim_end_matches('\0')
                .bytes()
                .all(|byte| byte.is_ascii_hexdigit() || byte == b' ')
                && line.text.split(' ').count() <= 3;
            if !line.is_whole && could_begin_a_record && lines.is_spent()? {
                return Ok(Contents { header, tally, ending: Ending::TornAt(line.offset) });
            }
            return Err(damaged(if line.text.starts_with(MAGIC) {
                "a second checkpoint begins; keep each in its own file"
            } else {
                "its checksum is wrong"
            }));
        };
        let numbers = record
            .split_once(' ')
            .and_then(|(task, count)| task.parse().ok().zip(count.parse().ok()));
        let (task, count) = numbers
            .filter(|&(task, count)| {
                task < header.tasks && header.shard.owns(task) && count <= MAX_COUNT
            })
            .ok_or_else(|| damaged("it is not a task of this count"))?;
        tally.add(task, count)?;
    }
    let ending = if lines.ends_within_a_line { Ending::LacksLineFeed } else { Ending::Clean };
    Ok(Contents { header, tally, ending })
}
