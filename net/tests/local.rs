//! The local driver, and agents on the line to a match.

use std::sync::Arc;
use std::time::Duration;

use fhe_core::BackendName;
use frog_engine::agent::{Autoplay, Reaction, start_bot};
use frog_engine::driver::{Driver, Lineup};
use frog_engine::seat::{Absence, Command, Player, Remedy, Update};
use frog_engine::{Client, Options, SeatSet};
use frog_game::{FrogGame, Move, Scenario};
use frog_net::{LocalMatch, Occupant};

fn game() -> FrogGame {
    let text = "turns = 3\nsize = [6, 6]\nfrog = [{ at = [0, 0] }, { at = [5, 5] }]";
    Arc::new(Scenario::parse(text, "lawn", None).unwrap()).into()
}

fn clear() -> Options {
    Options { backend: BackendName::Clear, ..Options::default() }
}

#[test]
fn bots_wait_for_their_watcher_and_keep_its_pace() {
    let agents = vec![Some(start_bot("random", 1)); 2];
    let lineup = Lineup { game: game(), options: clear(), agents, records: false };
    let mut driver = Driver::new(lineup, Arc::new(|_, _| ()));
    let mut turns_at = |second, command: Option<_>| {
        command.into_iter().for_each(|command| driver.command(command));
        let (now, mut turns) = (Duration::from_secs(second), Vec::new());
        loop {
            match driver.poll(now) {
                Some(Update::Turn { report, .. }) => turns.push(report.turn),
                None if driver.wake_in(now) != Some(Duration::ZERO) => return turns,
                _ => {}
            }
        }
    };
    assert_eq!(turns_at(0, None), [0]);
    assert!(turns_at(100, None).is_empty());
    assert_eq!(turns_at(100, Some(Command::Pace(Some(Duration::from_secs(5))))), [1]);
    assert!(turns_at(104, None).is_empty());
    assert!(turns_at(200, Some(Command::Pace(None))).is_empty());
    assert_eq!(turns_at(200, Some(Command::Pace(Some(Duration::ZERO)))), [2, 3]);
    assert!(driver.is_over());
}

#[test]
fn only_a_persons_first_action_for_the_turn_counts_and_a_match_is_played_again() {
    let mut line = LocalMatch::new(game(), clear(), Occupant::against(|_| "random", 2)).spawn();
    let mut own_actions = Vec::new();
    let mut ends = 0;
    while ends < 2 {
        let commands = match line.updates.blocking_recv().unwrap() {
            Update::Choosing { turn: 1, .. } => {
                vec![
                    Command::Act(7, Move::Up),
                    Command::Act(1, Move::Down),
                    Command::Act(1, Move::Up),
                ]
            }
            Update::Choosing { .. } => vec![Command::Leave],
            Update::Turn { actions, .. } => {
                own_actions.push(actions[0]);
                continue;
            }
            Update::Scores(_) => {
                ends += 1;
                vec![Command::PlayAgain]
            }
            _ => continue,
        };
        commands.into_iter().for_each(|command| assert!(line.commands.send(command).is_ok()));
    }
    assert_eq!(own_actions, [None, Some(Move::Down), None, Some(Move::Down)]);
}

#[test]
fn a_hosts_bot_votes_as_the_people_do_and_no_other_bot_votes() {
    let vote_of = |client, votes: [Option<Remedy>; 4]| {
        let mut players = vec![Player::default(); 4];
        (players[0].profile.client, players[1].profile.client) = (Client::HostBot, client);
        let (seats, votes) = (SeatSet::single(3), votes.into());
        let absence = Absence { seats, host: false, may_drop: true, votes };
        let (mut bot, mut cast) = (Autoplay::<FrogGame>::new(1, start_bot("random", 1)), None);
        for update in [Update::Players(players), Update::Absence(Some(absence))] {
            let mut react = |reaction| {
                if let Reaction::Command(Command::Vote(remedy)) = reaction {
                    cast = Some(remedy);
                }
            };
            bot.handle(&update, &mut react).unwrap();
        }
        cast
    };
    let (end, drop) = (Some(Remedy::End), Some(Remedy::Drop));
    assert_eq!(vote_of(Client::HostBot, [end, end, drop, None]), drop);
    assert_eq!(vote_of(Client::HostBot, [end, None, None, None]), None);
    assert_eq!(vote_of(Client::Own, [end, None, end, None]), None);
}
