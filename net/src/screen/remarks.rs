//! What a match says on standard error, beside its turns and its scores.

use frog_engine::seat::{Absence, Player, Presence, Remedy, Update};
use frog_engine::{Game, SeatSet, Terms, Verdict, listed};

use crate::console::{done_waiting, note, waiting};

/// Who plays what, as far as the updates have told.
pub(crate) struct Roster<G> {
    pub(crate) game: Option<G>,
    /// The seat that this process steers.
    pub(crate) seat: Option<usize>,
    /// `None` in local play.
    pub(crate) terms: Option<Terms>,
    players: Vec<Player>,
}

impl<G: Game> Roster<G> {
    pub(crate) fn new() -> Self {
        Self { game: None, seat: None, terms: None, players: Vec::new() }
    }

    pub(crate) fn learn(&mut self, update: &Update<G>) {
        match update {
            Update::Seated { game, seat, terms, .. } => {
                (self.game, self.seat, self.terms) = (Some(game.clone()), *seat, *terms);
            }
            Update::Players(players) => self.players.clone_from(players),
            _ => {}
        }
    }

    pub(crate) fn name(&self, seat: usize) -> String {
        let given = self.players.get(seat).map(|player| player.profile.name.clone());
        let own = || self.game.as_ref().map(|game| game.seat_name(seat));
        given.or_else(own).unwrap_or_else(|| format!("Seat {seat}"))
    }

    pub(crate) fn names(&self, seats: SeatSet) -> String {
        listed(seats.iter().map(|seat| self.name(seat)))
    }

    /// The seats whose presence is one of these.
    fn with(&self, presences: &[Presence]) -> SeatSet {
        (0..self.players.len()).filter(|&s| presences.contains(&self.players[s].presence)).collect()
    }

    /// What leaving would mean now.
    pub(crate) fn leaving(&self) -> &'static str {
        let gone = self.with(&[Presence::Left, Presence::Dropped]);
        self.terms.map_or("If you leave, the match ends and the scores are opened.", |terms| {
            terms.leaving(self.players.len() - gone.len())
        })
    }

    /// The verdict as an error, unless the program should exit with 0.
    pub(crate) fn judge(&self, verdict: &Verdict) -> anyhow::Result<()> {
        anyhow::ensure!(verdict.is_success(), verdict.sentence(|seat| self.name(seat)));
        Ok(())
    }
}

/// Says what each update means to a person, and names every wait.
pub(crate) struct Remarks<G> {
    pub(crate) roster: Roster<G>,
    protection: String,
    words: String,
    caveats: Vec<String>,
    absence: Option<Absence>,
}

impl<G: Game> Remarks<G> {
    pub(crate) fn new() -> Self {
        let (protection, words, caveats) = Default::default();
        Self { roster: Roster::new(), protection, words, caveats, absence: None }
    }

    pub(crate) fn tell(&mut self, update: &Update<G>) {
        let (had_terms, before) = (self.roster.terms.is_some(), self.roster.players.clone());
        self.roster.learn(update);
        let roster = &self.roster;
        match update {
            Update::Seated { protection, terms, .. } => {
                if *protection != self.protection && !protection.is_empty() {
                    self.protection.clone_from(protection);
                    note(protection);
                }
                let terms = terms.filter(|_| !had_terms);
                terms.iter().flat_map(Terms::sentences).for_each(|sentence| note(&sentence));
            }
            Update::Players(_) => self.tell_players(&before),
            Update::Absence(absence) => self.tell_absence(absence),
            Update::SafetyWords { words, .. } if *words != self.words => {
                self.words.clone_from(words);
                note(&format!("Compare these words aloud: {words}"));
            }
            Update::Progress { done: 1.0.., .. } => done_waiting(),
            Update::Progress { work, done } => waiting(work, Some(*done)),
            Update::Turn { report, late, .. } => {
                done_waiting();
                for seat in late.iter() {
                    note(&format!("{} was late in turn {}", roster.name(seat), report.turn));
                }
            }
            Update::Choosing { turn, waiting_for, .. } if waiting_for.is_empty() => {
                waiting(&format!("Playing turn {turn}"), None);
            }
            Update::Choosing { turn, waiting_for, .. } => {
                waiting(&format!("Turn {turn}: waiting for {}", roster.names(*waiting_for)), None);
            }
            Update::Notice(text) => note(text),
            Update::Scores(scores) => {
                done_waiting();
                if roster.terms.is_some_and(|terms| terms.audit) {
                    note(&format!("The scores are {scores:?}, unchecked until the audit ends."));
                    waiting("Waiting for the audit", None);
                }
            }
            Update::Verdict(verdict) => {
                done_waiting();
                // Any other verdict is the program's error.
                if verdict.is_success() {
                    note(&verdict.sentence(|seat| roster.name(seat)));
                }
            }
            Update::Failed(_) => done_waiting(),
            Update::SafetyWords { .. } | Update::Refused(_) | Update::Record(_) => {}
        }
    }

    fn tell_players(&mut self, before: &[Player]) {
        let roster = &self.roster;
        for (seat, Player { profile, presence }) in roster.players.iter().enumerate() {
            let name = &profile.name;
            let was = before.get(seat).map_or(Presence::Away, |player| player.presence);
            match presence {
                _ if *presence == was || roster.seat == Some(seat) => {}
                Presence::Here => note(&format!("{name} is connected")),
                Presence::Left => note(&format!("{name} has left")),
                Presence::Dropped => note(&format!("{name} was dropped")),
                Presence::Away | Presence::Unknown => {}
            }
            for caveat in profile.caveats(name) {
                if !self.caveats.contains(&caveat) {
                    note(&caveat);
                    self.caveats.push(caveat);
                }
            }
        }
        let away = roster.with(&[Presence::Away]);
        if !away.is_empty() {
            waiting(&format!("Waiting for {} to connect", roster.names(away)), None);
        } else if before.iter().any(|player| player.presence == Presence::Away) {
            done_waiting();
        }
    }

    fn tell_absence(&mut self, absence: &Option<Absence>) {
        let before = std::mem::replace(&mut self.absence, absence.clone());
        let Some(absence) = absence else { return done_waiting() };
        let who = if absence.host { "the host".into() } else { self.roster.names(absence.seats) };
        waiting(&format!("The match is paused, and waits for {who}"), None);
        for (seat, vote) in absence.votes.iter().enumerate() {
            let name = self.roster.name(seat);
            match vote {
                _ if before.as_ref().is_some_and(|before| before.votes.get(seat) == Some(vote)) => {
                }
                Some(Remedy::End) => note(&format!("{name} votes to end the match")),
                Some(Remedy::Drop) => note(&format!("{name} votes to play on without {who}")),
                None => {}
            }
        }
    }
}
