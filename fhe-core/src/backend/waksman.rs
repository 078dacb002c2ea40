//! Waksman networks of any size: fixed pairs of positions whose swaps can make every permutation.
//!
//! A column of input switches sends one of each pair to a network on the even positions and the
//! other to one on the odd positions, and a column of output switches merges them. The last
//! position has no output switch, and always belongs to the second network.

/// How many switches [`Backend::shuffle`](crate::Backend::shuffle) needs for `len` words:
/// 249 for 52.
pub fn switch_count(len: usize) -> usize {
    (1..=len).map(|count| count.next_power_of_two().ilog2() as usize).sum()
}

/// The positions that each switch swaps, in the order in which they act.
pub(crate) fn pairs(len: usize) -> Vec<[usize; 2]> {
    fn among(positions: &[usize]) -> Vec<[usize; 2]> {
        let (column @ [_, ..], odd_one) = positions.as_chunks::<2>() else { return Vec::new() };
        let first: Vec<_> = column.iter().map(|pair| pair[0]).collect();
        let second: Vec<_> = column.iter().map(|pair| pair[1]).chain(odd_one.to_vec()).collect();
        [column, &among(&first), &among(&second), &column[..(positions.len() - 1) / 2]].concat()
    }
    among(&Vec::from_iter(0..len))
}

/// The switches with which [`Backend::shuffle`](crate::Backend::shuffle) brings word
/// `permutation[i]` to position `i`.
///
/// Uniform switches do not give a uniform order. The settings of a uniform permutation do.
///
/// # Panics
/// If `permutation` does not hold each of `0..len` once.
pub fn switch_settings(permutation: &[usize]) -> Vec<bool> {
    let len = permutation.len();
    let mut output_of = vec![len; len];
    for (output, &input) in permutation.iter().enumerate() {
        assert!(output_of.get(input) == Some(&len), "a permutation holds each position once");
        output_of[input] = output;
    }
    if len < 2 {
        return Vec::new();
    }

    // Two outputs of one switch come from different networks, and so do two inputs. Follow these
    // constraints in loops, starting from the last output, whose network is fixed.
    let mut via_second = vec![None; len];
    for mut output in (0..len).rev() {
        while via_second[output].is_none() {
            via_second[output] = Some(true);
            let Some(&partner) = output_of.get(permutation[output] ^ 1) else { break };
            via_second[partner] = Some(false);
            output = partner ^ 1;
        }
    }
    let via_second = |output: usize| via_second[output] == Some(true);
    let inner = |second: bool| {
        let outputs = (0..len).filter(|&output| via_second(output) == second);
        switch_settings(&outputs.map(|output| permutation[output] / 2).collect::<Vec<_>>())
    };
    let inputs = (0..len / 2).map(|switch| via_second(output_of[2 * switch]));
    let outputs = (0..(len - 1) / 2).map(|switch| via_second(2 * switch));
    inputs.chain(inner(false)).chain(inner(true)).chain(outputs).collect()
}

/// Runs the network on `items`. `select` gives its first item if the switch is set.
pub(crate) fn permute<T, S>(items: &mut [T], switches: &[S], select: impl Fn(&S, &T, &T) -> T) {
    let (len, pairs) = (items.len(), pairs(items.len()));
    assert!(
        switches.len() == pairs.len(),
        "`shuffle` needs {} switches for {len} words, but got {}",
        pairs.len(),
        switches.len()
    );
    for ([a, b], switch) in pairs.into_iter().zip(switches) {
        (items[a], items[b]) =
            (select(switch, &items[b], &items[a]), select(switch, &items[a], &items[b]));
    }
}
