//! Routes on a map. An instance has only distances, so classical multidimensional scaling (Torgerson,
//! 1952) finds the points whose distances are most like them.

use super::svg;

/// The length of the map's longer side, and the room around it, in pixels.
const SIDE: f64 = 640.0;
const MARGIN: f64 = 28.0;
const TITLE: f64 = 30.0;

/// With more places, their numbers would hide the routes.
const MAX_LABELLED: usize = 60;

const POWER_ITERATIONS: usize = 100;

pub(crate) struct Map {
    points: Vec<[f64; 2]>,
    size: [usize; 2],
}

impl Map {
    /// `distances` is a square with at least one row.
    pub(crate) fn new(distances: &[Vec<i64>]) -> Self {
        let across = principal_axis(distances, None);
        let axes = [principal_axis(distances, Some(&across)), across].map(|axis| {
            let least = axis.iter().copied().fold(f64::INFINITY, f64::min);
            axis.iter().map(|value| value - least).collect::<Vec<_>>()
        });
        let [height, width] = axes.each_ref().map(|axis| axis.iter().copied().fold(0.0, f64::max));
        let scale = SIDE / width.max(height).max(1.0);
        let point = |(y, x): (&f64, &f64)| [MARGIN + scale * x, TITLE + MARGIN + scale * y];
        Self {
            points: axes[0].iter().zip(&axes[1]).map(point).collect(),
            size: [SIDE + 2.0 * MARGIN, scale * height + TITLE + 2.0 * MARGIN]
                .map(|it| it as usize),
        }
    }

    /// The legs to and from the depot are faint, since they cross the others.
    pub(crate) fn draw(&self, title: &str, routes: &[Vec<usize>]) -> String {
        let is_labelled = self.points.len() <= MAX_LABELLED;
        let radius = if is_labelled { 10.0 } else { 2.5 };
        let (mut lines, mut stops) = (String::new(), String::new());
        for (number, route) in routes.iter().enumerate() {
            let (colour, whole) = (svg::colour(number), [&[0], &route[..], &[0]].concat());
            lines += &self.line(&whole, &colour, r#"stroke-dasharray="4 3""#);
            lines += &self.line(route, &colour, r#"stroke-width="2""#);
            for &stop in route {
                let [x, y] = self.points[stop];
                stops +=
                    &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{colour}">"#);
                stops += &format!("<title>stop {stop}, route {number}</title></circle>\n");
                if is_labelled {
                    stops +=
                        &format!(r#"<text x="{x:.1}" y="{y:.1}" dy="4" text-anchor="middle" "#);
                    stops += &format!("style=\"fill: #1f2328\">{stop}</text>\n");
                }
            }
        }
        let [x, y] = self.points[0].map(|centre| centre - 7.0);
        let depot = format!(
            r##"<rect x="{x:.1}" y="{y:.1}" width="14" height="14" fill="#6e7781"><title>depot</title></rect>"##
        );
        svg::document(title, self.size, &format!("{lines}{stops}{depot}\n"))
    }

    fn line(&self, places: &[usize], colour: &str, style: &str) -> String {
        let point = |&place: &usize| self.points[place].map(|at| format!("{at:.1}")).join(",");
        let points = places.iter().map(point).collect::<Vec<_>>().join(" ");
        format!("<polyline points=\"{points}\" fill=\"none\" stroke=\"{colour}\" {style}/>\n")
    }
}

/// Each place's coordinate on the axis of greatest spread that is at right angles to `other`. It is
/// an eigenvector of the doubly centred squares of the distances, found by power iteration.
fn principal_axis(distances: &[Vec<i64>], other: Option<&[f64]>) -> Vec<f64> {
    let places = 0..distances.len();
    let square = |a: usize, b: usize| if a == b { 0.0 } else { (distances[a][b] as f64).powi(2) };
    let (mut axis, mut spread) = (Vec::from_iter(places.clone().map(|at| (at as f64).sin())), 0.0);
    for _ in 0..POWER_ITERATIONS {
        let mut product = vec![0.0; axis.len()];
        // Both directions count alike, in case the distances are not symmetric.
        for (a, b) in places.clone().flat_map(|a| places.clone().map(move |b| (a, b))) {
            product[a] -= square(a, b) * axis[b] / 4.0;
            product[b] -= square(a, b) * axis[a] / 4.0;
        }
        for direction in [&vec![1.0; axis.len()][..]].into_iter().chain(other) {
            let share = dot(&product, direction) / dot(direction, direction).max(f64::MIN_POSITIVE);
            product.iter_mut().zip(direction).for_each(|(value, part)| *value -= share * part);
        }
        spread = dot(&product, &product).sqrt();
        axis = product.iter().map(|value| value / spread.max(f64::MIN_POSITIVE)).collect();
    }
    axis.iter().map(|value| value * spread.sqrt()).collect()
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
