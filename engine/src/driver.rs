//! A local match as a screen sees it: [updates](Update) out, [commands](Command) in.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use fhe_core::Progress;
use keygen::SeatSet;

use crate::agent::{Autoplay, Reaction, StartAgent};
use crate::seat::{Command, Update};
use crate::{Game, Local, Options};

/// What a [`Driver`] plays.
pub struct Lineup<G: Game> {
    /// The game.
    pub game: G,
    /// How it is computed.
    pub options: Options,
    /// Who plays each seat. `None` is the person at the screen, who has one seat at most.
    pub agents: Vec<Option<StartAgent<G>>>,
    /// Whether the match ends with an [`Update::Record`].
    pub records: bool,
}

/// The work that comes next.
enum Stage {
    Starting(Box<Options>),
    /// The agents have yet to see the last turn.
    Thinking,
    Choosing,
    /// The last turn was played since the clock was last read.
    Played {
        since: Duration,
    },
    Ending,
    Over,
}

/// Runs a [`Local`] match for one screen and any number of agents.
///
/// It has no clock: `now` is any time that only goes forward. To play again, make another.
pub struct Driver<G: Game> {
    game: G,
    records: bool,
    progress: Progress,
    local: Option<Local<G>>,
    agents: Vec<(usize, Autoplay<G>)>,
    person: Option<usize>,
    stage: Stage,
    updates: VecDeque<Update<G>>,
    /// By seat, the actions of the turn that is being chosen.
    actions: Vec<Option<G::Action>>,
    waiting_for: SeatSet,
    pace: Option<Duration>,
    shown_at: Duration,
}

impl<G: Game> Driver<G> {
    /// A match that has yet to make its keys.
    pub fn new(Lineup { game, options, agents, records }: Lineup<G>, progress: Progress) -> Self {
        let person = agents.iter().position(Option::is_none);
        let autoplay = |(seat, start): (_, Option<_>)| Some((seat, Autoplay::new(seat, start?)));
        let agents: Vec<_> = agents.into_iter().enumerate().filter_map(autoplay).collect();
        assert_eq!(agents.len() + person.iter().len(), game.seats(), "each seat needs a player");
        let mut driver = Self {
            actions: vec![None; game.seats()],
            game,
            records,
            progress,
            local: None,
            agents,
            person,
            stage: Stage::Starting(options.into()),
            updates: VecDeque::new(),
            waiting_for: SeatSet::default(),
            pace: None,
            shown_at: Duration::ZERO,
        };
        driver.updates.push_back(driver.seated(String::new()));
        driver
    }

    /// Takes a command from the screen.
    pub fn command(&mut self, command: Command<G>) {
        match (command, self.person) {
            (Command::Pace(pace), _) => self.pace = pace,
            (Command::Leave, _) => self.end(),
            (command, Some(seat)) => {
                if let Err(turn) = self.take(seat, command) {
                    self.updates.push_back(Update::Refused(turn));
                }
            }
            (_, None) => {}
        }
    }

    /// Gives the next update, after any work that it takes. `None` means that nothing happens
    /// until a command comes or [`wake_in`](Self::wake_in) has passed.
    pub fn poll(&mut self, now: Duration) -> Option<Update<G>> {
        while self.updates.is_empty() && self.wake_in(now) == Some(Duration::ZERO) {
            let is_playing = matches!(self.stage, Stage::Starting(_) | Stage::Choosing);
            if let Err(error) = self.advance(now) {
                self.stage = Stage::Over;
                self.updates.push_back(Update::Failed(error.to_string()));
            } else if is_playing {
                // Only the next call can tell how long that took.
                break;
            }
        }
        self.updates.pop_front()
    }

    /// How long until there is work, unless that takes a command.
    pub fn wake_in(&self, now: Duration) -> Option<Duration> {
        match self.stage {
            Stage::Over => None,
            Stage::Choosing if !self.waiting_for.is_empty() => None,
            Stage::Choosing if self.asked_person().is_none() => {
                Some(self.shown_at.saturating_add(self.pace?).saturating_sub(now))
            }
            _ => Some(Duration::ZERO),
        }
    }

    /// Whether the match has given its last update.
    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Over) && self.updates.is_empty()
    }

    fn advance(&mut self, now: Duration) -> Result<(), Box<dyn std::error::Error>> {
        match std::mem::replace(&mut self.stage, Stage::Played { since: now }) {
            Stage::Starting(options) => {
                // An agent that cannot start fails before any key is made.
                self.tell_agents(&self.seated(String::new()))?;
                let start = if self.records { Local::recorded } else { Local::start };
                let local = start(self.game.clone(), *options, self.progress.clone())?;
                self.updates.push_back(self.seated(local.protection()));
                self.local = Some(local);
            }
            Stage::Played { since } => self.show_turn(now, now.saturating_sub(since))?,
            Stage::Thinking => {
                self.stage = Stage::Choosing;
                self.tell_agents(&self.choosing(self.waiting_for))?;
                if !self.waiting_for.is_empty() && matches!(self.stage, Stage::Choosing) {
                    self.local_mut().prepare()?;
                }
            }
            Stage::Choosing => {
                let asked = self.local().report().asked.iter();
                let actions: Vec<_> = asked.map(|&seat| self.actions[seat].clone()).collect();
                self.local_mut().play_some(&actions)?;
            }
            Stage::Ending | Stage::Over => {
                self.stage = Stage::Over;
                self.agents.clear();
                let Some(local) = &mut self.local else { return Ok(()) };
                let scores = local.scores()?;
                self.updates.extend(local.record().cloned().map(Arc::new).map(Update::Record));
                self.updates.push_back(Update::Scores(scores));
            }
        }
        Ok(())
    }

    fn show_turn(&mut self, now: Duration, took: Duration) -> Result<(), String> {
        let report = self.local().report().clone();
        self.waiting_for = report.asked.iter().copied().collect();
        let actions = std::mem::replace(&mut self.actions, vec![None; self.game.seats()]);
        let turn = Update::Turn { report, actions, late: SeatSet::default(), took };
        self.tell_agents(&turn)?;
        self.updates.push_back(turn);
        self.shown_at = now;
        if self.local().is_over() {
            self.stage = Stage::Ending;
        } else {
            // The person thinks while the agents do.
            self.updates.push_back(self.choosing(self.asked_person().into_iter().collect()));
            self.stage = Stage::Thinking;
        }
        Ok(())
    }

    fn tell_agents(&mut self, update: &Update<G>) -> Result<(), String> {
        for index in 0..self.agents.len() {
            let mut next = Some(update.clone());
            while let Some(update) = next.take().filter(|_| !matches!(self.stage, Stage::Ending)) {
                let (seat, agent) = &mut self.agents[index];
                let (seat, mut reactions) = (*seat, Vec::new());
                agent.handle(&update, &mut |reaction| reactions.push(reaction))?;
                for reaction in reactions {
                    match reaction {
                        Reaction::Notice(text) => self.updates.push_back(Update::Notice(text)),
                        Reaction::Command(Command::Leave) => self.end(),
                        Reaction::Command(command) => {
                            next = self.take(seat, command).err().map(Update::Refused);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes an action or a pass, if it is the first of `seat` for this turn. An error is the turn
    /// of an action that is refused.
    fn take(&mut self, seat: usize, command: Command<G>) -> Result<(), u32> {
        let (turn, action) = match command {
            Command::Act(turn, action) => (turn, Some(action)),
            Command::Pass(turn) => (turn, None),
            _ => return Ok(()),
        };
        if self.waiting_for.contains(seat) && turn == self.local().report().turn + 1 {
            if action.as_ref().is_some_and(|action| self.local().check(seat, action).is_err()) {
                return Err(turn);
            }
            self.actions[seat] = action;
            self.waiting_for = self.waiting_for.without(seat);
        }
        Ok(())
    }

    fn end(&mut self) {
        if !matches!(self.stage, Stage::Over) {
            self.stage = Stage::Ending;
        }
    }

    fn asked_person(&self) -> Option<usize> {
        self.person.filter(|seat| self.local().report().asked.contains(seat))
    }

    fn seated(&self, protection: String) -> Update<G> {
        Update::Seated { game: self.game.clone(), seat: self.person, protection, terms: None }
    }

    fn choosing(&self, waiting_for: SeatSet) -> Update<G> {
        Update::Choosing { turn: self.local().report().turn + 1, waiting_for, time_left: None }
    }

    fn local(&self) -> &Local<G> {
        self.local.as_ref().expect("the match has started")
    }

    fn local_mut(&mut self) -> &mut Local<G> {
        self.local.as_mut().expect("the match has started")
    }
}
