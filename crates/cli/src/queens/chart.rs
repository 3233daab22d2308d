//! A comparison as a chart, with a logarithmic axis of time: bars for one board, lines for several.

use std::io::{self, Write};
use std::time::Duration;

use ferz_queens::Timing;

use super::compare::{duration, three_digits};
use crate::svg::{self, Figure, add};

const WIDTH: f64 = 760.0;
const TOP: f64 = 84.0;
const LEFT: f64 = 84.0;
const RIGHT: f64 = WIDTH - 124.0;

const STYLE: &str = "<style>\
svg{--card:#fcfaf5;--edge:#d9d4c7;--ink:#1d2733;--faint:#5d6b7c;--grid:#e6e1d5;\
--c0:#8a8f98;--c1:#a9803f;--c2:#2f8f6b;--c3:#c8452b;--c4:#2f74c0;--c5:#8250c4}\
@media (prefers-color-scheme:dark){svg{--card:#1b2129;--edge:#333d4a;--ink:#e8ecf1;--faint:#9aa7b6;--grid:#2c3542;\
--c0:#a3a9b3;--c1:#d4a75f;--c2:#4fc196;--c3:#f07a5f;--c4:#66a8f0;--c5:#b48cf0}}\
text{font:13px system-ui,sans-serif;fill:var(--faint,#5d6b7c);dominant-baseline:central}\
.title{font-size:18px;font-weight:650;fill:var(--ink,#1d2733)}.name{font-weight:650;fill:currentColor}\
.card{fill:var(--card,#fcfaf5);stroke:var(--edge,#d9d4c7)}.grid{stroke:var(--grid,#e6e1d5)}\
.line{fill:none;stroke:currentColor;stroke-width:2.5;stroke-linejoin:round}.done{fill:currentColor}\
.cut{fill:var(--card,#fcfaf5);stroke:currentColor;stroke-width:1.5}</style>";

/// Whole powers of ten, of seconds, around all the times.
struct Axis {
    low: i32,
    high: i32,
}

impl Axis {
    fn new(times: impl Iterator<Item = Duration> + Clone) -> Self {
        let low =
            Self::exponent(times.clone().min().unwrap_or(Duration::from_secs(1))).floor() as i32;
        let high = Self::exponent(times.max().unwrap_or_default()).ceil() as i32;
        Self { low, high: high.max(low + 1) }
    }

    fn exponent(time: Duration) -> f64 {
        time.as_secs_f64().max(1e-9).log10()
    }

    /// Where `time` lies between `from` and `to`.
    fn place(&self, time: Duration, from: f64, to: f64) -> f64 {
        from + (to - from) * (Self::exponent(time) - f64::from(self.low))
            / f64::from(self.high - self.low)
    }

    fn ticks(&self) -> impl Iterator<Item = (Duration, String)> {
        (self.low..=self.high).map(|exponent| {
            let unit = exponent.div_euclid(3).min(0);
            let name = ["s", "ms", "µs", "ns"][unit.unsigned_abs() as usize];
            (
                Duration::from_secs_f64(10_f64.powi(exponent)),
                format!("{} {name}", 10_u64.pow((exponent - 3 * unit) as u32)),
            )
        })
    }
}

pub(super) fn draw(boards: &[(usize, Vec<Timing>)], out: &mut impl Write) -> io::Result<()> {
    let timings = boards.iter().flat_map(|(_, timings)| timings);
    let axis = Axis::new(timings.clone().filter_map(|timing| timing.time));
    let (title, (plot, height)) = match boards {
        [(size, timings)] => {
            (format!("Counting the solutions of {size} queens"), bars(timings, &axis))
        }
        _ => ("Counting the solutions of n queens".to_owned(), lines(boards, &axis)),
    };
    let has_run_out = timings.clone().any(|timing| timing.count.is_none() && timing.time.is_some());
    let mut markup = String::new();
    add!(markup, r#"<rect class="card" width="{WIDTH}" height="{height}" rx="10"/>"#);
    add!(markup, r#"<text class="title" x="24" y="30">{title}</text>"#);
    add!(
        markup,
        r#"<text x="24" y="54">Time, on a logarithmic scale{}</text>"#,
        if has_run_out { ". A hollow mark ran out of time." } else { "" }
    );
    let size = [WIDTH as usize, height as usize];
    svg::write_sheet(
        &title,
        STYLE,
        &[Figure { class: "chart", units: size, pixels: size, markup: markup + &plot }],
        out,
    )
}

fn mark(timing: &Timing) -> &'static str {
    if timing.count.is_some() { "done" } else { "cut" }
}

/// The markup, and its height.
fn bars(timings: &[Timing], axis: &Axis) -> (String, f64) {
    const ROW: f64 = 38.0;
    let (mut markup, bottom, left) = (String::new(), TOP + ROW * timings.len() as f64, LEFT + 12.0);
    for (time, label) in axis.ticks() {
        let x = axis.place(time, left, RIGHT - 24.0);
        add!(
            markup,
            r#"<path class="grid" d="M{x:.1} {TOP}V{bottom}"/><text x="{x:.1}" y="{}" text-anchor="middle">{label}</text>"#,
            bottom + 16.0
        );
    }
    for (place, timing) in timings.iter().enumerate() {
        let y = TOP + ROW * (place as f64 + 0.5);
        let end =
            timing.time.map_or(left, |time| axis.place(time, left, RIGHT - 24.0).max(left + 2.0));
        let label = match (timing.time, timing.count, timing.speed) {
            (None, ..) => "not run".to_owned(),
            (Some(time), None, _) => format!("over {}", duration(time)),
            (Some(time), _, Some(speed)) if place > 0 => {
                format!("{}, {}×", duration(time), three_digits(speed))
            }
            (Some(time), ..) => duration(time),
        };
        add!(
            markup,
            r#"<g style="color:var(--c{place})"><text class="name" x="{LEFT}" y="{y}" text-anchor="end">{}</text>"#,
            timing.method
        );
        add!(
            markup,
            r#"<rect class="{}" x="{left}" y="{}" width="{:.1}" height="20" rx="3"/>"#,
            mark(timing),
            y - 10.0,
            end - left
        );
        add!(markup, r#"<text x="{:.1}" y="{y}">{label}</text></g>"#, end + 8.0);
    }
    (markup, bottom + 42.0)
}

fn lines(boards: &[(usize, Vec<Timing>)], axis: &Axis) -> (String, f64) {
    const BOTTOM: f64 = 420.0;
    let mut markup = String::new();
    let x_of = |place: usize| {
        LEFT + 16.0 + (RIGHT - LEFT - 32.0) * place as f64 / (boards.len().max(2) - 1) as f64
    };
    for (time, label) in axis.ticks() {
        let y = axis.place(time, BOTTOM, TOP);
        add!(
            markup,
            r#"<path class="grid" d="M{LEFT} {y:.1}H{RIGHT}"/><text x="{}" y="{y:.1}" text-anchor="end">{label}</text>"#,
            LEFT - 10.0
        );
    }
    for (place, (size, _)) in boards.iter().enumerate().step_by(1 + boards.len() / 24) {
        add!(
            markup,
            r#"<text x="{:.1}" y="{}" text-anchor="middle">{size}</text>"#,
            x_of(place),
            BOTTOM + 18.0
        );
    }
    add!(markup, r#"<text x="{RIGHT}" y="{}" dx="16" font-style="italic">n</text>"#, BOTTOM + 18.0);
    for (solver, first) in boards.first().into_iter().flat_map(|(_, timings)| timings).enumerate() {
        let point = |(place, (_, timings)): (usize, &(usize, Vec<Timing>))| {
            Some((
                x_of(place),
                axis.place(timings[solver].time?, BOTTOM, TOP),
                mark(&timings[solver]),
            ))
        };
        let points = boards.iter().enumerate().filter_map(point);
        let path: String = points.clone().map(|(x, y, _)| format!("{x:.1},{y:.1} ")).collect();
        add!(
            markup,
            r#"<g style="color:var(--c{solver})"><polyline class="line" points="{}"/>"#,
            path.trim_end()
        );
        for (x, y, class) in points {
            add!(markup, r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="4"/>"#);
        }
        let y = TOP + 10.0 + 26.0 * solver as f64;
        add!(
            markup,
            r#"<path class="line" d="M{} {y}h20"/><text class="name" x="{}" y="{y}">{}</text></g>"#,
            RIGHT + 20.0,
            RIGHT + 48.0,
            first.method
        );
    }
    (markup, BOTTOM + 44.0)
}
