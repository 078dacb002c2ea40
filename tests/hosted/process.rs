//! `frog` as separate processes on loopback.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only a process that hangs takes this long.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// A running `frog --json`, which is killed when dropped.
pub struct Process {
    child: Child,
    lines: Receiver<String>,
    stderr: PathBuf,
}

impl Process {
    /// Runs `command` in `folder`, which also takes the default state folders.
    pub fn spawn(folder: &Path, command: &mut Command) -> Self {
        let (stderr_file, stderr): (File, _) =
            tempfile::NamedTempFile::new_in(folder).unwrap().keep().unwrap();
        command.current_dir(folder).env("HOME", folder).env_remove("XDG_STATE_HOME");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr_file)
            .spawn()
            .unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines, stderr }
    }

    /// Runs `frog` with `arguments` and `--json`.
    pub fn frog(folder: &Path, arguments: &[&str]) -> Self {
        Self::spawn(folder, &mut frog(arguments))
    }

    /// The next line that it prints.
    pub fn line(&self) -> Value {
        let line = self.lines.recv_timeout(PATIENCE);
        serde_json::from_str(&line.unwrap_or_else(|_| panic!("no line: {}", self.stderr())))
            .unwrap()
    }

    /// The invites of a host that has just started.
    pub fn invites(&self) -> Vec<String> {
        serde_json::from_value(self.line()["invites"].take()).unwrap()
    }

    /// Types a line.
    pub fn say(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn stderr(&self) -> String {
        fs::read_to_string(&self.stderr).unwrap()
    }

    /// Waits until it has said `text` on standard error.
    pub fn wait_for(&self, text: &str) {
        let start = Instant::now();
        while !self.stderr().contains(text) {
            assert!(start.elapsed() < PATIENCE, "it never said \"{text}\": {}", self.stderr());
            thread::sleep(Duration::from_millis(10));
        }
    }

    /// Waits for it to exit with `code`, and returns the lines that have not been read.
    pub fn exit(&mut self, code: i32) -> Vec<Value> {
        wait_until("an exit", || self.child.try_wait().unwrap().is_some());
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{}", self.stderr());
        self.lines.iter().map(|line| serde_json::from_str(&line).unwrap()).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// `frog` with `arguments` and `--json`.
pub fn frog(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_frog"));
    command.args(arguments).arg("--json");
    command
}

pub fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(2));
    }
}
