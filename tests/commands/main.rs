//! Commands that print a result and exit, as a user runs them.

mod authoring;
mod measuring;

use std::path::Path;
use std::process::{Command, Output};

fn run(folder: &Path, args: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_frog"));
    command.current_dir(folder).args(args.split(' ')).output().unwrap()
}

fn stdout(folder: &Path, args: &str) -> String {
    let output = run(folder, args);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
