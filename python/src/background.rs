//! Running a search on a thread of its own, so that Python's thread can release the GIL and still see Ctrl-C.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use ferz_csp::Cancel;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;

use crate::callbacks::{Failure, follow};
use crate::errors::Stopped;

/// How often signals are looked at.
const POLL: Duration = Duration::from_millis(20);

/// How long a search gets after Ctrl-C to hand over its best solution.
const GRACE: Duration = Duration::from_millis(200);

/// How many replies a search may be ahead of its reader.
const BACKLOG: usize = 64;

/// That of a main thread, since the threads of some platforms get very little.
const STACK_BYTES: usize = 8 << 20;

type Deferred<T> = Box<dyn for<'py> FnOnce(Python<'py>) -> PyResult<T> + Send>;

enum Message {
    Reply(Deferred<Py<PyAny>>),
    /// Python code to run on the reader's thread.
    Call(Deferred<()>),
    End(PyResult<()>),
}

/// The sending end of [`Replies`].
#[derive(Clone)]
pub(crate) struct Outbox(SyncSender<Message>);

impl Outbox {
    /// Returns whether anybody still listens.
    pub(crate) fn reply(&self, value: impl for<'py> IntoPyObject<'py> + Send + 'static) -> bool {
        self.0.send(Message::Reply(Box::new(|py| value.into_py_any(py)))).is_ok()
    }

    /// Replies with each of `values`, up to the first error.
    pub(crate) fn stream<T: for<'py> IntoPyObject<'py> + Send + 'static>(
        &self,
        values: impl Iterator<Item = PyResult<T>>,
    ) -> PyResult<()> {
        for value in values {
            if !self.reply(value?) {
                break;
            }
        }
        Ok(())
    }

    pub(crate) fn call(&self, call: impl FnOnce(Python) -> PyResult<()> + Send + 'static) {
        _ = self.0.send(Message::Call(Box::new(call)));
    }
}

/// An iterator over what a search finds. Dropping it stops the search.
#[pyclass(frozen)]
pub(crate) struct Replies {
    /// It is absent once the search is over.
    inbox: Mutex<Option<Receiver<Message>>>,
    cancel: Box<dyn Fn() + Send + Sync>,
    reader: Cancel,
    pub failure: Failure,
    /// Whether the search still replies after Ctrl-C, which is then not raised.
    pub survives_interrupt: bool,
    /// When to give up a question that takes several searches, each of which has the whole time limit.
    pub deadline: Option<Instant>,
}

impl Replies {
    pub(crate) fn start(
        cancel: impl Fn() + Send + Sync + 'static,
        search: impl FnOnce(&Outbox) -> PyResult<()> + Send + 'static,
    ) -> PyResult<Self> {
        let ((sender, receiver), reader) = (sync_channel(BACKLOG), Cancel::new());
        let own_reader = reader.clone();
        std::thread::Builder::new().name("ferz".to_owned()).stack_size(STACK_BYTES).spawn(
            move || {
                follow(own_reader);
                let outbox = Outbox(sender);
                _ = outbox.0.send(Message::End(search(&outbox)));
            },
        )?;
        Ok(Self {
            inbox: Mutex::new(Some(receiver)),
            cancel: Box::new(cancel),
            reader,
            failure: Failure::default(),
            survives_interrupt: false,
            deadline: None,
        })
    }

    fn abandon(&self) {
        self.reader.cancel();
        (self.cancel)();
    }

    fn wait(&self, py: Python, inbox: &mut Receiver<Message>) -> PyResult<Option<Py<PyAny>>> {
        let mut interrupt: Option<(PyErr, Instant)> = None;
        loop {
            let message = inbox.try_recv().or_else(|_| {
                let inbox = &mut *inbox;
                py.detach(move || inbox.recv_timeout(POLL))
            });
            // A failed function answers falsely, so its exception comes before any answer.
            self.failure.get().map_or(Ok(()), |error| Err(error.clone_ref(py)))?;
            let step = match message {
                Ok(Message::Reply(value)) => return value(py).map(Some),
                Ok(Message::End(outcome)) => {
                    return interrupt.map_or(outcome, |interrupt| Err(interrupt.0)).map(|()| None);
                }
                Ok(Message::Call(call)) => call(py),
                Err(RecvTimeoutError::Timeout)
                    if self.deadline.is_some_and(|end| Instant::now() > end) =>
                {
                    Err(Stopped::new_err((
                        "the search reached its time limit, and is incomplete",
                        "time",
                    )))
                }
                Err(RecvTimeoutError::Timeout) => Ok(()),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err(
                        "the search has panicked, which is a fault in Ferz",
                    ));
                }
            };
            match step.and_then(|()| py.check_signals()) {
                Err(error)
                    if self.survives_interrupt
                        && error.is_instance_of::<PyKeyboardInterrupt>(py) =>
                {
                    (self.cancel)();
                    interrupt.get_or_insert((error, Instant::now()));
                }
                step => step?,
            }
            interrupt
                .take_if(|interrupt| interrupt.1.elapsed() > GRACE)
                .map_or(Ok(()), |interrupt| Err(interrupt.0))?;
        }
    }
}

#[pymethods]
impl Replies {
    fn __iter__(slf: Bound<Self>) -> Bound<Self> {
        slf
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Py<PyAny>>> {
        // Waiting for the lock with the GIL held would be a deadlock.
        let mut inbox = self
            .inbox
            .try_lock()
            .map_err(|_| PyRuntimeError::new_err("the search is already being read"))?;
        let reply = inbox.as_mut().map_or(Ok(None), |inbox| self.wait(py, inbox));
        if !matches!(reply, Ok(Some(_))) {
            self.abandon();
            *inbox = None;
        }
        reply
    }
}

impl Drop for Replies {
    fn drop(&mut self) {
        self.abandon();
    }
}
