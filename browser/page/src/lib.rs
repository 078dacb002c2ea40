//! Builds a game's browser player and its page, from a build script. It needs no tool but cargo.
//!
//! ```no_run
//! // build.rs
//! frog_page::Page::new("my-player", "page/index.html").build("page");
//! ```
//!
//! The program then has its page as `include!(concat!(env!("OUT_DIR"), "/page.rs"))`. Without the
//! target `wasm32-unknown-unknown` that list of files is empty, and the host says so.

mod bundle;
mod html;
mod wasm;

use std::fs;
use std::path::{Path, PathBuf};

pub use wasm::Module;

/// The scripts and styles that come with the player. A page names them as `frog/player/plain.js`.
const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/src");

/// A page, and the player that it runs.
pub struct Page {
    /// The player.
    pub module: Module,
    /// The document. It has one `<script type="module" src>`, and any style sheets and SVG images.
    pub html: PathBuf,
    /// Scripts that are left out, each with the one that takes its place.
    pub substitutes: Vec<(PathBuf, PathBuf)>,
}

impl Page {
    /// The page `html`, for the player that is the library of `package` in this workspace.
    pub fn new(package: &str, html: impl Into<PathBuf>) -> Self {
        let module = Module { package: package.into(), example: None };
        Self { module, html: html.into(), substitutes: Vec::new() }
    }

    /// Writes the page's files to the folder `name` in `OUT_DIR`, and their list to `name.rs`.
    ///
    /// # Panics
    /// If the player does not compile or a file is missing, which fails the build.
    pub fn build(&self, name: &str) {
        let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("a build script has OUT_DIR"));
        // The profile's folder, which outlasts a change to the build script.
        let profile = out.ancestors().nth(3).expect("OUT_DIR is PROFILE/build/PACKAGE/out");
        let files = self.module.compile(profile).map(|module| html::files(self, name, &module));
        let (folder, mut list) = (out.join(name), String::new());
        fs::create_dir_all(&folder).expect("OUT_DIR can be written");
        for (name, bytes) in files.unwrap_or_default() {
            let path = folder.join(&name);
            fs::write(&path, bytes).expect("OUT_DIR can be written");
            list += &format!("({name:?}, include_bytes!({path:?})),");
        }
        fs::write(out.join(format!("{name}.rs")), format!("&[{list}]")).expect("as above");
    }
}

/// The file that `reference` names in the file `from`.
fn resolve(from: &Path, reference: &str) -> PathBuf {
    let path = match reference.strip_prefix("frog/") {
        Some(name) => Path::new(LIBRARY).join(name),
        None => from.with_file_name(reference),
    };
    path.canonicalize().unwrap_or_else(|error| panic!("{from:?} names {reference}: {error}"))
}

/// The text of a source, with Unix line ends, so that the page is the same from any checkout.
fn read(path: &Path) -> String {
    watch(path);
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    text.replace("\r\n", "\n")
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
