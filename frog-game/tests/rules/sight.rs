//! What a view holds.

use fhe_core::Cell;
use frog_game::scenario::{Item, Terrain};
use frog_game::{Options, Seen, Stats};

use crate::trial::{Trial, scenario};

/// The map with `@` for the frog and `o` in each cell in which it sees an item, after `turns`.
/// Items lie on all grass but the frog's cell.
fn picture(map: &str, keys: &str, at: [u16; 2], turns: &str) -> String {
    let mut scenario = scenario(&format!("map = \"{map}\"\n{keys}\nfrog = [{{at={at:?}}}]"));
    let (map, size) = (scenario.map.clone(), scenario.map.size());
    let grass = size.cells().filter(|&cell| map.at(cell) == Terrain::Grass && cell != at.into());
    scenario.items = grass.map(|cell| Item { at: Some(cell), ..Item::default() }).collect();
    let mut trial = Trial::of(scenario, Some(&Options::default()));
    let view = &trial.play(turns).views()[0];
    let symbol = |cell| match view.sees.iter().any(|seen| seen.at() == cell) {
        _ if cell == view.at => '@',
        true => 'o',
        false => map.at(cell).symbol(),
    };
    let row = |y| (0..size.width).map(|x| symbol(Cell::new(x, y))).collect::<String>();
    (0..size.height).map(row).collect::<Vec<_>>().join("/")
}

#[test]
fn a_square_sees_through_rock_and_not_around_the_edge() {
    let map = ".#.../##.../...../.....";
    assert_eq!(picture(map, "", [0, 0], ""), "@#o../##o../ooo../.....");
    assert_eq!(picture(map, "radius = 1", [4, 3], ""), ".#.../##.../...oo/...o@");
    assert_eq!(picture(map, "radius = 4", [4, 3], ""), "o#ooo/##ooo/ooooo/oooo@");
}

#[test]
fn a_lantern_is_stopped_by_rock_but_not_by_its_corners() {
    let lit = |map| picture(map, "sight = 'lantern'\nradius = 4", [0, 0], "");
    assert_eq!(lit(".#.../#..../...../....."), "@#.../#o.../..o../...o.");
    assert_eq!(lit("..#../.#.../....."), "@o#../o#.o./o....");
    assert_eq!(lit(".~+../~~.../....."), "@~+oo/~~ooo/ooooo");
}

#[test]
fn a_torch_lights_the_quarter_ahead_with_its_diagonals() {
    let lit = |map, turns| picture(map, "sight = 'torch'", [2, 2], turns);
    let open = "...../..~../.~.~./...../.....";
    assert_eq!(lit(open, ""), "...../..~../.~@~./.ooo./ooooo");
    assert_eq!(lit(open, "U S"), "ooooo/.o~o./.~@~./...../.....");
    assert_eq!(lit(open, "L"), "o..../oo~../o~@~./oo.../o....");
    assert_eq!(lit("...../...../...#./...../.....", "R"), "....o/...o./..@#./...o./....o");
}

#[test]
fn a_flyer_over_rock_is_seen_and_so_is_a_frog_in_the_same_cell() {
    let trial = Trial::new(
        r#"map = "../#./#."
        sight = "torch"
        frog = [{at=[0,0]}, {at=[0,0], hp=7, atk=2}]
        monster = [{at=[0,2], flies=true}, {at=[0,1], hp=3, flies=true}]"#,
    );
    let frog = Seen::Frog { id: 1, at: Cell::new(0, 0), stats: Stats { hp: 7, atk: 2, points: 0 } };
    assert_eq!(trial.sees(0), [frog, Seen::Monster { id: 1, at: Cell::new(0, 1), hp: 3 }]);
}

#[test]
fn the_dead_neither_see_nor_are_seen_from_the_turn_in_which_they_die() {
    let mut trial = Trial::new(
        r#"size = [3, 3]
        frog = [{at=[0,0], hp=1}, {at=[2,2], hp=1}, {at=[0,1]}]
        monster = [{at=[1,0], atk=1}, {at=[2,1], atk=1, bites=true, moves="patrol", route="D"}]
        item = [{at=[0,2]}]"#,
    );
    trial.play("RSD");
    assert_eq!(trial.cells(), [[0, 0], [2, 2], [0, 2]]);
    assert_eq!([trial.sees(0), trial.sees(1)], [[]; 2]);
    assert_eq!(trial.sees(2), [Seen::Monster { id: 1, at: Cell::new(2, 1), hp: 1 }]);
    assert_eq!(trial.play("DUS").sees(2), [Seen::Monster { id: 1, at: Cell::new(2, 2), hp: 1 }]);
    assert_eq!([trial.sees(0), trial.sees(1)], [[]; 2]);
}
