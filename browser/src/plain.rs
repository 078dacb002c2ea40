//! A screen for any game. `web/src/player/plain.js` draws its frames.

use std::collections::VecDeque;
use std::time::Duration;

use frog_engine::seat::{Absence, Command, Player, Presence, Remedy, Update};
use frog_engine::{Game, ReportOf, SeatSet, Terms, Verdict, listed, printable};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Screen;

/// What a person asks of a [`Plain`] screen.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// An action, as it is typed.
    Act(String),
    ConfirmWords,
    Vote(Remedy),
    Leave,
    PlayAgain,
}

/// Shows the lobby, the seat's view as JSON and as text, and the end. It takes actions as text.
pub struct Plain<G: Game> {
    table: Option<Table<G>>,
    commands: VecDeque<Command<G>>,
}

/// What is known of one match.
struct Table<G: Game> {
    game: G,
    seat: usize,
    terms: Terms,
    report: Option<ReportOf<G>>,
    news: News,
}

#[derive(Default)]
struct News {
    players: Vec<Player>,
    absence: Option<Absence>,
    words: Option<(String, bool)>,
    work: Option<(&'static str, f32)>,
    waiting_for: SeatSet,
    has_acted: bool,
    deadline: Option<Duration>,
    /// The last notice, or why the last action was not played.
    alert: Option<String>,
    scores: Option<Vec<u32>>,
    verdict: Option<Verdict>,
    is_leaving: bool,
    wants_rematch: bool,
}

impl<G: Game> Default for Plain<G> {
    fn default() -> Self {
        Self { table: None, commands: VecDeque::new() }
    }
}

impl<G: Game> Screen for Plain<G> {
    type Game = G;
    type Order = Order;

    fn apply(&mut self, update: Update<G>, now: Duration) {
        match (update, &mut self.table) {
            (Update::Seated { game, seat: Some(seat), terms: Some(terms), .. }, table) => {
                table.take_if(|table| table.news.verdict.is_some());
                table.get_or_insert(Table {
                    game,
                    seat,
                    terms,
                    report: None,
                    news: News::default(),
                });
                self.commands.push_back(Command::Attending(true));
            }
            (Update::Turn { report, .. }, Some(table)) => {
                let news = &mut table.news;
                (news.waiting_for, news.has_acted) = Default::default();
                (news.work, news.deadline, news.alert) = Default::default();
                table.report = Some(report);
            }
            (update, Some(table)) => table.news.learn(update, now),
            (_, None) => {}
        }
    }

    fn order(&mut self, order: Order, _: Duration) {
        let Some(table) = &mut self.table else { return };
        match table.command(order) {
            Ok(command) => self.commands.push_back(command),
            Err(cause) => table.news.alert = Some(printable(&cause)),
        }
    }

    fn poll(&mut self, _: Duration) -> Option<Command<G>> {
        self.commands.pop_front()
    }

    fn frame(&mut self, now: Duration) -> String {
        json!(self.table.as_ref().map(|table| table.frame(now))).to_string()
    }
}

impl News {
    fn learn<G: Game>(&mut self, update: Update<G>, now: Duration) {
        match update {
            Update::Players(players) => self.players = players,
            Update::Absence(absence) => self.absence = absence,
            Update::SafetyWords { words, confirmed } => self.words = Some((words, confirmed)),
            Update::Progress { work, done } => self.work = (done < 1.0).then_some((work, done)),
            Update::Choosing { waiting_for, time_left, .. } => {
                (self.waiting_for, self.deadline) = (waiting_for, time_left.map(|left| now + left));
            }
            Update::Refused(_) => {
                self.has_acted = false;
                self.alert = Some("The rules ask for another kind of action in this turn".into());
            }
            Update::Notice(text) | Update::Failed(text) => self.alert = Some(printable(&text)),
            Update::Scores(scores) => {
                (self.scores, self.waiting_for) = (Some(scores), SeatSet::EMPTY)
            }
            Update::Verdict(verdict) => {
                (self.work, self.absence, self.waiting_for) = Default::default();
                self.scores = verdict.scores.clone().or(self.scores.take());
                self.verdict = Some(verdict);
            }
            Update::Seated { .. } | Update::Turn { .. } | Update::Record(_) => {}
        }
    }
}

impl<G: Game> Table<G> {
    fn command(&mut self, order: Order) -> Result<Command<G>, String> {
        Ok(match order {
            Order::Act(text) => {
                let report = self.report.as_ref().filter(|_| self.may_act());
                let report = report.ok_or("No action is asked of you now")?;
                let action = text.trim().parse::<G::Action>().map_err(|cause| cause.to_string())?;
                let (view, ledger) = (&report.views[0], report.ledger.as_ref());
                self.game.objection(&action, view, ledger).map_or(Ok(()), Err)?;
                (self.news.has_acted, self.news.alert) = (true, None);
                Command::Act(report.turn + 1, action)
            }
            Order::ConfirmWords => Command::ConfirmWords,
            Order::Vote(remedy) => Command::Vote(remedy),
            Order::Leave => {
                self.news.is_leaving = true;
                Command::Leave
            }
            Order::PlayAgain => {
                self.news.wants_rematch = true;
                Command::PlayAgain
            }
        })
    }

    fn may_act(&self) -> bool {
        self.news.waiting_for.contains(self.seat) && !self.news.has_acted && !self.news.is_leaving
    }

    fn name(&self, seat: usize) -> String {
        let player = self.news.players.get(seat);
        player.map_or_else(|| self.game.seat_name(seat), |player| player.profile.name.clone())
    }

    fn status(&self) -> String {
        let news = &self.news;
        let names = |seats: SeatSet| listed(seats.iter().map(|seat| self.name(seat)));
        let others = news.waiting_for.without(self.seat);
        match (&news.verdict, &news.absence, news.work) {
            _ if news.wants_rematch => "Waiting for the next match".into(),
            (Some(verdict), ..) => verdict.sentence(|seat| self.name(seat)),
            (_, Some(absence), _) if absence.host => "Waiting for the host".into(),
            (_, Some(absence), _) => format!("Waiting for {} to connect", names(absence.seats)),
            _ if news.is_leaving => "Leaving. Keep this open until that is done".into(),
            _ if self.may_act() => "Your turn".into(),
            (.., Some((work, done))) => format!("{work}: {:.0}%", 100.0 * done),
            _ if news.scores.is_some() => "These scores are unchecked".into(),
            _ if matches!(news.words, Some((_, false))) => "Compare the safety words".into(),
            _ if !others.is_empty() => format!("Waiting for {}", names(others)),
            _ if self.report.is_none() => "Waiting for the others".into(),
            _ => "Computing the turn".into(),
        }
    }

    fn frame(&self, now: Duration) -> Value {
        let Self { game, seat, terms, report, news } = self;
        let is_over = news.scores.is_some() || news.verdict.is_some();
        let caveats =
            news.players.iter().flat_map(|player| player.profile.caveats(&player.profile.name));
        let sentences = terms.sentences().into_iter().chain(caveats.map(|caveat| caveat + "."));
        let stays =
            |player: &&Player| !matches!(player.presence, Presence::Left | Presence::Dropped);
        let remedies = news.absence.iter().flat_map(|absence| {
            [Remedy::End].into_iter().chain(absence.may_drop.then_some(Remedy::Drop))
        });
        let turn = report.as_ref().map(|report| {
            let (view, ledger) = (&report.views[0], &report.ledger);
            let text = game.describe(view, ledger.as_ref());
            json!({ "number": report.turn, "view": view, "ledger": ledger, "text": text })
        });
        let deadline = news.deadline.filter(|_| self.may_act() && news.absence.is_none());
        json!({
            "seat": seat,
            "help": game.help(),
            "terms": sentences.collect::<Vec<_>>(),
            "players": news.players,
            "words": news.words,
            "turn": turn,
            "status": self.status(),
            "alert": news.alert,
            "progress": news.work.map(|(_, done)| done),
            "may_act": self.may_act(),
            "seconds_left": deadline.map(|deadline| deadline.saturating_sub(now).as_secs_f64()),
            "remedies": remedies.collect::<Vec<_>>(),
            "leaving_means": (!is_over && !news.is_leaving)
                .then(|| terms.leaving(news.players.iter().filter(stays).count())),
            "scores": news.scores,
            "may_play_again": news.verdict.is_some() && !news.wants_rematch,
        })
    }
}
