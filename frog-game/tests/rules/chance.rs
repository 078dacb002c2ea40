//! Draws, wanderers and shuffled portals have exactly the stated distributions.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use frog_game::{Local, Seen};

use crate::trial::{moves, on_clear, scenario};

type Cells = Vec<[u16; 2]>;

/// What `observe` finds in each of `matches` seeded matches, counted.
fn tally<T: Ord>(text: &str, matches: u64, observe: impl Fn(Local) -> T) -> BTreeMap<T, f64> {
    let (scenario, mut counts) = (Arc::new(scenario(text)), BTreeMap::new());
    for seed in 0..matches {
        *counts.entry(observe(on_clear(&scenario, seed))).or_default() += 1.0;
    }
    counts
}

/// Pearson's test. Fair counts fail it about once in 30,000 times.
fn fits<T: Ord + Debug>(counts: &BTreeMap<T, f64>, chances: &BTreeMap<T, f64>) -> bool {
    assert_eq!(Vec::from_iter(counts.keys()), Vec::from_iter(chances.keys()));
    let total: f64 = counts.values().sum();
    let pairs = counts.values().zip(chances.values().map(|chance| chance * total));
    let statistic: f64 = pairs.map(|(count, mean)| (count - mean).powi(2) / mean).sum();
    // The cube root of a chi-square is nearly normal; this is four deviations above its mean.
    let freedom = (chances.len() - 1) as f64;
    let variance = 2.0 / (9.0 * freedom);
    (statistic / freedom).cbrt() < 1.0 - variance + 4.0 * variance.sqrt()
}

fn is_uniform<T: Ord + Debug + Clone>(counts: &BTreeMap<T, f64>) -> bool {
    fits(counts, &counts.keys().map(|key| (key.clone(), 1.0 / counts.len() as f64)).collect())
}

/// The cells of frog 0 and of all that it sees: frogs, monsters, items.
fn cells(local: &Local) -> Cells {
    let view = &local.report().views[0];
    [view.at].into_iter().chain(view.sees.iter().map(Seen::at)).map(Into::into).collect()
}

/// The chance of each way to give everybody in turn a free one of the cells that it may take.
fn draws(allowed: &[&[[u16; 2]]]) -> BTreeMap<Cells, f64> {
    allowed.iter().fold(BTreeMap::from([(Vec::new(), 1.0)]), |before, cells| {
        let extend = |(taken, chance): (Cells, f64)| {
            let free: Cells = cells.iter().copied().filter(|cell| !taken.contains(cell)).collect();
            let share = chance / free.len() as f64;
            free.into_iter().map(move |cell| ([&taken[..], &[cell]].concat(), share))
        };
        before.into_iter().flat_map(extend).collect()
    })
}

#[test]
fn draws_go_in_order_over_the_free_cells_of_the_largest_region() {
    // The portal joins four cells and three, which then outnumber the five at the bottom.
    let text = r#"map = ".+..#/#####/...#./####./~~..."
        radius = 4
        frog = [{}]
        monster = [{flies=true}]
        item = [{}, {at=[2,2]}]
        portal = [{ends=[[3,0],[0,2]]}]"#;
    let (free, exposed) = ([[0, 0], [1, 0], [2, 0], [1, 2]], [[0, 0], [2, 0], [1, 2]]);
    let counts = tally(text, 6000, |local| cells(&local));
    assert!(fits(&counts, &draws(&[&free, &exposed, &free, &[[2, 2]]])));
    assert!(!is_uniform(&counts), "a frog on safe ground leaves the monster more cells");
}

#[test]
fn several_of_each_kind_are_drawn_jointly() {
    let text = r#"map = "++../+..."
        radius = 4
        frog = [{}, {at=[2,1]}, {}]
        monster = [{}, {}]
        item = [{}]"#;
    let all = [[0, 0], [1, 0], [0, 1], [2, 0], [3, 0], [1, 1], [3, 1]];
    let counts = tally(text, 30_000, |local| cells(&local));
    assert!(fits(&counts, &draws(&[&all, &[[2, 1]], &all, &all[3..], &all[3..], &all])));
    assert!(!is_uniform(&counts));
}

#[test]
fn of_equal_regions_the_first_in_reading_order_is_drawn_from() {
    let counts = tally("map = \"##.../..###/.####\"\nfrog = [{}]", 900, |local| cells(&local));
    assert!(fits(&counts, &draws(&[&[[2, 0], [3, 0], [4, 0]]])));
}

#[test]
fn wanderers_step_uniformly_and_independently() {
    let text = r#"size = [9, 9]
        radius = 4
        frog = [{at=[4,4]}]
        monster = [{at=[2,2], moves="wander"}, {at=[6,6], moves="wander"}]"#;
    let counts = tally(text, 6000, |mut local| {
        [(); 2].map(|()| {
            local.play(&moves("S")).unwrap();
            cells(&local)
        })
    });
    assert_eq!(counts.len(), 4 * 4 * 4 * 4);
    assert!(is_uniform(&counts));
}

#[test]
fn a_wanderer_does_not_avoid_walls() {
    let text = "size = [3, 3]\nfrog = [{at=[2,2]}]\nmonster = [{at=[0,0], moves='wander'}]";
    let counts = tally(text, 2000, |mut local| {
        local.play(&moves("S")).unwrap();
        cells(&local)[1]
    });
    assert!(fits(&counts, &BTreeMap::from([([0, 0], 0.5), ([1, 0], 0.25), ([0, 1], 0.25)])));
}

#[test]
fn every_pairing_of_ends_and_tolls_is_as_likely() {
    let text = r#"size = [6, 2]
        ledger = "public"
        shuffle_portals = true
        frog = [{at=[0,0]}, {at=[1,0]}, {at=[2,0]}, {at=[3,0]}, {at=[4,0]}, {at=[5,0]}]
        portal = [{ends=[[0,1],[1,1]]}, {ends=[[2,1],[3,1]], toll=1}, {ends=[[4,1],[5,1]], toll=2}]"#;
    let counts = tally(text, 4000, |mut local| {
        let report = local.play(&moves("DDDDDD")).unwrap();
        let events = &report.ledger.as_ref().unwrap().events;
        let passage = |end: usize| (usize::from(report.views[end].at.x), events[end].toll.unwrap());
        for (end, (exit, toll)) in (0..6).map(passage).enumerate() {
            assert!(exit != end && passage(exit) == (end, toll));
        }
        Vec::from_iter((0..6).map(passage))
    });
    assert_eq!(counts.len(), 15 * 6, "15 pairings, each with the tolls in 6 orders");
    assert!(is_uniform(&counts));
}
