//! Keys and walks.

use fhe_core::Cell;

use super::*;

const FIELD: &str =
    "size = [9, 4]\nradius = 1\nfrog = [{ at = [0, 0] }]\nitem = [{ at = [8, 3] }]\n";

#[test]
fn keys_within_one_slow_turn_are_played_in_order() {
    let mut sitting = Sitting::new(FIELD);
    sitting.type_in("rdr");
    assert_eq!(sitting.model.waiting_moves().0, [Move::Down, Move::Right]);
    assert_eq!(sitting.run(), "rdr");
}

#[test]
fn a_key_too_many_is_refused_in_words() {
    let mut sitting = Sitting::new(FIELD);
    sitting.type_in("rrrrdd");
    assert_eq!(sitting.news(), "Only 4 moves can wait, so the last key was dropped");
    assert_eq!(sitting.run(), "rrrrd");
}

#[test]
fn a_held_key_leaves_nothing_waiting() {
    let mut sitting = Sitting::new(FIELD);
    (0..9).for_each(|_| sitting.order(Order::Hold(Move::Right)));
    assert_eq!(sitting.run(), "r");
}

#[test]
fn danger_drops_the_waiting_moves_and_says_so() {
    let dangers = [
        ("monster = [{ name = 'Imp', at = [3, 1] }]", "rr", "Imp came into sight"),
        ("monster = [{ at = [1, 0], atk = 1 }]", "r", "you were hurt"),
        ("portal = [{ ends = [[2, 0], [5, 2]] }]", "rr", "you took a portal"),
    ];
    for (danger, played, cause) in dangers {
        let mut sitting = Sitting::new(&format!("{FIELD}{danger}"));
        sitting.type_in("rrrr");
        assert_eq!(sitting.run(), played);
        assert_eq!(sitting.news(), format!("Waiting moves dropped: {cause}"));
    }
}

#[test]
fn a_waiting_hop_never_becomes_a_strike() {
    let crab = "monster = [{ name = 'Crab', at = [1, 1], moves = 'patrol', route = 'U' }]";
    let mut sitting = Sitting::new(&format!("{FIELD}{crab}"));
    sitting.type_in("sr");
    assert_eq!(sitting.run(), "s");
    assert_eq!(sitting.news(), "Waiting moves dropped: Crab stepped into your way");
}

#[test]
fn a_walk_goes_around_rock_and_portals_until_it_is_cancelled() {
    let walls = "terrain = [{ kind = 'rock', x = '0001', y = '00' }]\nportal = [{ ends = [[1, 1], [7, 0]] }]";
    let mut sitting = Sitting::new(&format!("{FIELD}{walls}"));
    sitting.order(Order::Walk(Cell::new(2, 0)));
    assert_eq!(sitting.run(), "ddrruu");
    sitting.order(Order::Walk(Cell::new(5, 0)));
    sitting.order(Order::Cancel);
    assert_eq!(sitting.run(), "");
}

#[test]
fn a_walk_starts_where_the_move_under_way_ends() {
    let mut sitting = Sitting::new(FIELD);
    sitting.type_in("d");
    sitting.order(Order::Walk(Cell::new(2, 1)));
    assert_eq!(sitting.run(), "drr");
}

#[test]
fn a_cell_that_cannot_be_reached_costs_no_turn() {
    let mut sitting = Sitting::new(&format!("{FIELD}terrain = [{{ kind = 'water', x = '0001' }}]"));
    for (x, why) in [(1, "cannot enter water"), (2, "no way there"), (99, "no way there")] {
        sitting.order(Order::Walk(Cell::new(x, 0)));
        assert_eq!(sitting.run(), "");
        assert!(sitting.news().contains(why), "{}", sitting.news());
    }
}
