//! The scenarios that are part of the program.

/// A scenario that goes by a name.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// The name that [`Scenario::load`](super::Scenario::load) takes.
    pub name: &'static str,
    /// Its scenario file, which opens with a comment that sums it up.
    pub text: &'static str,
}

impl BuiltIn {
    /// One line on what it is.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}

macro_rules! built_ins {
    ($($name:literal),*) => {
        [$(BuiltIn { name: $name, text: include_str!(concat!("../../scenarios/", $name, ".toml")) }),*]
    };
}

/// Every built-in scenario: first those to play, then the reference workloads.
pub const BUILT_INS: [BuiltIn; 6] =
    built_ins!["pond", "dungeon", "haunted", "maze", "classic", "zone"];
