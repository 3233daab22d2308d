//! Gantt charts.

use std::ops::Range;

use super::svg::{colour, document, escape};

const WIDTH: usize = 800;
const LEFT: usize = 90;
const RIGHT: usize = WIDTH - 40;
const TOP: usize = 34;
const LANE_HEIGHT: usize = 24;
const BAR_HEIGHT: usize = 18;
const LETTER_WIDTH: f64 = 7.5;
const MOST_TICKS: i64 = 12;

/// A row of a chart.
pub(crate) struct Lane {
    pub name: String,
    pub bars: Vec<Bar>,
}

/// A task. Those of one group have one colour.
pub(crate) struct Bar {
    pub times: Range<i64>,
    pub label: String,
    pub group: usize,
}

/// The SVG of `lanes`, from time 0 to the last end.
pub(crate) fn chart(title: &str, lanes: &[Lane]) -> String {
    let ends = lanes.iter().flat_map(|lane| &lane.bars).map(|bar| bar.times.end);
    let end = ends.fold(1, i64::max);
    let x = |time: i64| LEFT as f64 + (RIGHT - LEFT) as f64 * time as f64 / end as f64;
    let bottom = TOP + LANE_HEIGHT * lanes.len();
    let mut lines = Vec::new();
    for time in ticks(end) {
        let (x, y) = (x(time), bottom + 16);
        lines.push(format!(r#"<path class="rule" d="M{x:.1} {TOP}V{bottom}"/>"#));
        lines.push(format!(r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{time}</text>"#));
    }
    for (lane, top) in lanes.iter().zip((TOP + 3..).step_by(LANE_HEIGHT)) {
        let baseline = top + 13;
        lines.push(format!(r#"<text x="12" y="{baseline}">{}</text>"#, escape(&lane.name)));
        for Bar { times: Range { start, end }, label, group } in &lane.bars {
            // A hair of space parts neighbours, and a task of length zero is still a hair.
            let (left, width) = (x(*start), (x(*end) - x(*start) - 1.0).max(1.0));
            let (fill, text) = (colour(*group), escape(label));
            lines.push(format!(
                r#"<rect x="{left:.1}" y="{top}" width="{width:.1}" height="{BAR_HEIGHT}" rx="2" fill="{fill}"><title>{text}: {start} to {end}</title></rect>"#
            ));
            if LETTER_WIDTH * label.chars().count() as f64 <= width {
                let middle = left + width / 2.0;
                lines.push(format!(
                    r#"<text x="{middle:.1}" y="{baseline}" text-anchor="middle" style="fill: #1f2328">{text}</text>"#
                ));
            }
        }
    }
    document(title, [WIDTH, bottom + 28], &(lines.join("\n") + "\n"))
}

/// Round times up to `end`: the multiples of 1, 2 or 5 times a power of ten.
fn ticks(end: i64) -> impl Iterator<Item = i64> {
    let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let step = steps.find(|step| end / step < MOST_TICKS).unwrap_or(end);
    (0..=end / step).map(move |tick| tick * step)
}
