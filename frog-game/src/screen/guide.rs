//! The rules in a few sentences, and which of them ended a match.

use serde::Serialize;

use super::names::{Names, list};
use super::scene::Scene;
use crate::Scenario;
use crate::memory::Memory;
use crate::scenario::{Secrecy, Sight};
use crate::text::counted;

/// What a newcomer needs to know of a scenario.
#[derive(Serialize)]
pub struct Guide {
    /// What to play for, in a line.
    pub goal: String,
    /// The rules, each after its topic.
    pub rules: Vec<(&'static str, String)>,
}

impl Guide {
    pub(super) fn new(scenario: &Scenario, names: &Names) -> Self {
        let turns = counted(scenario.turns as usize, "turn");
        let goal = format!("Most points in {turns} wins: hop onto items and into monsters.");
        let goals = goals(scenario, names).map(|(_, name, verb)| format!("{name} is {verb}"));
        let ends = goals.chain(["all frogs are dead".into(), "nothing is left".into()]);
        let reach = counted(scenario.radius.into(), "cell");
        let sight = match scenario.sight {
            Sight::Square => "around you",
            Sight::Lantern => "around you, but not past rock",
            Sight::Torch => "ahead, but not past rock",
        };
        let others = match scenario.ledger {
            Secrecy::Public => "Everybody's deeds and stats are public.",
            Secrecy::Sealed => "The others' deeds and scores are secret.",
        };
        let exits = if scenario.shuffle_portals { " Take one to learn its exit." } else { "" };
        let rules = vec![
            ("Turns", "All frogs move at once. Water and rock block them.".into()),
            ("Items", "Hop onto one to gain points, health (hp) or attack (atk).".into()),
            (
                "Strikes",
                "Hop into a monster: it loses your atk, and you lose its atk in health, on the \
                 last blow too. Defeating it earns its points. At 0 hp you are dead."
                    .into(),
            ),
            ("Bites", "Some monsters bite: stepping into you, they take their atk.".into()),
            ("Safe ground", "No monster enters it or bites there.".into()),
            ("Portals", format!("One leads to its other end, and may cost points.{exits}")),
            ("Sight", format!("You see {reach} {sight}. {others}")),
            ("The end", format!("After {turns}, or when {}. Ties share.", list(ends, "or"))),
        ];
        Self { goal, rules }
    }
}

/// The things that end the match: each one's number and name, and how it goes.
fn goals<'a>(
    scenario: &'a Scenario,
    names: &'a Names,
) -> impl Iterator<Item = (usize, &'a str, &'static str)> {
    let monsters = names.monster.iter().map(|name| (name, "defeated"));
    let things = monsters.chain(names.item.iter().map(|name| (name, "picked up"))).enumerate();
    things
        .filter(|&(number, _)| scenario.thing(number).goal())
        .map(|(number, (name, verb))| (number, name.as_str(), verb))
}

/// Why a match ended with this scene. Under a sealed ledger several causes may be possible, and
/// then it names them all.
pub(super) fn why_it_ended(names: &Names, scene: &Scene) -> String {
    let (memories, ledger) = (&scene.memories, scene.ledger.as_ref());
    let Some(Memory { scenario, turn, .. }) = memories.first() else { return String::new() };
    // A dead frog sees nothing, so its memory takes things for gone that are not.
    let witnesses = || memories.iter().filter(|memory| memory.is_alive() || ledger.is_some());
    let is_gone = |thing: usize| witnesses().any(|memory| memory.things[thing].hp == 0);
    let is_there = |thing: usize| {
        let in_view = |memory: &Memory| memory.things[thing].at.is_some_and(|at| memory.is_lit(at));
        if ledger.is_some() { !is_gone(thing) } else { memories.iter().any(in_view) }
    };
    let (any_alive, all_known) = match ledger {
        Some(ledger) => (ledger.frogs.iter().any(|frog| frog.hp > 0), true),
        None => (memories.iter().any(Memory::is_alive), memories.len() == scenario.frogs.len()),
    };
    let things = 0..scenario.monsters.len() + scenario.items.len();

    // Each cause that may hold, and whether it certainly does.
    let mut causes: Vec<(String, bool)> = goals(scenario, names)
        .filter(|&(thing, ..)| !is_there(thing))
        .map(|(thing, name, verb)| (format!("{name} was {verb}"), is_gone(thing)))
        .collect();
    if !any_alive {
        causes.push(("the last frog died".into(), all_known));
    }
    if causes.iter().all(|(_, certain)| !certain)
        && goals(scenario, names).next().is_none()
        && !things.is_empty()
        && !things.clone().any(is_there)
    {
        causes.push(("no monster or item was left".into(), things.clone().all(is_gone)));
    }
    if *turn >= scenario.turns {
        causes.push(("its last turn was played".into(), true));
    }
    let certain = causes.iter().find(|(_, certain)| *certain || causes.len() == 1);
    match certain {
        _ if !scene.is_last || causes.is_empty() => {
            format!("The match was ended early, after turn {turn}.")
        }
        Some((cause, _)) => format!("The match ended because {cause}."),
        None => {
            let causes = list(causes.iter().map(|(cause, _)| cause), "or");
            format!("The match ended out of your sight: {causes}.")
        }
    }
}
