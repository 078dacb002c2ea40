//! Matches of bots, dead players and replays.

use serde_json::{Value, json};

use super::*;
use crate::screen::Frames;

const DEADLY: &str = "size = [5, 2]\nturns = 4\nfrog = [{ at = [0, 0] }, { at = [4, 1] }]
    monster = [{ at = [1, 0], hp = 9, atk = 9 }]\n";

impl Sitting {
    /// The pace that the match is given now, in milliseconds.
    fn pace(&mut self) -> Option<u128> {
        match self.commands(0).pop() {
            Some(Command::Pace(pace)) => pace.map(|pace| pace.as_millis()),
            _ => panic!("the match was given no pace"),
        }
    }
}

#[test]
fn bots_play_only_while_they_are_watched_and_at_the_watchers_pace() {
    let mut sitting = Sitting::seated(CORRIDOR, None, None);
    assert_eq!(sitting.pace(), Some(300));
    let orders = [
        (Order::Speed(1), Some(150)),
        (Order::TogglePause, None),
        (Order::Skip, Some(0)),
        (Order::Speed(-9), Some(600)),
    ];
    for (order, pace) in orders {
        sitting.order(order);
        assert_eq!(sitting.pace(), pace);
    }
    sitting.model.attend(false, sitting.now);
    assert_eq!(sitting.pace(), None);
}

#[test]
fn a_dead_frog_passes_by_itself_unless_that_would_give_it_away() {
    let hosted = Some(Terms::default());
    for (ledger, terms, played) in
        [("sealed", None, "rsss"), ("public", hosted, "rsss"), ("sealed", hosted, "r")]
    {
        let mut sitting =
            Sitting::seated(&format!("ledger = '{ledger}'\n{DEADLY}"), Some(0), terms);
        sitting.type_in("r");
        assert_eq!(sitting.run(), played);
        if !sitting.model.is_over() {
            sitting.type_in("d");
            assert_eq!(sitting.run(), "s");
            sitting.order(Order::Skip);
            assert_eq!(sitting.run(), "ss");
        }
    }
}

#[test]
fn a_replay_plays_steps_and_seeks_and_gives_the_scores_back() {
    let mut sitting = Sitting::new(&format!("turns = 3\n{CORRIDOR}"));
    sitting.play("rrr");
    let mut frames = Frames::default();
    let mut frame = |sitting: &Sitting| -> Value {
        serde_json::from_str(&frames.next(&sitting.model, sitting.now)).unwrap()
    };
    frame(&sitting);

    sitting.order(Order::WatchReplay);
    let start = frame(&sitting);
    assert_eq!((&start["turn"], &start["outcome"]), (&json!(0), &Value::Null));
    assert_eq!(start["memories"].as_array().unwrap().len(), 2);
    let unseen_imp = json!({ "kind": "monster", "id": 0, "at": [4, 0], "hp": 1 });
    assert!(start["everything"].as_array().unwrap().contains(&unseen_imp));

    sitting.commands(300);
    let played = frame(&sitting);
    assert_eq!((&played["turn"], &played["setting"]), (&json!(1), &Value::Null));
    sitting.order(Order::Seek(99));
    assert_eq!(sitting.model.status(), "Frog 0 wins");
    assert!(!frame(&sitting)["everything"].as_array().unwrap().contains(&unseen_imp));
    sitting.order(Order::Step(-3));
    sitting.commands(9000);
    let rewound = frame(&sitting);
    assert!(rewound["setting"].is_object(), "a page must forget the fog of later turns");
    assert_eq!((&rewound["memories"], &rewound["log"]), (&start["memories"], &start["log"]));

    sitting.order(Order::CloseReplay);
    assert_eq!(sitting.model.status(), "You win!");
}

#[test]
fn another_match_starts_afresh_unless_the_line_has_closed() {
    let mut sitting = Sitting::new(&format!("turns = 2\n{CORRIDOR}"));
    sitting.play("rr");
    sitting.order(Order::PlayAgain);
    assert!(matches!(sitting.commands(0)[..], [Command::Pace(None), Command::PlayAgain]));
    let game = sitting.local.game().clone();
    sitting.tell(Update::Seated { game, seat: Some(0), protection: String::new(), terms: None });
    assert!(sitting.log().is_empty() && sitting.model.outcome().is_none());
    assert_eq!(sitting.pace(), Some(300));

    sitting.end();
    sitting.model.close(sitting.now);
    assert!(!sitting.model.outcome().unwrap().may_play_again);
}
