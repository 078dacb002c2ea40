//! The cases of `frog bench` under Criterion. `cargo bench -- collision-128/cmux` picks some.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use frog::bench::{Rig, Workload, all};

/// The time of `laps` operations. Each lap checks its decrypted answer off the clock.
fn time(workload: &mut Workload, laps: u64) -> Duration {
    (0..laps).map(|_| workload().map(|lap| lap.took / lap.operations).unwrap()).sum()
}

fn main() {
    let short = Duration::from_millis(1);
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(short)
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let rig = Rig::default();
    // Ten samples of the cases that a quick run leaves out would take minutes each.
    for case in all().into_iter().filter(|case| case.laps[0] > 0) {
        let mut workload = None;
        let mut group = criterion.benchmark_group(case.name);
        group.sampling_mode(SamplingMode::Flat).bench_function(
            format!("{}/{}", case.backend, case.variant),
            |bencher| {
                let workload = workload.get_or_insert_with(|| (case.prepare)(&rig).unwrap());
                // Upkeep comes due every few laps, so an iteration averages as many as a quick run.
                bencher.iter_custom(|iterations| {
                    time(workload, iterations * u64::from(case.laps[0])) / case.laps[0]
                });
            },
        );
        group.finish();
    }
    println!(
        "B = {:.2} ms, one stock tfhe key switch and bootstrap on one thread",
        rig.unit_seconds() * 1e3
    );
    criterion.final_summary();
}
