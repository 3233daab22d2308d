//! Writes a model as FlatZinc, item by item.
//!
//! Every variable that the text adds is determined by the model's, so no solution comes twice.

mod globals;
mod items;
mod packing;
mod syntax;
mod writer;

use std::io::{self, Write};

use writer::Writer;

use super::Model;
use crate::model::{Error, IntVar};

/// # Writing FlatZinc
impl Model {
    /// Writes FlatZinc with the same solutions, for a bug report or another solver. Its output
    /// variables are those that you have made, as integers.
    ///
    /// ```
    /// use ferz_csp::Model;
    ///
    /// let mut model = Model::new();
    /// let [x, y] = model.int_array(0..10);
    /// model.post((2 * x + 3 * y).le(12));
    /// let mut text = Vec::new();
    /// model.write_flatzinc(&mut text)?;
    /// assert!(String::from_utf8_lossy(&text).contains("constraint int_lin_le([2, 3], "));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `out` fails. Also, before anything is written, [`io::ErrorKind::Unsupported`] with the
    /// name of a closure or a propagator of your own, or [`io::ErrorKind::InvalidInput`] with the
    /// [`Error`] for a mistake in the model.
    pub fn write_flatzinc(&self, out: impl Write) -> io::Result<()> {
        self.write_with_goal(None, out)
    }

    /// Like [`Model::write_flatzinc`], and asks for the least `objective`.
    ///
    /// # Errors
    ///
    /// As for [`Model::write_flatzinc`].
    pub fn write_flatzinc_minimizing(
        &self,
        objective: impl Into<IntVar>,
        out: impl Write,
    ) -> io::Result<()> {
        self.write_with_goal(Some(("minimize", objective.into())), out)
    }

    /// Like [`Model::write_flatzinc`], and asks for the greatest `objective`.
    ///
    /// # Errors
    ///
    /// As for [`Model::write_flatzinc`].
    pub fn write_flatzinc_maximizing(
        &self,
        objective: impl Into<IntVar>,
        out: impl Write,
    ) -> io::Result<()> {
        self.write_with_goal(Some(("maximize", objective.into())), out)
    }

    fn write_with_goal(&self, goal: Option<(&str, IntVar)>, out: impl Write) -> io::Result<()> {
        let invalid = |mistake: Error| io::Error::new(io::ErrorKind::InvalidInput, mistake);
        self.check().map_err(invalid)?;
        let mut writer = Writer::new(&self.flat);
        let goal = match goal {
            Some((sense, objective)) => {
                self.flat.bounds(objective).map_err(invalid)?;
                format!("{sense} {}", writer.operand(objective))
            }
            None => "satisfy".to_owned(),
        };
        for (_, item) in self.flat.items.active() {
            writer.item(item).map_err(|obstacle| {
                let constraint = self.flat.describe(item);
                let message = format!("cannot write {constraint} as FlatZinc: {obstacle}");
                io::Error::new(io::ErrorKind::Unsupported, message)
            })?;
        }
        writer.finish(&goal, out)
    }
}

/// Why an item cannot be written.
type Obstacle = String;
