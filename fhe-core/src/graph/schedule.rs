//! Runs a graph on every core.
//!
//! Cheap gates go first, in depth-first order, which keeps few ciphertexts alive. Bootstraps
//! wait until nothing else can run, so that they gather into batches that share a pass over the key.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tracing::trace_span;

use super::plan::{Plan, Task};
use super::{Evaluator, Job, Node};
use crate::Progress;

/// Work shorter than this shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);
/// WebAssembly has no clock. There, about this many bootstraps take that long.
const PATIENCE_IN_BOOTSTRAPS: u64 = 100;

struct Queues<G> {
    tasks: Vec<Task<G>>,
    cheap: BinaryHeap<Reverse<usize>>,
    bootstraps: VecDeque<usize>,
    unfinished: usize,
    bootstraps_done: u64,
    /// How many workers are running a cheap gate, and how many a batch.
    busy: [usize; 2],
    sleeping: usize,
}

impl<G> Queues<G> {
    fn release(&mut self, index: usize) {
        if self.tasks[index].bootstraps > 0 {
            self.bootstraps.push_back(index)
        } else {
            self.cheap.push(Reverse(index))
        }
    }

    fn take(&mut self, workers: usize, batch_size: usize) -> Vec<usize> {
        if let Some(Reverse(index)) = self.cheap.pop() {
            return vec![index];
        }
        // A cheap gate that is still running may soon fill the batch.
        let (ready, [on_cheap, on_batches]) = (self.bootstraps.len(), self.busy);
        if ready == 0 || (on_cheap > 0 && ready < batch_size) {
            return Vec::new();
        }
        let free = workers - on_batches;
        let batches = ready.div_ceil(batch_size).max(free);
        self.bootstraps.drain(..ready.div_ceil(batches)).collect()
    }

    fn finish(&mut self, index: usize) {
        self.unfinished = self.unfinished.saturating_sub(1);
        self.bootstraps_done += self.tasks[index].bootstraps;
        for dependent in std::mem::take(&mut self.tasks[index].dependents) {
            self.tasks[dependent].unfinished_inputs -= 1;
            if self.tasks[dependent].unfinished_inputs == 0 {
                self.release(dependent);
            }
        }
    }
}

struct Shared<G> {
    queues: Mutex<Queues<G>>,
    wake: Condvar,
}

impl<G> Shared<G> {
    fn lock(&self) -> MutexGuard<'_, Queues<G>> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the run when a worker leaves, so that a panic in one cannot leave the others asleep.
struct Exit<'a, G>(&'a Shared<G>);

impl<G> Drop for Exit<'_, G> {
    fn drop(&mut self) {
        self.0.lock().unfinished = 0;
        self.0.wake.notify_all();
    }
}

fn work<G>(
    shared: &Shared<G>,
    evaluator: &dyn Evaluator<G>,
    workers: usize,
    report: &impl Fn(u64),
) {
    let _exit = Exit(shared);
    let mut queues = shared.lock();
    while queues.unfinished > 0 {
        let batch = queues.take(workers, evaluator.batch_size());
        let Some(&first) = batch.first() else {
            queues.sleeping += 1;
            queues = shared.wake.wait(queues).unwrap_or_else(PoisonError::into_inner);
            queues.sleeping -= 1;
            continue;
        };
        let kind = usize::from(queues.tasks[first].bootstraps > 0);
        queues.busy[kind] += 1;
        let taken: Vec<_> =
            batch.iter().filter_map(|&index| queues.tasks[index].work.take()).collect();
        let more =
            !queues.cheap.is_empty() || (queues.busy[0] == 0 && !queues.bootstraps.is_empty());
        let (wake_another, done) = (more && queues.sleeping > 0, queues.bootstraps_done);
        drop(queues);
        if wake_another {
            shared.wake.notify_one();
        }
        if kind == 1 {
            report(done);
        }

        let span =
            if kind == 1 { trace_span!("bootstraps") } else { trace_span!("cmuxes") }.entered();
        let jobs: Vec<_> = taken
            .iter()
            .map(|(_, gate, inputs)| Job { gate, inputs: inputs.iter().map(Node::value).collect() })
            .collect();
        for ((node, ..), value) in taken.iter().zip(evaluator.run(&jobs)) {
            node.set_value(value);
        }
        drop((taken, span));

        queues = shared.lock();
        queues.busy[kind] -= 1;
        batch.into_iter().for_each(|index| queues.finish(index));
    }
}

impl<G: Send + Sync> Plan<G> {
    pub fn run(self, evaluator: &dyn Evaluator<G>, progress: Option<&Progress>) {
        let Self { tasks, cost, .. } = self;
        let unfinished = tasks.len();
        let start = cfg!(not(target_arch = "wasm32")).then(Instant::now);
        let is_long = || match start {
            Some(start) => start.elapsed() > PATIENCE,
            None => cost.bootstraps > PATIENCE_IN_BOOTSTRAPS,
        };
        let mut queues = Queues {
            tasks,
            cheap: BinaryHeap::new(),
            bootstraps: VecDeque::new(),
            unfinished,
            bootstraps_done: 0,
            busy: [0; 2],
            sleeping: 0,
        };
        for index in 0..unfinished {
            if queues.tasks[index].unfinished_inputs == 0 {
                queues.release(index);
            }
        }
        let report = |done: u64| match progress {
            Some(progress) if cost.bootstraps > 0 && is_long() => {
                progress("Bootstrapping", done as f32 / cost.bootstraps as f32)
            }
            _ => {}
        };
        let shared = Shared { queues: Mutex::new(queues), wake: Condvar::new() };
        let workers = rayon::current_num_threads().min(unfinished).max(1);
        // The calling thread is a worker itself, so a pool of one thread is never entered.
        rayon::in_place_scope(|scope| {
            for _ in 1..workers {
                scope.spawn(|_| work(&shared, evaluator, workers, &report));
            }
            work(&shared, evaluator, workers, &report);
        });
        report(cost.bootstraps);
    }
}
