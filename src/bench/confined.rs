//! A value that lives on a thread of a pool, for one that cannot move between threads.

use std::sync::mpsc::{Sender, channel};

use anyhow::Result;

type Job<T> = Box<dyn FnOnce(&mut T) + Send>;

pub struct Confined<T>(Sender<Job<T>>);

impl<T: 'static> Confined<T> {
    /// Makes the value in a pool of this many threads, or of one for each core.
    pub fn new(
        threads: Option<usize>,
        make: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads.unwrap_or_else(rayon::current_num_threads))
            .build()?;
        let ((jobs, queue), (done, made)) = (channel::<Job<T>>(), channel());
        std::thread::spawn(move || {
            pool.install(move || match make() {
                Ok(mut value) => {
                    done.send(Ok(())).ok();
                    queue.into_iter().for_each(|job| job(&mut value));
                }
                Err(error) => drop(done.send(Err(error))),
            })
        });
        made.recv()?.map(|()| Self(jobs))
    }

    /// Runs `work` on the value's thread, and waits for it.
    pub fn with<R: Send + 'static>(
        &self,
        work: impl FnOnce(&mut T) -> Result<R> + Send + 'static,
    ) -> Result<R> {
        let (done, result) = channel();
        self.0.send(Box::new(move |value| drop(done.send(work(value))))).ok();
        result.recv()?
    }
}
