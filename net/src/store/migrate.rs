//! Stores that release 0.1.0 wrote.

use std::path::Path;

/// Is given the locked folder of a format 1 store, which nothing has opened. It either turns that
/// into a store of today's format, or fails and leaves it as it was.
pub(super) fn from_format_1(_folder: &Path) -> anyhow::Result<()> {
    anyhow::bail!("it was written by release 0.1.0, which can finish it; it is left untouched")
}
