//! Pictures: figures side by side on a sheet.

use std::io::{self, Write};

/// The most figures in one picture.
pub(crate) const MAX_FIGURES: usize = 1000;

/// Around each figure, in pixels.
const MARGIN: usize = 12;

/// A drawing in units of its own.
pub(crate) struct Figure {
    pub(crate) class: &'static str,
    /// Its width and height in its units, and in pixels.
    pub(crate) units: [usize; 2],
    pub(crate) pixels: [usize; 2],
    pub(crate) markup: String,
}

/// Text that stays text, in an element or in an attribute.
pub(crate) fn escape(text: &str) -> String {
    let allowed =
        text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Writes one picture, with the `definitions` and styles that its figures share.
pub(crate) fn write_sheet(
    title: &str,
    definitions: &str,
    figures: &[Figure],
    out: &mut impl Write,
) -> io::Result<()> {
    let cell =
        [0, 1].map(|axis| figures.iter().map(|figure| figure.pixels[axis]).max().unwrap_or(0));
    let across = (1..).find(|across| across * across >= figures.len()).unwrap_or(1);
    let offset = |axis: usize, place: usize| MARGIN + place * (cell[axis] + MARGIN);
    let (width, height) = (offset(0, across), offset(1, figures.len().div_ceil(across)));
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">"#
    )?;
    writeln!(out, "<title>{}</title>\n{}", escape(title), definitions.trim_end())?;
    for (place, Figure { class, units: [right, bottom], pixels: [width, height], markup }) in
        figures.iter().enumerate()
    {
        let (x, y) = (offset(0, place % across), offset(1, place / across));
        writeln!(
            out,
            r#"<svg class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" viewBox="0 0 {right} {bottom}" overflow="visible">"#
        )?;
        writeln!(out, "{markup}</svg>")?;
    }
    writeln!(out, "</svg>")
}

/// Adds a formatted line to a `String`.
macro_rules! add {
    ($markup:expr, $($line:tt)+) => {{
        $markup.push_str(&format!($($line)+));
        $markup.push('\n');
    }};
}
pub(crate) use add;
