//! Rust works on threads of its own, and all of the user's Python runs on the thread that called.
//!
//! So Ctrl-C reaches the user's code as usual, `torch.no_grad()` and a debugger apply to it, it is
//! never entered twice at once, and no worker ever waits for the GIL.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::Duration,
};

use loa_agents::AgentError;
use pyo3::prelude::*;

use crate::error::failure;

const SIGNAL_CHECK: Duration = Duration::from_millis(50);
/// Enough for the deepest search.
pub(crate) const STACK_BYTES: usize = 8 << 20;

enum Message {
    Call(Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>),
    Done,
}

/// A worker's way to the calling thread.
#[derive(Clone, Debug)]
pub(crate) struct Host {
    sender: Sender<Message>,
    pub(crate) stop: Arc<AtomicBool>,
}

impl Host {
    /// Runs `call` there and waits for it. If it raises, the work stops and [`Server::run`] raises that.
    pub(crate) fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, AgentError> {
        let (reply, answer) = mpsc::sync_channel(1);
        self.post(move |py| call(py).map(|value| drop(reply.send(value))));
        answer.recv().map_err(|_| AgentError::Failed("Python has stopped".to_owned()))
    }

    /// The same without waiting.
    pub(crate) fn post(&self, call: impl FnOnce(Python<'_>) -> PyResult<()> + Send + 'static) {
        // The server outlives the work.
        let _ = self.sender.send(Message::Call(Box::new(call)));
    }
}

/// The calling thread's end.
pub(crate) struct Server {
    pub(crate) host: Host,
    receiver: Mutex<Receiver<Message>>,
}

/// Ends the serving even if the work panics.
struct Finish<'a>(&'a Host);

impl Drop for Finish<'_> {
    fn drop(&mut self) {
        let _ = self.0.sender.send(Message::Done);
    }
}

impl Server {
    pub(crate) fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { host: Host { sender, stop: Arc::default() }, receiver: Mutex::new(receiver) }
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
                    let _finish = Finish(&self.host);
                    work()
                })?;
            let mut served = Ok(());
            loop {
                let next = || {
                    self.receiver
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .recv_timeout(SIGNAL_CHECK)
                };
                // After an exception each call is dropped, which its caller takes for a failure.
                served = match py.detach(next) {
                    Ok(Message::Done) => break,
                    Ok(Message::Call(call)) => served.and_then(|()| call(py)),
                    Err(_) => served,
                };
                served = served.and_then(|()| py.check_signals());
                self.host.stop.store(served.is_err(), Relaxed);
            }
            let result =
                worker.join().unwrap_or_else(|_| Err(failure("loa has a bug: a worker panicked")));
            served.and(result)
        })
    }
}
