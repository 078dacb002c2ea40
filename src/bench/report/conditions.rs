//! What a report says of the machine, the program and the parameters.

use std::collections::BTreeMap;
use std::fmt;
use std::time::SystemTime;

use fhe_core::cmux::{EvalKey, N, Params};
use fhe_core::{BooleanKey, IntegerKey};
use itertools::Itertools;
use serde::Serialize;

use super::super::case::Label;
use super::super::limits::Speeds;
use super::super::stats::round;
use super::power_of_two;

#[derive(Serialize)]
pub struct Machine {
    cpu: String,
    /// The instructions that the kernel of `cmux` uses.
    vectors: &'static str,
    /// The most threads that a row may use.
    threads: usize,
    cores: usize,
    /// Measured only if a row has a limit.
    #[serde(flatten)]
    speeds: Option<Speeds>,
}

/// One parameter set.
#[derive(Clone, PartialEq, Serialize)]
pub struct Parameters {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<usize>,
    pub small_dimension: usize,
    glwe_rank: usize,
    ring_degree: usize,
    /// Each as bits x levels.
    pub gadgets: BTreeMap<&'static str, String>,
    pub security_bits: u32,
    log2_failure: f64,
    key: &'static str,
}

impl Parameters {
    /// The set that the row with this label runs under.
    pub fn of(label: &Label) -> Self {
        let gadget = |bits: usize, levels: usize| format!("{bits}x{levels}");
        let stock = |[small_dimension, glwe_rank, ring_degree]: [usize; 3],
                     gadgets: [String; 2],
                     security_bits| Self {
            name: label.backend.clone(),
            players: None,
            small_dimension,
            glwe_rank,
            ring_degree,
            gadgets: ["rotation", "key_switch"].into_iter().zip(gadgets).collect(),
            security_bits,
            log2_failure: label.log2_failure(),
            key: match label.backend.as_str() {
                "tfhe" => "tfhe's stock set, held by one party",
                _ => "tfhe's stock set, split by a dealer",
            },
        };
        macro_rules! stock {
            ($set:expr, $bits:expr) => {
                stock(
                    [$set.lwe_dimension.0, $set.glwe_dimension.0, $set.polynomial_size.0],
                    [
                        gadget($set.pbs_base_log.0, $set.pbs_level.0),
                        gadget($set.ks_base_log.0, $set.ks_level.0),
                    ],
                    $bits,
                )
            };
        }
        match label.backend.as_str() {
            "cmux" => Self::joint(label),
            "boolean" => stock!(BooleanKey::PARAMETERS, 132),
            _ => stock!(IntegerKey::PARAMETERS, 128),
        }
    }

    fn joint(label: &Label) -> Self {
        let (set, is_searched) = (label.setting.set(), label.setting.searched.is_some());
        let gadgets = set.gadgets().into_iter().chain([Params::TRACE]);
        let gadgets = gadgets.map(|gadget| format!("{}x{}", gadget.base_log, gadget.levels));
        let suffix = if is_searched { format!("-{}", label.set()) } else { String::new() };
        Self {
            name: format!("cmux-{}{suffix}", set.players()),
            players: Some(set.players()),
            small_dimension: set.small_dimension(),
            glwe_rank: 1,
            ring_degree: N,
            gadgets: ["rotation", "selector", "selector_body", "key_switch", "trace"]
                .into_iter()
                .zip(gadgets)
                .collect(),
            security_bits: Params::SECURITY_BITS,
            log2_failure: label.log2_failure(),
            key: if is_searched { "for timing only; no match can use it" } else { "a joint key" },
        }
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            name, small_dimension: n, glwe_rank: k, ring_degree, security_bits, key, ..
        } = self;
        let gadgets = self
            .gadgets
            .iter()
            .map(|(name, gadget)| format!("{} {gadget}", name.replace('_', " ")));
        write!(
            f,
            "{name}: n = {n}, k = {k}, N = {ring_degree}; {}; {security_bits} bits of security; failure {}; {key}",
            gadgets.format(", "),
            power_of_two(self.log2_failure),
        )
    }
}

/// What a citation needs besides the figures.
#[derive(Serialize)]
pub struct Conditions {
    pub machine: Machine,
    pub version: &'static str,
    /// The start of the run, in UTC.
    pub date: String,
    pub parameters: Vec<Parameters>,
    /// The unit B.
    pub unit_seconds: f64,
}

impl Conditions {
    /// Those of a run that starts now, and will have rows with these labels.
    pub fn new(
        labels: &[Label],
        threads: usize,
        speeds: Option<Speeds>,
        unit_seconds: f64,
    ) -> Self {
        let refresh = sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing());
        let system = sysinfo::System::new_with_specifics(refresh);
        let first = system.as_ref().ok().and_then(|system| system.cpus().first());
        let machine = Machine {
            cpu: first.map_or("an unknown processor", |cpu| cpu.brand().trim()).into(),
            vectors: match EvalKey::vector_widths()[0] {
                8 => "AVX-512",
                4 => "AVX2",
                _ => "128-bit",
            },
            threads,
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            speeds,
        };
        Self {
            machine,
            version: env!("CARGO_PKG_VERSION"),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            parameters: labels
                .iter()
                .map(Parameters::of)
                .unique_by(|set| set.name.clone())
                .collect(),
            unit_seconds,
        }
    }

    /// The same in words.
    pub fn lines(&self) -> Vec<String> {
        let Machine { cpu, vectors, threads, cores, speeds } = &self.machine;
        let mut lines = vec![
            format!("Version: frog {}; date: {}", self.version, self.date),
            format!("Machine: {cpu}; vectors: {vectors}; cores: {cores}; threads: {threads}"),
        ];
        lines.extend(speeds.map(|speeds| {
            let [flops, bytes] = [speeds.flops_per_second, speeds.bytes_per_second].map(|rate| round(rate / 1e9));
            format!("One core does {flops} billion unfused operations on doubles, or reads {bytes} GB, in a second")
        }));
        lines.extend(self.parameters.iter().map(|set| format!("Parameters of {set}")));
        lines.push(format!(
            "B = {:.2} ms: one stock tfhe key switch and bootstrap on one thread, in this run",
            self.unit_seconds * 1e3
        ));
        lines
    }
}
