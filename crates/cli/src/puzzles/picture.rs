//! Puzzles as SVG. A cell is `CELL` units, and each puzzle lies on a card of its own colour, so that
//! it suits a light page and a dark one.

use ferz_puzzles::{Clue, Grid, Nonogram, Regions, Sudoku};

use crate::svg::{Figure, add, escape};

const CELL: usize = 40;
const PADDING: usize = 20;
const CAPTION: usize = 30;
const LARGEST_PIXELS: usize = 1400;

pub(super) const DEFINITIONS: &str = concat!(
    "<style>text{font-family:system-ui,sans-serif;fill:#1d2733;text-anchor:middle;dominant-baseline:central}\
     .card{fill:#fcfaf5;stroke:#d9d4c7}.thin{stroke:#1d2733;stroke-opacity:.22}\
     .thick{stroke:#1d2733;stroke-width:2.5;stroke-linecap:square}.given{font-weight:700}.found{fill:#2563a8}\
     .clash{fill:#f5b8ab}.caption{fill:#51657c}.filled,use{fill:#1d2733}</style>\n<defs>\n",
    r#"<path id="star" d="M20 6.5l3.9 9 9.8.9-7.4 6.5 2.2 9.6-8.5-5-8.5 5 2.2-9.6-7.4-6.5 9.8-.9z"/>"#,
    "\n<path id=\"queen\" transform=\"scale(40)\" d=\"",
    include_str!("../queen.path"),
    "\"/>\n</defs>",
);

pub(super) trait Drawn {
    /// `clash` is of a sudoku.
    fn draw(&self, solution: Option<&Grid>, clash: &[Clue], caption: &str) -> Figure;
}

/// A grid of cells with its origin at the top left, and room for clues beyond that.
struct Canvas {
    cells: [usize; 2],
    markup: String,
}

impl Canvas {
    fn new(width: usize, height: usize) -> Self {
        Self { cells: [width, height], markup: String::new() }
    }

    fn fill(&mut self, row: usize, column: usize, length: usize, paint: &str) {
        let [x, y, width] = [column, row, length].map(|cells| cells * CELL);
        add!(self.markup, r#"<rect x="{x}" y="{y}" width="{width}" height="{CELL}" {paint}/>"#);
    }

    /// Clues have negative rows and columns.
    fn write(&mut self, row: isize, column: isize, class: &str, text: &str) {
        let [x, y] = [column, row].map(|cells| cells * CELL as isize + CELL as isize / 2);
        let size = if text.len() > 2 { 18 } else { 23 };
        add!(
            self.markup,
            r#"<text x="{x}" y="{y}" font-size="{size}" class="{class}">{}</text>"#,
            escape(text)
        );
    }

    /// Thick lines go around the grid, and between cells that are not of one `group`.
    fn rule<G: PartialEq>(&mut self, group: impl Fn(usize, usize) -> G) {
        let [width, height] = self.cells;
        let (right, bottom) = (width * CELL, height * CELL);
        let across = (1..height).map(|row| format!("M0 {}H{right}", row * CELL));
        let thin: String = across
            .chain((1..width).map(|column| format!("M{} 0V{bottom}", column * CELL)))
            .collect();
        let mut thick = format!("M0 0H{right}V{bottom}H0z");
        for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column)))
        {
            let (x, y) = (column * CELL, row * CELL);
            thick.extend(
                (row > 0 && group(row - 1, column) != group(row, column))
                    .then(|| format!("M{x} {y}h{CELL}")),
            );
            thick.extend(
                (column > 0 && group(row, column - 1) != group(row, column))
                    .then(|| format!("M{x} {y}v{CELL}")),
            );
        }
        add!(
            self.markup,
            r#"<path class="thin" d="{thin}"/><path class="thick" fill="none" d="{thick}"/>"#
        );
    }

    /// `margins` are the cells of clues on the left and on top.
    fn finish(self, margins: [usize; 2], cell_pixels: usize, caption: &str) -> Figure {
        let [width, grid_height] =
            [0, 1].map(|axis| (margins[axis] + self.cells[axis]) * CELL + 2 * PADDING);
        let pixels_for = |units: usize| {
            units * (cell_pixels * width.max(grid_height) / CELL).min(LARGEST_PIXELS)
                / width.max(grid_height)
        };
        // The caption keeps its size on the page, unless it would not fit.
        let caption_height =
            if caption.is_empty() { 0 } else { CAPTION * width / pixels_for(width).max(1) };
        let font_size = (caption_height / 2).min(width * 7 / 4 / caption.chars().count().max(1));
        let (height, [x, y]) =
            (grid_height + caption_height, margins.map(|cells| cells * CELL + PADDING));
        let mut markup = String::new();
        add!(markup, r#"<rect class="card" width="{width}" height="{height}" rx="10"/>"#);
        add!(markup, "<g transform=\"translate({x} {y})\">\n{}</g>", self.markup);
        if !caption.is_empty() {
            let (x, y) = (width / 2, height - (caption_height + PADDING) / 2);
            add!(
                markup,
                r#"<text class="caption" x="{x}" y="{y}" font-size="{font_size}">{}</text>"#,
                escape(caption)
            );
        }
        Figure {
            class: "puzzle",
            units: [width, height],
            pixels: [width, height].map(pixels_for),
            markup,
        }
    }
}

impl Drawn for Sudoku {
    fn draw(&self, solution: Option<&Grid>, clash: &[Clue], caption: &str) -> Figure {
        let (size, (height, width)) = (self.size(), self.boxes());
        let mut canvas = Canvas::new(size, size);
        clash.iter().for_each(|clue| canvas.fill(clue.row, clue.column, 1, r#"class="clash""#));
        let cells = solution.unwrap_or(self.clues()).cells().iter().zip(self.clues().cells());
        for (cell, (&value, &given)) in cells.enumerate().filter(|(_, (value, _))| **value != 0) {
            let class = if given == 0 { "found" } else { "given" };
            canvas.write(
                (cell / size) as isize,
                (cell % size) as isize,
                class,
                &self.symbol(value),
            );
        }
        canvas.rule(|row, column| (row / height, column / width));
        canvas.finish([0, 0], 40, caption)
    }
}

impl Drawn for Nonogram {
    fn draw(&self, solution: Option<&Grid>, _: &[Clue], caption: &str) -> Figure {
        let mut canvas = Canvas::new(self.columns().len(), self.rows().len());
        for (row, cells) in solution.into_iter().flat_map(Grid::rows).enumerate() {
            let mut column = 0;
            for run in cells.chunk_by(|a, b| a == b) {
                if run[0] == 1 {
                    canvas.fill(row, column, run.len(), r#"class="filled""#);
                }
                column += run.len();
            }
        }
        let mut margins = [0; 2];
        for (axis, clues) in [self.rows(), self.columns()].into_iter().enumerate() {
            for (line, clue) in (0..).zip(clues) {
                margins[axis] = clue.len().max(margins[axis]);
                for (back, run) in (1..).zip(clue.iter().rev()) {
                    let (row, column) = if axis == 0 { (line, -back) } else { (-back, line) };
                    canvas.write(row, column, "found", &run.to_string());
                }
            }
        }
        canvas.rule(|row, column| (row / 5, column / 5));
        let caption =
            self.title().map_or_else(|| caption.to_owned(), |title| format!("{title}: {caption}"));
        canvas.finish(margins, 20, &caption)
    }
}

impl Drawn for Regions {
    fn draw(&self, solution: Option<&Grid>, _: &[Clue], caption: &str) -> Figure {
        let (size, regions) = (self.regions().width(), self.regions().cells());
        let mut canvas = Canvas::new(size, size);
        let piece = if self.stars() == 1 { "queen" } else { "star" };
        for (cell, &region) in regions.iter().enumerate() {
            let (row, column) = (cell / size, cell % size);
            // The golden angle keeps the hues of any few regions far apart.
            let (hue, lightness) = (
                (usize::from(region) * 1375 / 10 + 205) % 360,
                [84, 76, 89][usize::from(region) % 3],
            );
            canvas.fill(
                row,
                column,
                1,
                &format!(r#"fill="hsl({hue},62%,{lightness}%)" shape-rendering="crispEdges""#),
            );
            if solution.is_some_and(|stars| stars.cells()[cell] == 1) {
                add!(
                    canvas.markup,
                    r##"<use href="#{piece}" x="{}" y="{}"/>"##,
                    column * CELL,
                    row * CELL
                );
            }
        }
        canvas.rule(|row, column| regions[row * size + column]);
        canvas.finish([0, 0], 40, caption)
    }
}
