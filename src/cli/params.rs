//! `frog params`: the parameter sets of the joint key.

use std::io::{Write, stdout};

use fhe_core::cmux::{Gadget, N, NoiseModel, Params};
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

const SECURITY_SOURCE: &str = "each player's own share is binary, and its own noise is tfhe's \
    minimal_lwe_variance_for_132_bits_security_gaussian for that dimension and modulus; \
    the other players' shares and noise are not counted";

fn failure_source() -> String {
    format!(
        "the larger of the Chernoff bounds of fhe_core::cmux::NoiseModel for one bootstrap \
         and for one opened bit, at the most noise that any ciphertext is allowed ({} CMuxes), \
         in any scenario and on any turn",
        NoiseModel::MAX_CMUXES
    )
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let sets = (1..=Params::MAX_PLAYERS).filter_map(Params::for_players);
    let gadget = |gadget: Gadget| format!("{}x{}", gadget.base_log, gadget.levels);
    let name = |params: Params| format!("cmux-{}", params.players());
    let mut out = stdout().lock();
    if args.json {
        let set = |params: Params| {
            let model = NoiseModel::new(params);
            json!({
                "name": name(params), "players": params.players(),
                "security_bits": Params::SECURITY_BITS, "security_source": SECURITY_SOURCE,
                "log2_failure": model.log2_failure(), "failure_source": failure_source(),
                "log2_bootstrap_failure": model.log2_bootstrap_failure(),
                "log2_opening_failure": model.log2_opening_failure(),
                "ring_degree": N, "small_dimension": params.small_dimension(),
                "ring_variance": params.ring_variance(), "small_variance": params.small_variance(),
            })
        };
        return Ok(writeln!(out, "{}", json!({ "sets": sets.map(set).collect::<Vec<_>>() }))?);
    }
    writeln!(
        out,
        "name    players  n    rotation  selector  key switch  security  bootstrap fails  opening fails"
    )?;
    for params in sets {
        let (model, [rotation, selector, key_switch]) = (
            NoiseModel::new(params),
            [params.rotation(), params.selector(), params.key_switch()].map(gadget),
        );
        let [bootstrap, opening] = [model.log2_bootstrap_failure(), model.log2_opening_failure()]
            .map(|log2| format!("2^{:.0}", log2.ceil()));
        let (name, players, n, bits) =
            (name(params), params.players(), params.small_dimension(), Params::SECURITY_BITS);
        writeln!(
            out,
            "{name:8}{players:<9}{n:<5}{rotation:10}{selector:10}{key_switch:12}{bits} bits  {bootstrap:17}{opening}"
        )?;
    }
    let trace = gadget(Params::TRACE);
    writeln!(
        out,
        "\nIn every set N = {N} and k = 1, \
         and the trace and scheme switch are {trace} (bits x levels)."
    )?;
    Ok(writeln!(out, "Security: {SECURITY_SOURCE}.\nFailure: {}.", failure_source())?)
}
