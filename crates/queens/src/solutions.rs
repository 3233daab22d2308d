//! The lazy list of solutions.

use std::fmt;
use std::iter::FusedIterator;

use crate::{Board, Error};

/// Finds the next board. It is not called again after `Ok(None)` or an error.
type Search = Box<dyn FnMut() -> Result<Option<Board>, Error> + Send>;

/// The iterator of [`Queens::solutions`](crate::Queens::solutions).
///
/// If the search is stopped, the last item is [`Error::Stopped`], and the boards before it are the
/// beginning of the whole list. Dropping the iterator ends the search.
#[must_use]
pub struct Solutions {
    search: Option<Search>,
}

impl Solutions {
    pub(crate) fn new(
        search: impl FnMut() -> Result<Option<Board>, Error> + Send + 'static,
    ) -> Self {
        Self { search: Some(Box::new(search)) }
    }
}

impl Iterator for Solutions {
    type Item = Result<Board, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.search.as_mut()?().transpose();
        if !matches!(item, Some(Ok(_))) {
            self.search = None;
        }
        item
    }
}

impl FusedIterator for Solutions {}

impl fmt::Debug for Solutions {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Solutions").finish_non_exhaustive()
    }
}
