//! The signals that ask a long command to stop.

use std::sync::{Arc, LazyLock, atomic::AtomicBool};

use signal_hook::{consts::signal, flag};

/// Raised by the first Ctrl-C, SIGTERM or hang-up. The second ends the process at once.
pub(crate) fn stop_flag() -> Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let stop = Arc::<AtomicBool>::default();
        for signal in [signal::SIGINT, signal::SIGTERM].into_iter().chain(hang_up()) {
            // Without a handler the signal kills the process, which a run survives as well.
            let _ = flag::register_conditional_shutdown(signal, 1, stop.clone());
            let _ = flag::register(signal, stop.clone());
        }
        stop
    });
    FLAG.clone()
}

/// SIGHUP, unless `nohup` has had it ignored.
#[cfg(unix)]
#[allow(unsafe_code)]
fn hang_up() -> Option<i32> {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads the old.
    let action = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action);
        action
    };
    (action.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}
