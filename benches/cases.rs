//! The cases of `frog bench --quick` under Criterion. `cargo bench --bench cases -- turn/cmux`
//! picks some, and may also pick those that a filtered quick run has.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use frog::bench::{Case, Effort, Rig, Tier, Workload, all};

/// The time of `laps` operations. Each lap checks its decrypted answer off the clock.
fn time(workload: &mut Workload, laps: u64) -> Duration {
    (0..laps).map(|_| workload().map(|lap| lap.took / lap.operations).unwrap()).sum()
}

fn measure(rig: &Rig, case: &Case) {
    let (mut workload, laps) = (None, case.laps(Effort::Quick));
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(1))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let mut group = criterion.benchmark_group(case.name);
    let name = format!("{}/{}", case.backend, case.variant);
    group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
        let workload = workload.get_or_insert_with(|| (case.prepare)(rig).unwrap());
        // Upkeep comes due every few laps, so an iteration is the mean of a whole cycle.
        bencher.iter_custom(|iterations| time(workload, iterations * u64::from(laps)) / laps);
    });
}

fn main() {
    let is_filtered = std::env::args().skip(1).any(|arg| !arg.starts_with('-'));
    let (rig, tier) = (Rig::default(), if is_filtered { Tier::Filtered } else { Tier::Quick });
    for case in all().iter().filter(|case| case.tier <= tier) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(case.threads()).build().unwrap();
        pool.install(|| measure(&rig, case));
    }
    let unit = rig.unit_seconds() * 1e3;
    println!("B = {unit:.2} ms, one stock tfhe key switch and bootstrap on one thread");
}
