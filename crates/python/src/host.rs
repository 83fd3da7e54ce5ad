//! Rust works on threads of its own, and all of the user's Python runs on the thread that called.
//!
//! So Ctrl-C reaches the user's code as usual, `torch.no_grad()` and a debugger apply to it, it is
//! never entered twice at once, and no worker ever waits for the GIL.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use loa_agents::AgentError;
use loa_runner::Stopwatch;
use pyo3::prelude::*;

use crate::error::failure;

const SIGNAL_CHECK: Duration = Duration::from_millis(50);
/// Enough for the deepest search.
pub(crate) const STACK_BYTES: usize = 8 << 20;

enum Message {
    Call(Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>),
    Done,
}

/// What becomes of an exception in the user's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exceptions {
    /// The work stops, and [`Server::run`] raises it.
    Raised,
    /// It becomes the agent's error, with its traceback as text. The command line prints that.
    Described,
}

/// A worker's way to the calling thread.
#[derive(Clone, Debug)]
pub(crate) struct Host {
    sender: Sender<Message>,
    exceptions: Exceptions,
    pub(crate) stop: Arc<AtomicBool>,
}

/// What a call returned, and how long it ran.
pub(crate) struct Reply<T> {
    pub(crate) value: T,
    pub(crate) time: Duration,
}

/// A call that is queued or running. Calls are served in the order that they were submitted.
pub(crate) struct Pending<T>(Receiver<Result<Reply<T>, AgentError>>);

impl<T> Pending<T> {
    pub(crate) fn wait(self) -> Result<Reply<T>, AgentError> {
        self.0.recv().unwrap_or_else(|_| Err(AgentError::Failed("Python has stopped".to_owned())))
    }
}

impl Host {
    /// Queues `call` for the calling thread.
    pub(crate) fn submit<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Pending<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        let exceptions = self.exceptions;
        self.post(move |py| {
            let began = Instant::now();
            let reply = match call(py) {
                Ok(value) => Ok(Reply { value, time: began.elapsed() }),
                Err(error) if exceptions == Exceptions::Described => Err(describe(py, error)),
                Err(error) => return Err(error),
            };
            // A worker that has given up no longer listens.
            let _ = sender.send(reply);
            Ok(())
        });
        Pending(receiver)
    }

    /// Runs `call` there and waits for it. The time in the queue is not the game's thinking time.
    pub(crate) fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, AgentError> {
        let stopwatch = Stopwatch::start();
        let reply = self.submit(call).wait()?;
        stopwatch.count_as_waiting(reply.time);
        Ok(reply.value)
    }

    /// Queues a call that has no answer. An exception in it stops the work.
    pub(crate) fn post(&self, call: impl FnOnce(Python<'_>) -> PyResult<()> + Send + 'static) {
        // The server outlives the work.
        let _ = self.sender.send(Message::Call(Box::new(call)));
    }
}

fn describe(py: Python<'_>, error: PyErr) -> AgentError {
    let exception = error.into_value(py);
    let text = py
        .import("loa._scripts")
        .and_then(|scripts| scripts.call_method1("describe", (&exception,))?.extract());
    AgentError::Failed(text.unwrap_or_else(|_| exception.to_string()))
}

/// The calling thread's end.
pub(crate) struct Server {
    pub(crate) host: Host,
    receiver: Mutex<Receiver<Message>>,
}

/// Ends the serving even if the work panics.
struct DoneGuard<'a>(&'a Host);

impl Drop for DoneGuard<'_> {
    fn drop(&mut self) {
        let _ = self.0.sender.send(Message::Done);
    }
}

impl Server {
    pub(crate) fn new(exceptions: Exceptions) -> Self {
        let (sender, receiver) = mpsc::channel();
        let host = Host { sender, exceptions, stop: Arc::default() };
        Self { host, receiver: Mutex::new(receiver) }
    }

    /// Serves `work`'s calls until it ends. An exception, Ctrl-C's too, raises the stop flag.
    pub(crate) fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> PyResult<T> + Send,
    ) -> PyResult<T> {
        self.host.stop.store(false, Relaxed);
        thread::scope(|scope| {
            let worker =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let _guard = DoneGuard(&self.host);
                    work()
                })?;
            let served = self.serve(py);
            let result =
                worker.join().unwrap_or_else(|_| Err(failure("loa has a bug: a worker panicked")));
            served.and(result)
        })
    }

    fn serve(&self, py: Python<'_>) -> PyResult<()> {
        let mut served = Ok(());
        loop {
            match py.detach(|| self.next_message()) {
                Ok(Message::Done) => return served,
                Ok(Message::Call(call)) if served.is_ok() => served = call(py),
                // After an exception each call is dropped, which its caller takes for a failure.
                Ok(Message::Call(_)) | Err(_) => {}
            }
            if served.is_ok() {
                served = py.check_signals();
            }
            self.host.stop.store(served.is_err(), Relaxed);
        }
    }

    fn next_message(&self) -> Result<Message, RecvTimeoutError> {
        self.receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(SIGNAL_CHECK)
    }
}
