//! This process's standard streams: results on the one, remarks and progress on the other.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use fhe_core::Progress;
use frog_engine::printable;

/// A wait that is shorter than this is not mentioned.
const PATIENCE: Duration = Duration::from_secs(1);
/// The least time between two lines on one wait, where standard error is no terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(100);

/// What this process waits for.
struct Wait {
    what: String,
    done: Option<f32>,
    /// When it may next be shown.
    due: Instant,
    shown: String,
}

static WAIT: Mutex<Option<Wait>> = Mutex::new(None);

fn lock() -> MutexGuard<'static, Option<Wait>> {
    WAIT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a person can play in this terminal.
pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Prints a result on standard output, and flushes it.
pub fn print(text: &str) -> io::Result<()> {
    erase(&mut lock());
    let mut out = io::stdout().lock();
    writeln!(out, "{text}")?;
    out.flush()
}

/// Says a line on standard error, which may have no reader.
pub fn note(text: &str) {
    let mut wait = lock();
    erase(&mut wait);
    io::stderr().write_all((printable(text) + "\n").as_bytes()).ok();
}

/// This program with `arguments`, quoted so that it is safe to paste into a shell.
pub(crate) fn command_line(arguments: &[&str]) -> String {
    let path = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let program = path.file_stem().unwrap_or_default().to_string_lossy();
    shlex::try_join([&*program].iter().chain(arguments).copied()).expect("no word has a NUL")
}

/// Shows how far a computation has come, once it has taken a second.
pub fn progress() -> Progress {
    Arc::new(|work, done| if done < 1.0 { waiting(work, Some(done)) } else { done_waiting() })
}

/// Names what this process now waits for. It is shown if the wait lasts a second.
pub(crate) fn waiting(what: &str, done: Option<f32>) {
    static TICKER: Once = Once::new();
    TICKER.call_once(|| drop(thread::spawn(tick)));
    match &mut *lock() {
        Some(wait) if wait.what == what => wait.done = done,
        wait => {
            // A wait that gives way to another is still one wait to a person.
            let due = wait.as_ref().map_or(Instant::now() + PATIENCE, |wait| wait.due);
            erase(wait);
            *wait = Some(Wait { what: what.into(), done, due, shown: String::new() });
        }
    }
}

/// Ends the wait, if there is one.
pub(crate) fn done_waiting() {
    let mut wait = lock();
    erase(&mut wait);
    *wait = None;
}

fn tick() {
    let is_terminal = io::stderr().is_terminal();
    loop {
        thread::sleep(TICK);
        let (mut wait, now) = (lock(), Instant::now());
        let Some(wait) = wait.as_mut().filter(|wait| wait.due <= now) else { continue };
        let what = printable(&wait.what);
        let text = match wait.done {
            Some(done) => format!("{what}... {:.0}%", (100.0 * done).floor()),
            None => format!("{what}..."),
        };
        if text != wait.shown {
            // A line that wraps cannot be drawn over.
            let line =
                if is_terminal { format!("\r{text:.79}\x1b[K") } else { format!("{text}\n") };
            io::stderr().write_all(line.as_bytes()).ok();
            wait.due = if is_terminal { now } else { now + LOG_INTERVAL };
            wait.shown = text;
        }
    }
}

/// Takes the wait off a terminal, to make room for another line.
fn erase(wait: &mut Option<Wait>) {
    let is_drawn = |wait: &&mut Wait| !wait.shown.is_empty() && io::stderr().is_terminal();
    if let Some(wait) = wait.as_mut().filter(is_drawn) {
        wait.shown.clear();
        io::stderr().write_all(b"\r\x1b[K").ok();
    }
}
