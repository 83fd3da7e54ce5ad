//! A child process that talks in lines, and can neither block its parent nor outlive it.

use std::{
    io::{self, BufReader, Read, Write},
    process::{Child, Command},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crate::lines::{Line, read_line};

/// The most that an engine may print between one command and the next.
const MAX_LINES: usize = 100_000;
const MAX_BYTES: usize = 16 << 20;
const STDERR_KEPT: usize = 600;
const EXIT_GRACE: Duration = Duration::from_millis(200);

/// Why no more lines will come.
#[derive(Debug)]
pub(super) enum RecvError {
    Closed,
    Flood,
}

pub(super) struct Process {
    child: Child,
    watchdog: Option<Child>,
    input: Sender<String>,
    output: Receiver<Line>,
    stderr_tail: Arc<Mutex<Vec<u8>>>,
    stderr_reader: JoinHandle<()>,
    lines_read: usize,
    bytes_read: usize,
}

impl Process {
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        // Each pipe has a thread, so that an engine that stops reading or writing blocks only that.
        let (stdin, mut to_stdin) = io::pipe()?;
        let (input, commands) = mpsc::channel::<String>();
        thread::Builder::new()
            .spawn(move || commands.iter().try_for_each(|c| to_stdin.write_all(c.as_bytes())))?;

        let (from_stdout, stdout) = io::pipe()?;
        let (lines, output) = mpsc::sync_channel(64);
        thread::Builder::new().spawn(move || {
            let mut reader = BufReader::new(from_stdout);
            while let Ok(Some(line)) = read_line(&mut reader) {
                if lines.send(line).is_err() {
                    break;
                }
            }
        })?;

        let (from_stderr, stderr) = io::pipe()?;
        let stderr_tail = Arc::default();
        let tail = Arc::clone(&stderr_tail);
        let stderr_reader = thread::Builder::new().spawn(move || keep_tail(from_stderr, &tail))?;

        let mut watchdog = start_watchdog(&mut command);
        let child = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn();
        let child = child.inspect_err(|_| end_group(&mut watchdog))?;
        let (lines_read, bytes_read) = (0, 0);
        Ok(Self {
            child,
            watchdog,
            input,
            output,
            stderr_tail,
            stderr_reader,
            lines_read,
            bytes_read,
        })
    }

    /// Queues a line. An engine that is gone shows at the next `receive`.
    pub(super) fn send(&mut self, line: &str) {
        (self.lines_read, self.bytes_read) = (0, 0);
        let _ = self.input.send(format!("{line}\n"));
    }

    /// The next line, if one comes within `wait`.
    pub(super) fn receive(&mut self, wait: Duration) -> Result<Option<String>, RecvError> {
        let line = match self.output.recv_timeout(wait) {
            Ok(Line::Text(line)) => line,
            Ok(Line::TooLong) => return Err(RecvError::Flood),
            Err(RecvTimeoutError::Disconnected) => return Err(RecvError::Closed),
            // A child of a dead engine may be holding the pipe open.
            Err(RecvTimeoutError::Timeout) if self.has_exited() => return Err(RecvError::Closed),
            Err(RecvTimeoutError::Timeout) => return Ok(None),
        };
        self.lines_read += 1;
        self.bytes_read += line.len();
        if self.lines_read > MAX_LINES || self.bytes_read > MAX_BYTES {
            return Err(RecvError::Flood);
        }
        Ok(Some(line))
    }

    fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Gives a process that should be on its way out a moment to go.
    pub(super) fn await_exit(&mut self) {
        let deadline = Instant::now() + EXIT_GRACE;
        while !(self.has_exited() && self.stderr_reader.is_finished()) && Instant::now() < deadline
        {
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// How the process ended.
    pub(super) fn exit_report(&mut self) -> String {
        self.await_exit();
        match self.child.try_wait() {
            Ok(Some(status)) => format!("ended ({status})"),
            _ => "closed its output".to_owned(),
        }
    }

    pub(super) fn stderr_tail(&self) -> String {
        let tail = self.stderr_tail.lock().map(|tail| tail.clone()).unwrap_or_default();
        String::from_utf8_lossy(&tail).trim().to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        end_group(&mut self.watchdog);
        let _ = self.child.wait();
    }
}

fn keep_tail(mut stderr: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut chunk = [0; 8192];
    while let Ok(count @ 1..) = stderr.read(&mut chunk) {
        if let Ok(mut tail) = tail.lock() {
            tail.extend_from_slice(&chunk[..count]);
            let surplus = tail.len().saturating_sub(STDERR_KEPT);
            tail.drain(..surplus);
        }
    }
}

/// Puts `engine` in a new process group, whose leader kills the group when its input closes.
///
/// The system closes that pipe however this process ends, `kill -9` included, and the group takes
/// in the engine's own children. Ctrl-C does not reach the group, so it cannot cause a forfeit.
#[cfg(unix)]
fn start_watchdog(engine: &mut Command) -> Option<Child> {
    use std::{os::unix::process::CommandExt, process::Stdio};

    let watchdog = Command::new("/bin/sh")
        .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    engine.process_group(watchdog.id().cast_signed());
    Some(watchdog)
}

/// Windows has none. A group of its own keeps Ctrl-C from the engine, whose game would be forfeited.
#[cfg(windows)]
fn start_watchdog(engine: &mut Command) -> Option<Child> {
    use std::os::windows::process::CommandExt;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    engine.creation_flags(CREATE_NEW_PROCESS_GROUP);
    None
}

fn end_group(watchdog: &mut Option<Child>) {
    if let Some(mut watchdog) = watchdog.take() {
        // `wait` first closes the watchdog's input.
        let _ = watchdog.wait();
    }
}
