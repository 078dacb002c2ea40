//! The fog, the log, and why a match ended.

use fhe_core::Cell;

use super::*;
use crate::Seen;
use crate::memory::{Fog, STALE_AFTER};

impl Sitting {
    fn fog(&self, x: u16, y: u16) -> Fog {
        self.model.scene().memories[0].fog(Cell::new(x, y))
    }

    fn remembered(&self) -> Vec<(Seen, u32)> {
        self.model.scene().memories[0].sightings().map(|it| (it.thing, it.turn)).collect()
    }
}

#[test]
fn a_cell_is_lit_then_remembered_then_stale() {
    let mut sitting = Sitting::new(CORRIDOR);
    assert_eq!([sitting.fog(0, 1), sitting.fog(3, 0)], [Fog::Lit, Fog::Unseen]);
    sitting.play("r");
    sitting.play(&"s".repeat(STALE_AFTER as usize - 2));
    assert_eq!(sitting.fog(0, 1), Fog::Remembered);
    sitting.play("s");
    assert_eq!(sitting.fog(0, 1), Fog::Stale);
    assert_eq!(sitting.remembered()[0], (Seen::Item { id: 0, at: Cell::new(0, 1) }, 0));
}

#[test]
fn a_torch_lights_where_the_frog_last_aimed() {
    let mut sitting = Sitting::new(&format!("sight = 'torch'\n{CORRIDOR}"));
    assert_eq!([sitting.fog(1, 1), sitting.fog(2, 0)], [Fog::Lit, Fog::Unseen]);
    sitting.play("rs");
    assert_eq!([sitting.fog(3, 0), sitting.fog(1, 0)], [Fog::Lit, Fog::Remembered]);
}

#[test]
fn a_monster_is_remembered_in_one_place_only() {
    let mut sitting = Sitting::new(
        "size = [9, 2]\nradius = 1\nfrog = [{ at = [2, 0] }]
        monster = [{ at = [1, 1], moves = 'patrol', route = 'R' }]",
    );
    sitting.play("s");
    assert_eq!(sitting.remembered(), [(Seen::Monster { id: 0, at: Cell::new(2, 1), hp: 1 }, 1)]);
    sitting.play("ss");
    assert_eq!(sitting.remembered(), [], "its last cell is lit and empty");
}

#[test]
fn the_log_tells_the_same_story_under_both_ledgers() {
    for ledger in ["sealed", "public"] {
        let portal = "portal = [{ ends = [[3, 1], [6, 0]], toll = 3 }]";
        let mut sitting = Sitting::new(&format!("ledger = '{ledger}'\n{CORRIDOR}{portal}"));
        sitting.play("rrrd");
        let story = [
            "You picked up Fly",
            "You gained 2 points",
            "You spotted Imp",
            "You defeated Imp",
            "You lost 1 hp",
            "You took a portal, and paid a toll of 2 points",
            "You lost 2 points",
        ];
        assert_eq!(sitting.log(), story);
        assert_eq!(sitting.model.scene().stats(Some(0), 1).is_some(), ledger == "public");
    }
}

#[test]
fn a_sealed_log_names_what_a_torch_shows_and_no_more() {
    let dark = |monster: &str, letters| {
        let mut sitting = Sitting::new(&format!(
            "size = [5, 5]\nsight = 'torch'\nfrog = [{{ at = [2, 2] }}]\nitem = [{{ at = [0, 0] }}]
            monster = [{{ name = 'Bat', atk = 1, bites = true, moves = 'patrol', {monster} }}]"
        ));
        sitting.play(letters);
        sitting.news()
    };
    assert_eq!(
        dark("at = [2, 1], route = 'D'", "s"),
        "You got bitten from the dark. You lost 1 hp."
    );
    assert_eq!(dark("at = [2, 3], route = 'U'", "s"), "You got bitten by Bat. You lost 1 hp.");
    assert_eq!(
        dark("at = [2, 1], route = 'D', points = 1", "u"),
        "You defeated something in the dark. You lost 1 hp. You gained 1 point."
    );
}

#[test]
fn the_end_is_explained() {
    let endings = [
        ("turns = 1\nitem = [{ at = [3, 1] }]", "its last turn was played"),
        (
            "item = [{ name = 'Cup', at = [1, 0], goal = true }, { at = [3, 1] }]",
            "Cup was picked up",
        ),
        ("monster = [{ name = 'King', at = [1, 0], goal = true }]", "King was defeated"),
        ("monster = [{ at = [1, 0], hp = 9, atk = 9 }]", "the last frog died"),
        ("item = [{ at = [1, 0] }]", "no monster or item was left"),
    ];
    for ledger in ["sealed", "public"] {
        for (things, cause) in endings {
            let text =
                format!("size = [4, 2]\nledger = '{ledger}'\nfrog = [{{ at = [0, 0] }}]\n{things}");
            let mut sitting = Sitting::new(&text);
            sitting.play("r");
            let reason = sitting.model.outcome().unwrap().reason;
            assert_eq!(reason, format!("The match ended because {cause}."), "{ledger}");
        }
    }
}

#[test]
fn an_end_out_of_sight_is_told_as_far_as_it_follows() {
    let text = "size = [9, 2]\nradius = 1\nfrog = [{ at = [0, 0] }, { at = [7, 0] }]
        item = [{ name = 'Cup', at = [8, 0], goal = true }, { name = 'Key', at = [8, 1], goal = true }]";
    let mut stopped = Sitting::seated(text, Some(0), Some(Terms::default()));
    stopped.end();
    assert_eq!(stopped.model.outcome().unwrap().reason, "The match was ended early, after turn 0.");

    let mut sitting = Sitting::seated(text, Some(0), Some(Terms::default()));
    sitting.local.play(&[Move::Stay, Move::Right]).unwrap();
    sitting.report(Some(Move::Stay), SeatSet::EMPTY);
    let reason = "The match ended out of your sight: Cup was picked up or Key was picked up.";
    assert_eq!(sitting.model.outcome().unwrap().reason, reason);
}

#[test]
fn leaving_a_local_match_speaks_of_no_shares_and_names_no_winner() {
    let mut sitting = Sitting::new(CORRIDOR);
    sitting.play("rr");
    assert_eq!(
        sitting.model.leaving_means(),
        Some("If you leave, this match ends without a winner.")
    );
    sitting.order(Order::Leave);
    assert!(matches!(sitting.commands(0)[..], [Command::Leave]));
    sitting.end();
    let outcome = sitting.model.outcome().unwrap();
    assert_eq!(outcome.headline, "You left the match");
    assert!(
        outcome.ranking.iter().map(|rank| (rank.points, rank.place)).eq([(2, None), (0, None)])
    );
}
