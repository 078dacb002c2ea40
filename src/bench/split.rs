//! Splits wall time among the `tracing` spans of the back ends and of the openings.
//!
//! Each moment is shared equally among the threads that are in a span, and a thread's share goes
//! to its innermost one. So the parts never add up to more than the time that has passed.

use std::cell::RefCell;
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// A kind of work that has a span of its name.
#[derive(Clone, Copy)]
pub enum Part {
    Bootstraps,
    /// Every gate that is no bootstrap. On `cmux` their time is mostly that of CMuxes.
    Cmuxes,
    /// Making the rounding tables that openings use up.
    Tables,
    Openings,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Bootstraps, Self::Cmuxes, Self::Tables, Self::Openings];

    pub fn name(self) -> &'static str {
        ["bootstraps", "cmuxes", "tables", "openings"][self as usize]
    }
}

/// The time of each [`Part`].
pub type Split = [Duration; Part::ALL.len()];

struct Clock {
    since: Instant,
    /// The threads in each part.
    busy: [u32; Part::ALL.len()],
    spent: Split,
}

/// The clock of the whole process. Only one lap runs at a time.
static CLOCK: LazyLock<Mutex<Clock>> = LazyLock::new(|| {
    // A program with a subscriber of its own keeps it, and its turns are not split.
    tracing::subscriber::set_global_default(Spans).ok();
    Mutex::new(Clock { since: Instant::now(), busy: Default::default(), spent: Split::default() })
});

thread_local! {
    /// The parts that this thread is in, the innermost last.
    static ENTERED: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

/// The clock, brought up to now.
fn clock() -> MutexGuard<'static, Clock> {
    let mut clock = CLOCK.lock().expect("nothing panics under this lock");
    let (now, busy) = (Instant::now(), clock.busy);
    let share = (now - clock.since).checked_div(busy.iter().sum()).unwrap_or_default();
    clock.spent.iter_mut().zip(busy).for_each(|(spent, threads)| *spent += share * threads);
    clock.since = now;
    clock
}

fn change_part(change: impl FnOnce(&mut Vec<usize>)) {
    ENTERED.with_borrow_mut(|entered| {
        let mut clock = clock();
        entered.last().inspect(|&&part| clock.busy[part] -= 1);
        change(entered);
        entered.last().inspect(|&&part| clock.busy[part] += 1);
    });
}

/// Runs `work`, and says how long each part took in it.
pub fn of<T>(work: impl FnOnce() -> T) -> (Split, T) {
    let before = clock().spent;
    let result = work();
    let after = clock().spent;
    (std::array::from_fn(|part| after[part] - before[part]), result)
}

fn part_of(metadata: &Metadata) -> Option<usize> {
    Part::ALL.iter().position(|part| metadata.is_span() && part.name() == metadata.name())
}

/// A span's id is one more than its part's index.
struct Spans;

impl Subscriber for Spans {
    fn enabled(&self, metadata: &Metadata) -> bool {
        part_of(metadata).is_some()
    }

    fn new_span(&self, span: &Attributes) -> Id {
        Id::from_u64(1 + part_of(span.metadata()).expect("only parts are enabled") as u64)
    }

    fn enter(&self, span: &Id) {
        change_part(|entered| entered.push(span.into_u64() as usize - 1));
    }

    fn exit(&self, _: &Id) {
        change_part(|entered| _ = entered.pop());
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event) {}
}
