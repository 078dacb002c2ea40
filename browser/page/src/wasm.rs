//! Compiles a player to WebAssembly, in a cargo of its own.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::watch;

const TARGET: &str = "wasm32-unknown-unknown";
/// Names a compiler that has the target, if the usual one lacks it.
const COMPILER: &str = "FROG_WASM_RUSTC";

/// A library of the crate type `cdylib`.
pub struct Module {
    /// Its package, which is in the workspace that is being built.
    pub package: String,
    /// Its name if it is an example, and not the package's library.
    pub example: Option<String>,
}

impl Module {
    /// Compiles it below `folder`, and gives its file. `None` means that the target is not installed.
    ///
    /// # Panics
    /// If it does not compile.
    pub fn compile(&self, folder: &Path) -> Option<PathBuf> {
        let (rustc, folder) = (compiler()?, folder.join("browser"));
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["build", "--release", "--target", TARGET, "--package", &self.package]);
        let mut file = folder.join(TARGET).join("release");
        match &self.example {
            Some(name) => {
                cargo.args(["--example", name]);
                file.extend(["examples", name]);
            }
            None => file.push(self.package.replace('-', "_")),
        }
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags(&rustc).join("\x1f")).env("RUSTC", rustc);
        // The cargo that runs this script holds the lock on its own folders.
        cargo.env("CARGO_TARGET_DIR", &folder).env("CARGO_BUILD_BUILD_DIR", &folder);
        cargo.env("CARGO_PROFILE_RELEASE_STRIP", "true").env_remove("RUSTC_WORKSPACE_WRAPPER");
        assert!(cargo.status().expect("cargo runs").success(), "the player does not compile");

        let sources = std::fs::read_to_string(file.with_extension("d")).expect("cargo lists them");
        let sources = sources.replace("\\ ", "\0");
        for source in sources.split_whitespace().skip(1) {
            watch(source.replace('\0', " ").as_ref());
        }
        let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let mut locks = package.ancestors().map(|folder| folder.join("Cargo.lock"));
        locks.find(|lock| lock.exists()).inspect(|lock| watch(lock));
        Some(file.with_extension("wasm"))
    }
}

/// The compiler, if it has the target.
fn compiler() -> Option<OsString> {
    println!("cargo::rerun-if-env-changed={COMPILER}");
    let chosen = env::var_os(COMPILER);
    let rustc = chosen.clone().or(env::var_os("RUSTC")).unwrap_or("rustc".into());
    let targets = sysroot(&rustc).join("lib/rustlib");
    let has_target = targets.join(TARGET).exists();
    assert!(has_target || chosen.is_none(), "the compiler in {COMPILER} lacks {TARGET}");
    // So `rustup target add` is noticed.
    watch(&targets);
    has_target.then_some(rustc)
}

fn sysroot(rustc: &OsString) -> PathBuf {
    let output = Command::new(rustc).args(["--print", "sysroot"]).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {rustc:?}: {error}"));
    String::from_utf8_lossy(&output.stdout).trim().into()
}

fn flags(rustc: &OsString) -> Vec<String> {
    let mut flags = vec![
        "-Ctarget-feature=+simd128".into(),
        // As much as a native thread has.
        "-Clink-arg=-zstack-size=8388608".into(),
        "--cfg=getrandom_backend=\"custom\"".into(),
    ];
    // Messages of panics name their files, and must not name this machine's folders.
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let registries = home.iter().flat_map(|home| home.join("registry/src").read_dir()).flatten();
    let folders = registries.flatten().map(|registry| registry.path()).chain([sysroot(rustc)]);
    flags.extend(folders.map(|folder| format!("--remap-path-prefix={}=", folder.display())));
    flags
}
