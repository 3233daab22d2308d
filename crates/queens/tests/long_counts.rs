//! Shards and checkpoints. Whatever happens to a file, the total is right or the file is refused.

use std::fs;
use std::path::Path;

use ferz_queens::{CheckpointError, Error, InstructionSet, Method, Monitor, Queens, Shard, Tally};
use tempfile::NamedTempFile;

/// Files of format 1, which every later release must read. Each lacks some of its tasks.
const SAMPLES: [(&str, usize, u128); 4] = [
    (include_str!("checkpoints/join-15.txt"), 15, 2_279_184),
    (include_str!("checkpoints/join-16.txt"), 16, 14_772_512),
    (include_str!("checkpoints/simd-9.txt"), 9, 352),
    (include_str!("checkpoints/join-13-shard-2-of-3.txt"), 13, 73_712),
];

fn file_of(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, contents).unwrap();
    file
}

fn resume(size: usize, path: impl AsRef<Path>) -> Result<u128, Error> {
    Queens::new(size).threads(1).checkpoint(path.as_ref()).count()
}

fn whole_checkpoint(size: usize) -> String {
    let file = file_of("");
    resume(size, &file).unwrap();
    fs::read_to_string(&file).unwrap()
}

fn read(text: &str) -> Tally {
    Tally::read(text.as_bytes()).unwrap()
}

/// Why counting `size` refuses a file with these contents, which it must leave alone.
#[track_caller]
fn refusal(size: usize, contents: impl AsRef<[u8]>) -> String {
    let file = file_of(&contents);
    let refusal = resume(size, &file).unwrap_err();
    assert!(matches!(refusal, Error::Checkpoint(_)), "{refusal:?}");
    assert_eq!(fs::read(&file).unwrap(), contents.as_ref());
    refusal.to_string()
}

/// `text` with the checksum that the manual specifies, computed bit by bit.
fn sealed(header: &str, text: &str) -> String {
    let step = |sum: u32, byte: u8| {
        (0..8).fold(sum ^ u32::from(byte), |sum, _| (sum >> 1) ^ ((sum & 1) * 0xEDB8_8320))
    };
    let fields = header.rsplit_once(' ').map_or("", |(fields, _)| fields);
    format!("{text} {:08x}\n", !fields.bytes().chain(text.bytes()).fold(!0, step))
}

#[test]
fn released_files_still_mean_the_same() {
    for (sample, size, total) in SAMPLES {
        let tally = read(sample);
        assert_eq!((tally.size(), tally.total()), (size, None));
        assert_eq!(
            Queens::new(size).recheck(&tally, usize::MAX).unwrap(),
            sample.lines().count() - 1
        );
        if sample.contains("shard=1/1 ") {
            let (file, monitor) = (file_of(sample), Monitor::new());
            assert_eq!(
                Queens::new(size).monitor(&monitor).checkpoint(file.path()).count().unwrap(),
                total
            );
            assert_eq!(monitor.method(), Some(tally.method()));
            assert!(fs::read_to_string(&file).unwrap().starts_with(sample));
        }
    }
}

#[test]
fn released_headers_of_every_size_still_open() {
    let headers = include_str!("checkpoints/headers.txt");
    assert_eq!(headers.lines().map(|header| read(header).finished() + 1).sum::<usize>(), 31 + 33);
}

#[test]
fn shards_add_up_whatever_counts_them() {
    for (method, count) in [Method::Join, Method::Simd]
        .into_iter()
        .flat_map(|method| [1, 2, 7, 200].map(|count| (method, count)))
    {
        for (size, total) in [(0, 1), (1, 1), (3, 0), (10, 724), (11, 2680)] {
            let sets: Vec<_> = InstructionSet::available().collect();
            let mut shares = (0..count).map(|index| {
                let queens =
                    Queens::new(size).method(method).instruction_set(sets[index % sets.len()]);
                queens
                    .threads(1 + index % 2)
                    .count_shard(Shard::new(index, count).unwrap())
                    .unwrap()
            });
            let mut sum = shares.next().unwrap();
            shares.for_each(|share| sum.merge(&share).unwrap());
            sum.merge(&sum.clone()).unwrap();
            assert_eq!(
                (sum.total(), sum.missing_shards()),
                (Some(total), vec![]),
                "{method}, n = {size}"
            );
        }
    }
}

#[test]
fn a_file_cut_at_any_byte_resumes_and_loses_no_whole_record() {
    let whole = whole_checkpoint(9);
    assert!(whole.lines().count() > 10);
    for (len, filler) in (0..=whole.len()).flat_map(|len| [(len, 0), (len, 3000)]) {
        // After a power cut, a file may end in zeros.
        let cut = format!("{}{}", &whole[..len], "\0".repeat(filler));
        let records = cut.matches('\n').count().saturating_sub(1);
        match Tally::read(cut.as_bytes()) {
            Ok(tally) => assert!(
                tally.finished() >= records && tally.total().is_none_or(|total| total == 352)
            ),
            Err(_) => assert_eq!(records, 0, "{len} bytes"),
        }
        let file = file_of(&cut);
        match resume(9, &file) {
            Ok(total) => assert_eq!(
                (total, fs::read_to_string(&file).unwrap()),
                (352, whole.clone()),
                "{len} bytes"
            ),
            Err(_) => assert!(
                !cut.contains('\n')
                    && (filler > 0 || len < 22)
                    && fs::read_to_string(&file).unwrap() == cut,
                "{len} bytes"
            ),
        }
    }
}

#[test]
fn a_changed_bit_never_changes_the_total() {
    let whole = whole_checkpoint(8).into_bytes();
    for bit in 0..whole.len() * 8 {
        let mut changed = whole.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        match Tally::read(&changed[..]) {
            Ok(_) => assert_eq!(resume(8, file_of(&changed)).unwrap(), 92, "bit {bit}"),
            Err(_) => drop(refusal(8, &changed)),
        }
    }
}

#[test]
fn a_copy_through_an_editor_reads_the_same() {
    let (sample, size, total) = SAMPLES[2];
    let forms = [
        format!("\u{feff}{}", sample.replace('\n', "\r\n")),
        format!("\n{}\n ", sample.replace('\n', " \n\n")),
        sample.replace(' ', "\t"),
        sample.trim_end().to_owned(),
    ];
    for form in forms {
        assert_eq!(read(&form).subtotal(), read(sample).subtotal());
        let file = file_of(form);
        assert_eq!(resume(size, &file).unwrap(), total);
        assert_eq!(read(&fs::read_to_string(&file).unwrap()).total(), Some(total));
    }
}

#[test]
fn refusals_name_the_cause_and_leave_the_file() {
    let whole = whole_checkpoint(8);
    let header = whole.lines().next().unwrap();
    let resealed = |from, to| sealed("", &header.rsplit_once(' ').unwrap().0.replace(from, to));
    let wide: Vec<u8> =
        format!("\u{feff}{whole}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let refusals = [
        refusal(9, &whole),
        refusal(13, SAMPLES[3].0),
        refusal(8, "My thesis\n"),
        refusal(8, "ferz"),
        refusal(8, whole.replace("checkpoint 1", "checkpoint 2")),
        refusal(8, resealed("rows-1", "rows-2")),
        refusal(8, resealed("tasks=", "tasks=1")),
        refusal(8, resealed("n=8", "n=99")),
        refusal(8, whole.replace("n=8", "n=9")),
        refusal(8, whole.repeat(2)),
        refusal(8, format!("{whole}{}\n", SAMPLES[0].0.lines().nth(1).unwrap())),
        refusal(8, format!("{whole}remember the milk")),
        refusal(8, format!("{whole}{}", sealed(header, "999 1"))),
        refusal(8, format!("{whole}{}", sealed(header, "0 12345"))),
        refusal(8, wide),
        refusal(8, whole.replace('\n', "\r")),
        refusal(8, format!("{}{}\n{whole}", &whole[..40], "\0".repeat(2000))),
    ];
    insta::assert_snapshot!(refusals.join("\n"));
}

#[test]
fn a_file_in_use_is_refused() {
    let file = file_of(SAMPLES[2].0);
    file.as_file().lock().unwrap();
    assert!(matches!(resume(9, &file), Err(Error::Checkpoint(CheckpointError::InUse))));
    file.as_file().unlock().unwrap();
    let other_method = Queens::new(9).method(Method::Join).checkpoint(file.path()).count();
    assert!(matches!(other_method, Err(Error::Checkpoint(CheckpointError::OtherCount { .. }))));
    assert_eq!(Queens::new(9).checkpoint(file.path()).count_unique().unwrap(), 46);
}

#[test]
fn a_wrong_record_is_caught_by_a_merge_and_by_a_recheck() {
    let whole = whole_checkpoint(8);
    let header = whole.lines().next().unwrap();
    let forged = read(&format!("{header}\n{}", sealed(header, "3 12345")));
    let mut tally = read(&whole);
    assert!(matches!(tally.merge(&forged), Err(CheckpointError::Contradiction { task: 3, .. })));
    assert_eq!(tally.total(), Some(92));
    assert_eq!(Queens::new(8).recheck(&tally, 2).unwrap(), 2);
    let recheck = Queens::new(8).recheck(&forged, 5);
    assert!(matches!(
        recheck,
        Err(Error::Checkpoint(CheckpointError::Contradiction { task: 3, .. }))
    ));
}

#[test]
fn a_count_that_cannot_be_recorded_makes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let queens = Queens::new(8).checkpoint(folder.path().join("new"));
    assert!(matches!(queens.clone().method(Method::Csp).count(), Err(Error::NoTasks(Method::Csp))));
    assert!(matches!(queens.verify().count(), Err(Error::Unverifiable)));
    assert!(resume(8, folder.path()).is_err());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
