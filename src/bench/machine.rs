//! What a report says of the machine and of the parameters.

use fhe_core::cmux::{EvalKey, N, NoiseModel, Params};
use fhe_core::{BooleanKey, IntegerKey};

use super::rig::PLAYERS;

/// The processor, the threads, and each back end's parameters.
pub fn describe() -> Vec<String> {
    let refresh = sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing());
    let system = sysinfo::System::new_with_specifics(refresh);
    let first = system.as_ref().ok().and_then(|system| system.cpus().first());
    let cpu = first.map_or("an unknown processor", |cpu| cpu.brand().trim());
    let vector_bits = 64 * EvalKey::vector_widths()[0];
    let params = Params::for_players(PLAYERS).expect("there is a set for four players");
    let (boolean, integer) = (BooleanKey::PARAMETERS, IntegerKey::PARAMETERS);
    let line = |name: &str, [n, k, degree]: [usize; 3], bits: u32, failure: f64, key: &str| {
        format!(
            "{name}: n = {n}, k = {k}, N = {degree}; {bits} bits of security; \
             failure 2^{failure:.0}; {key}"
        )
    };
    let dealt = "tfhe's stock set, split by a dealer";
    vec![
        format!("CPU: {cpu}, {vector_bits}-bit vectors; threads: {}", rayon::current_num_threads()),
        line(
            "cmux",
            [params.small_dimension(), 1, N],
            Params::SECURITY_BITS,
            NoiseModel::new(params).log2_failure(),
            "a joint key of four players",
        ),
        line(
            "boolean",
            [boolean.lwe_dimension.0, boolean.glwe_dimension.0, boolean.polynomial_size.0],
            132,
            BooleanKey::LOG2_FAILURE,
            dealt,
        ),
        line(
            "integer",
            [integer.lwe_dimension.0, integer.glwe_dimension.0, integer.polynomial_size.0],
            128,
            integer.log2_p_fail,
            dealt,
        ),
    ]
}
