//! Players check each other's ciphertexts byte for byte, so both builds must compute the same.

use std::path::Path;
use std::process::Command;

#[path = "../examples/transcript.rs"]
mod transcript;

const RUN: &str = "
const wasm = new WebAssembly.Module(require('fs').readFileSync(process.argv[1]));
const random = (at, length) => crypto.getRandomValues(new Uint8Array(own.memory.buffer, at, length));
const own = new WebAssembly.Instance(wasm, { worker: { random } }).exports;
console.log(String(BigInt.asUintN(64, own.transcript())));
";

#[test]
#[ignore = "needs node and the target wasm32-unknown-unknown; .ci/run has both"]
fn webassembly_sends_the_same_bytes_as_native() {
    // The profile's folder, where the build script has compiled most of the module already.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("release");
    let example = Some("transcript".into());
    let module = frog_page::Module { package: "frog-browser".into(), example }.compile(&folder);
    let module = module.expect("run `rustup target add wasm32-unknown-unknown`");
    let run = Command::new("node").args(["--eval", RUN]).arg(module).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    assert_eq!(String::from_utf8_lossy(&run.stdout).trim(), transcript::transcript().to_string());
}
