//! Seats that no person plays.
//!
//! An [`Agent`] is a bot, a script or another program. [`Autoplay`] puts one where a screen would
//! be: it takes a match's updates and gives its commands, the same in local and in hosted play.

use std::sync::Arc;

use crate::seat::{Absence, Command, Player, Update};
use crate::{Bot, Client, Game, Report, ReportOf};

/// What an agent does when its seat is asked for an action.
pub enum Answer<G: Game> {
    /// This action.
    Act(G::Action),
    /// None, as if the time had run out.
    Pass,
    /// It leaves the match.
    Leave,
}

/// Takes a sentence for whoever watches an agent.
pub type Notify<'a> = &'a mut dyn FnMut(String);

/// Chooses a seat's actions. It gets each report once, in order, with only that seat's view.
pub trait Agent<G: Game>: Send {
    /// The answer for the turn after `report`, or the reason why it cannot play on.
    fn answer(&mut self, report: &ReportOf<G>, notify: Notify) -> Result<Answer<G>, String>;

    /// A report that asked this seat, and whose next turn has been played already.
    fn recall(&mut self, report: &ReportOf<G>, _notify: Notify) -> Result<(), String> {
        self.answer(report, &mut drop).map(drop)
    }

    /// A report that does not ask this seat.
    fn watch(&mut self, _report: &ReportOf<G>) {}
}

/// Starts the agent for a seat of a game. A hosted seat learns the game only from the host.
pub type StartAgent<G> = Arc<dyn Fn(&G, usize) -> Result<Box<dyn Agent<G>>, String> + Send + Sync>;

/// Starts the [bot](crate::bot) of this name.
pub fn start_bot<G: Game>(name: &'static str, seed: u64) -> StartAgent<G> {
    Arc::new(move |game, seat| match crate::bot(game, name, seat, seed) {
        Ok(bot) => Ok(Box::new(bot)),
        Err(unknown) => Err(unknown.to_string()),
    })
}

impl<G: Game> Agent<G> for Box<dyn Bot<G>> {
    fn answer(&mut self, report: &ReportOf<G>, _: Notify) -> Result<Answer<G>, String> {
        Ok(Answer::Act(self.choose(report.turn + 1, &report.views[0], report.ledger.as_ref())))
    }

    fn watch(&mut self, report: &ReportOf<G>) {
        Bot::watch(&mut **self, report.turn + 1, &report.views[0], report.ledger.as_ref());
    }
}

impl<View: Clone, Ledger: Clone> Report<View, Ledger> {
    /// The report with only the view of `seat`. It must have every seat's view, or just that one.
    pub fn seen_by(&self, seat: usize) -> Self {
        let view = &self.views[if self.views.len() == 1 { 0 } else { seat }];
        Self {
            views: vec![view.clone()],
            ledger: self.ledger.clone(),
            asked: self.asked.clone(),
            ciphertext: Vec::new(),
            ..*self
        }
    }
}

/// What [`Autoplay`] has to say.
pub enum Reaction<G: Game> {
    /// For the match.
    Command(Command<G>),
    /// For whoever watches.
    Notice(String),
}

/// Plays a seat with an agent.
pub struct Autoplay<G: Game> {
    seat: usize,
    start: StartAgent<G>,
    agent: Option<Box<dyn Agent<G>>>,
    /// The last report, if it asks this seat. Only the next update tells whether it is in the past.
    unanswered: Option<ReportOf<G>>,
    players: Vec<Player>,
    is_attending: bool,
    has_left: bool,
}

impl<G: Game> Autoplay<G> {
    /// Plays `seat`, from the update that tells the game.
    pub fn new(seat: usize, start: StartAgent<G>) -> Self {
        let (agent, unanswered, players) = (None, None, Vec::new());
        Self { seat, start, agent, unanswered, players, is_attending: false, has_left: false }
    }

    /// Reacts to an update, which takes as long as the agent thinks.
    pub fn handle(
        &mut self,
        update: &Update<G>,
        react: &mut impl FnMut(Reaction<G>),
    ) -> Result<(), String> {
        let seat = self.seat;
        match (update, &mut self.agent) {
            _ if self.has_left => {}
            (Update::Seated { game, .. }, None) => self.agent = Some((self.start)(game, seat)?),
            (Update::Players(players), _) => self.players.clone_from(players),
            (Update::SafetyWords { confirmed: false, .. }, _) => {
                react(Reaction::Command(Command::ConfirmWords));
            }
            (Update::Absence(Some(absence)), _) => {
                self.vote(absence).map(Reaction::Command).into_iter().for_each(react);
            }
            (Update::Turn { report, .. }, Some(agent)) => {
                if let Some(past) = self.unanswered.take() {
                    agent.recall(&past, &mut |text| react(Reaction::Notice(text)))?;
                }
                if report.asked.contains(&seat) {
                    self.unanswered = Some(report.seen_by(seat));
                } else {
                    agent.watch(&report.seen_by(seat));
                }
            }
            (&Update::Choosing { turn, waiting_for, .. }, Some(agent)) => {
                // The agent has now had all of its past, so its time may start.
                if !std::mem::replace(&mut self.is_attending, true) {
                    react(Reaction::Command(Command::Attending(true)));
                }
                if let Some(report) = self.unanswered.take_if(|_| waiting_for.contains(seat)) {
                    let mut notify = |text| react(Reaction::Notice(format!("Turn {turn}: {text}")));
                    let answer = agent.answer(&report, &mut notify)?;
                    self.has_left = matches!(answer, Answer::Leave);
                    react(Reaction::Command(match answer {
                        Answer::Act(action) => Command::Act(turn, action),
                        Answer::Pass => Command::Pass(turn),
                        Answer::Leave => Command::Leave,
                    }));
                }
            }
            (&Update::Refused(turn), _) => {
                react(Reaction::Notice(format!(
                    "Turn {turn}: the rules ask for another kind of action, so seat {seat} passes"
                )));
                react(Reaction::Command(Command::Pass(turn)));
            }
            _ => {}
        }
        Ok(())
    }

    /// A remedy takes every vote, so a bot that the host runs votes as the first other player does.
    fn vote(&self, absence: &Absence) -> Option<Command<G>> {
        let is_host_bot = |player: &Player| player.profile.client == Client::HostBot;
        let mut others = self.players.iter().zip(&absence.votes);
        let remedy = others.find_map(|(player, vote)| vote.filter(|_| !is_host_bot(player)))?;
        let follows = is_host_bot(&self.players[self.seat]);
        (follows && absence.votes[self.seat] != Some(remedy)).then_some(Command::Vote(remedy))
    }
}
