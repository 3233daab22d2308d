//! Solutions in the specified form.

use std::fmt::Write;

use ferz_csp::{IntVar, Solution};

use crate::program::{Output, Term};
use crate::translate::Variables;

/// A solution's text, as the variables in it and what stands between them.
#[derive(Debug)]
pub(crate) struct Printer {
    /// Each variable with how it is shown, and the end in `text` of what precedes it.
    slots: Vec<(usize, IntVar, Style)>,
    text: String,
}

#[derive(Clone, Copy, Debug)]
enum Style {
    Integer,
    Boolean,
    /// As a float, after dividing it by this.
    Over(IntVar),
}

impl Printer {
    /// Fails on an output that is a set.
    pub(crate) fn new(outputs: &[Output], variables: &Variables) -> Option<Self> {
        let (mut slots, mut text) = (Vec::new(), String::new());
        for Output { name, value, dimensions } in outputs {
            write!(text, "{name} = ").ok()?;
            let (items, closing) = match value {
                Term::Array(items) if dimensions.is_empty() => (&items[..], "]"),
                Term::Array(items) => {
                    write!(text, "array{}d(", dimensions.len()).ok()?;
                    dimensions
                        .iter()
                        .try_for_each(|(first, last)| write!(text, "{first}..{last}, "))
                        .ok()?;
                    (&items[..], "])")
                }
                single => (std::slice::from_ref(single), ""),
            };
            text.push_str(if closing.is_empty() { "" } else { "[" });
            for (place, item) in items.iter().enumerate() {
                text.push_str(if place == 0 { "" } else { ", " });
                match item {
                    Term::Int(value) => write!(text, "{value}").ok()?,
                    Term::Ratio(parts) => {
                        let style = Style::Over(variables.int(&parts[1])?);
                        slots.push((text.len(), variables.int(&parts[0])?, style));
                    }
                    _ => {
                        let style =
                            if variables.is_bool(item) { Style::Boolean } else { Style::Integer };
                        slots.push((text.len(), variables.int(item)?, style));
                    }
                }
            }
            writeln!(text, "{closing};").ok()?;
        }
        text.push_str("----------\n");
        Some(Self { slots, text })
    }

    pub(crate) fn vars(&self) -> impl Iterator<Item = IntVar> {
        self.slots.iter().flat_map(|&(_, var, style)| {
            [var].into_iter().chain(if let Style::Over(bottom) = style {
                Some(bottom)
            } else {
                None
            })
        })
    }

    pub(crate) fn render(&self, solution: &Solution, out: &mut Vec<u8>) {
        let (mut start, mut digits) = (0, itoa::Buffer::new());
        for &(end, var, style) in &self.slots {
            out.extend_from_slice(&self.text.as_bytes()[start..end]);
            let value = match (solution.value(var), style) {
                (0, Style::Boolean) => "false",
                (_, Style::Boolean) => "true",
                (number, Style::Integer) => digits.format(number),
                (top, Style::Over(bottom)) => {
                    &format!("{:?}", top as f64 / solution.value(bottom) as f64)
                }
            };
            out.extend_from_slice(value.as_bytes());
            start = end;
        }
        out.extend_from_slice(&self.text.as_bytes()[start..]);
    }
}
