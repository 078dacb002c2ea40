//! Giving up on circuits that are too large to be worth building.
//!
//! Rules are plain code that cannot fail, so the only way out of them is to unwind.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

thread_local! {
    static LIMIT: Cell<u64> = const { Cell::new(u64::MAX) };
}

struct TooLarge;

/// The result of `work`, unless it asks a back end on this thread for more than `bootstraps` at
/// once. Then it is stopped there and dropped, so it should own its back ends.
pub fn within_budget<T>(bootstraps: u64, work: impl FnOnce() -> T) -> Option<T> {
    let outer = LIMIT.replace(bootstraps);
    let result = catch_unwind(AssertUnwindSafe(work));
    LIMIT.set(outer);
    match result {
        Err(panic) if !panic.is::<TooLarge>() => resume_unwind(panic),
        result => result.ok(),
    }
}

/// Stops the work if `bootstraps` are over its budget.
pub(super) fn check(bootstraps: u64) {
    if bootstraps > LIMIT.get() && cfg!(panic = "unwind") {
        resume_unwind(Box::new(TooLarge));
    }
}
