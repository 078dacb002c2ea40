//! The kernels against schoolbook arithmetic, and against each other.

use super::kernel::boxed;
use super::lanes::Portable;
use super::*;

const GADGETS: [Gadget; 2] =
    [Gadget { base_log: 15, levels: 2 }, Gadget { base_log: 10, levels: 3 }];

fn arbitrary(index: usize) -> Glwe {
    let mut words = [[0; N]; 2];
    let mut stream = blake3::Hasher::new().update(&(index as u64).to_le_bytes()).finalize_xof();
    stream.fill(bytemuck::cast_slice_mut(&mut words));
    Glwe::from_integers(words.each_ref())
}

/// A noiseless GGSW of `bit` under any key: the gadget, in the masks and then in the bodies.
fn trivial_ggsw(gadget: Gadget, bit: bool) -> impl Iterator<Item = Glwe> {
    (0..2 * gadget.levels).map(move |index| {
        let mut row = Glwe::zero();
        row.0[index / gadget.levels].0[0] =
            to_torus(gadget.weight(index % gadget.levels) * u64::from(bit));
        row
    })
}

#[test]
fn a_block_rotates_by_the_power_that_its_one_selects() {
    let (kernel, powers) = (&KERNELS[0], [[1, 517, 1023], [0, 256, 90]]);
    for (gadget, one) in GADGETS.into_iter().flat_map(|g| (0..=BLOCK).map(move |one| (g, one))) {
        let rows: Vec<_> = (0..BLOCK).flat_map(|j| trivial_ggsw(gadget, j == one)).collect();
        let mut glwes = [0, 1].map(arbitrary);
        kernel.rotate_block(
            &mut glwes,
            &powers,
            gadget,
            &kernel.transformed(&Vec::from_iter(&rows)),
        );
        for (index, rotated) in glwes.iter().enumerate() {
            let power = powers[index].get(one).map_or(0, |&power| 4 * usize::from(power));
            let error = arbitrary(index).shifted_onto(2 * N - power, -1.0, rotated);
            // Two coefficients of 30 bits each miss by at most 2^-31.
            assert!(
                error.0.iter().flat_map(|poly| poly.0).all(|e| e.abs() < 1.01 * 0.5f64.powi(30))
            );
        }
    }
}

/// Replay needs these bytes on every machine. If they must change, so must the protocol's version.
#[test]
fn every_width_computes_the_pinned_bytes() {
    const PINNED: &str = "492c28f9901d444f56b25c675265a6d56efbd61671896a8c85cc554e2f962a16";
    let plain = [boxed(Portable::<4>), boxed(Portable::<8>)];
    for kernel in KERNELS.iter().chain(&plain) {
        let mut glwes = [100, 101].map(arbitrary);
        for gadget in GADGETS {
            let rows: Vec<_> = (0..BLOCK * 2 * gadget.levels).map(arbitrary).collect();
            let rows = Vec::from_iter(&rows);
            let powers = [[3, 700, 41], [1023, 0, 512]];
            kernel.rotate_block(&mut glwes, &powers, gadget, &kernel.transformed(&rows));
            let glev = Glev { gadget, lines: &kernel.transformed(&rows[..gadget.levels]) };
            let [sum, other] = &mut glwes;
            kernel.add_products(sum, &[(&other.0[0], glev), (&other.0[1], glev)]);
        }
        let mut hasher = blake3::Hasher::new();
        for poly in glwes.iter().flat_map(|glwe| glwe.0.iter()) {
            hasher.update(bytemuck::cast_slice(&poly.0));
        }
        assert_eq!(hasher.finalize().to_hex().as_str(), PINNED, "width {}", kernel.width());
    }
}
