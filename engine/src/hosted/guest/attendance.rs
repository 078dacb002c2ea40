//! Who is there, how long they take, and what a guest does about those who are not.
//!
//! The clock is the guest's own, so no host can make a player late.

use std::time::Duration;

use super::{Guest, Line};
use crate::hosted::entry::Vote;
use crate::hosted::message::{Status, ToHost};
use crate::hosted::{Error, Key, Store};
use crate::seat::{Absence, Player, Presence, Remedy, Update};
use crate::{Finding, Game, Profile, SeatSet, Verdict, printable};

/// A connected player counts as absent once it has kept a round waiting this long, beyond any
/// time for its action. It may be that slow, so the others are only asked.
const OVERDUE: Duration = Duration::from_secs(120);

/// The host is not missed before a connection has had this long.
const DIALLING: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Attendance {
    pub is_attending: bool,
    pub profiles: Vec<Profile>,
    pub shown_words: Option<String>,
    absent_seconds: Option<u32>,
    status: Option<Status>,
    vote: Option<Vote>,
    /// The time that this seat has had for its action, and whether that is running.
    thinking: Stopwatch,
    /// The time that this seat has waited for the others, with all of them connected.
    waiting: Stopwatch,
    /// The time for which the same seats have been absent.
    absent: Stopwatch,
    /// The time without a connection to the host.
    offline: Stopwatch,
    /// What the screen has been told.
    players: Vec<Player>,
    absence: Option<Absence>,
    choosing: Option<(u32, SeatSet, bool)>,
}

#[derive(Clone, Copy, Default)]
struct Stopwatch {
    elapsed: Duration,
    is_running: bool,
}

impl Attendance {
    /// The longest that a guest sleeps.
    pub const TICK: Duration = Duration::from_millis(250);

    pub fn new(absent_seconds: Option<u32>) -> Self {
        Self { absent_seconds, ..Self::default() }
    }

    /// Lets time pass. A longer gap means that this process was computing or frozen, and its player
    /// could not have acted.
    pub fn pass(&mut self, elapsed: Duration) {
        for stopwatch in
            [&mut self.thinking, &mut self.waiting, &mut self.absent, &mut self.offline]
        {
            if stopwatch.is_running {
                stopwatch.elapsed += elapsed.min(4 * Self::TICK);
            }
        }
    }

    pub fn begin_round(&mut self) {
        (self.thinking, self.waiting, self.vote) = Default::default();
    }
}

impl<G: Game, S: Store> Guest<G, S> {
    pub(super) fn take_status(&mut self, status: Status) {
        self.attendance.status = Some(status);
        self.show_attendance();
    }

    /// Takes the host's word for the seats that have shown no card yet.
    pub(super) fn take_profiles(&mut self, profiles: Vec<(u8, Profile)>) {
        for (seat, profile) in profiles {
            let seat = usize::from(seat);
            let lacks_card = self.session().standing.cards.get(seat).is_some_and(Option::is_none);
            if lacks_card && seat != self.seat() && profile.name.len() <= Profile::NAME_LIMIT {
                self.attendance.profiles[seat] = profile;
            }
        }
        self.show_attendance();
    }

    pub(super) fn take_cards(&mut self) -> Result<(), Error> {
        let Some(session) = &self.session else { return Ok(()) };
        for (profile, card) in self.attendance.profiles.iter_mut().zip(&session.standing.cards) {
            card.iter().for_each(|card| profile.clone_from(&card.profile));
        }
        self.save_seating()
    }

    /// The host's last status, while it can be believed.
    fn status(&self) -> Option<&Status> {
        self.attendance.status.as_ref().filter(|_| self.line == Line::Up)
    }

    pub(super) fn show_attendance(&mut self) {
        let Some(session) = &self.session else { return };
        let (standing, connected) = (self.standing(), self.status().map(|status| status.connected));
        let presence = |seat| match connected {
            _ if standing.dropped.contains(seat) => Presence::Dropped,
            _ if !standing.members.contains(seat) => Presence::Left,
            _ if seat == self.seat() => Presence::Here,
            Some(connected) if connected.contains(seat) => Presence::Here,
            Some(_) => Presence::Away,
            None => Presence::Unknown,
        };
        let players = players(&session.game, &self.attendance.profiles, presence);
        if self.attendance.players != players {
            self.attendance.players.clone_from(&players);
            self.show(Update::Players(players));
        }
    }

    /// Shows who played a match that is over.
    pub(super) fn show_names(&mut self, game: &G) {
        self.show(Update::Players(players(game, &self.attendance.profiles, |_| Presence::Unknown)));
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.attendance.players.iter().map(|player| player.profile.name.clone()).collect()
    }

    pub(super) fn show_absence(&mut self, absence: Option<Absence>) {
        if self.attendance.absence != absence {
            let who = |absence: &Option<Absence>| {
                absence.as_ref().map(|absence| (absence.seats, absence.host))
            };
            if who(&self.attendance.absence) != who(&absence) {
                self.attendance.absent.elapsed = Duration::ZERO;
            }
            self.attendance.absence.clone_from(&absence);
            self.show(Update::Absence(absence));
        }
    }

    /// The other seats from which something has yet to come.
    fn awaited(&self) -> SeatSet {
        let standing = self.standing();
        let awaited = match (&self.closing, self.status()) {
            (Some(closing), _) => closing.awaited(),
            (None, Some(status)) if status.round == standing.round => {
                standing.members - status.posted
            }
            (None, _) => standing.members,
        };
        awaited.without(self.seat())
    }

    fn absence(&self) -> Option<Absence> {
        let (standing, awaited) = (self.standing(), self.awaited());
        let Some(status) = self.status() else {
            let is_waiting = self.closing.is_none() || !awaited.is_empty();
            let has_tried = self.attendance.offline.elapsed >= DIALLING;
            return (is_waiting && has_tried).then(|| Absence {
                seats: SeatSet::EMPTY,
                host: true,
                may_drop: false,
                votes: Vec::new(),
            });
        };
        let limit = OVERDUE + Duration::from_secs(standing.terms.turn_seconds.into());
        let is_overdue = self.attendance.waiting.elapsed > limit;
        let needed =
            if self.closing.is_some() { awaited } else { standing.members.without(self.seat()) };
        let seats = (needed - status.connected) | if is_overdue { awaited } else { SeatSet::EMPTY };
        let mut votes = vec![None; standing.seats()];
        for &(seat, remedy) in status.votes.iter().filter(|_| status.round == standing.round) {
            votes.get_mut(usize::from(seat)).into_iter().for_each(|vote| *vote = Some(remedy));
        }
        let may_drop = match &self.closing {
            Some(closing) => closing.may_go_on_without(seats),
            None => standing.may_drop(seats),
        };
        (!seats.is_empty()).then_some(Absence { seats, host: false, may_drop, votes })
    }

    /// Tells the screen who is awaited, and acts when a time has run out. Returns whether there was
    /// anything to do.
    pub(super) fn watch_clock(&mut self) -> Result<bool, Error> {
        let absence = self.absence();
        self.show_absence(absence.clone());
        let (terms, open_turn) =
            (self.standing().terms, self.open_turn().map(|round| (round.turn, round.asked())));
        let is_thinking_freely = open_turn.is_some() && terms.turn_seconds == 0;
        let has_posted = self.rounds.has_posted() || self.closing.is_some();
        let all_connected =
            self.status().is_some_and(|status| self.awaited().is_subset(status.connected));
        let is_offline = self.status().is_none();
        let attendance = &mut self.attendance;
        attendance.offline = Stopwatch {
            is_running: is_offline,
            elapsed: attendance.offline.elapsed * u32::from(is_offline),
        };
        attendance.absent.is_running = absence.is_some();
        attendance.waiting.is_running = has_posted && all_connected;
        attendance.thinking.is_running =
            open_turn.is_some() && attendance.is_attending && absence.is_none() && !is_offline;

        if let Some((turn, asked)) = open_turn.filter(|&(turn, _)| turn >= self.past.end) {
            self.run_timer(turn, asked, terms.turn_seconds)?;
        }
        let patience = self.attendance.absent_seconds.or(terms.absent_seconds);
        if let Some((absence, patience)) = absence.zip(patience)
            && self.attendance.absent.elapsed >= Duration::from_secs(patience.into())
            // Where there is no time limit, a player who only thinks is never given up on unasked.
            && !(is_thinking_freely && all_connected)
        {
            self.vote(if absence.may_drop { Remedy::Drop } else { Remedy::End })?;
        }
        Ok(!self.events.is_empty())
    }

    fn run_timer(&mut self, turn: u32, asked: SeatSet, seconds: u32) -> Result<(), Error> {
        let Stopwatch { elapsed, is_running } = self.attendance.thinking;
        let time_left =
            (seconds > 0).then(|| Duration::from_secs(seconds.into()).saturating_sub(elapsed));
        let own =
            if self.rounds.has_posted() { SeatSet::EMPTY } else { SeatSet::single(self.seat()) };
        let waiting_for = asked & (self.awaited() | own);
        if self.attendance.choosing.replace((turn, waiting_for, is_running))
            != Some((turn, waiting_for, is_running))
        {
            self.show(Update::Choosing {
                turn,
                waiting_for,
                time_left: time_left.filter(|_| is_running),
            });
        }
        if time_left == Some(Duration::ZERO) && !self.rounds.has_posted() {
            self.act(turn, None)?;
            self.take_part()?;
            self.take_part()?;
        }
        Ok(())
    }

    pub(super) fn vote(&mut self, remedy: Remedy) -> Result<(), Error> {
        let Some(Absence { seats, host, may_drop, .. }) = self.absence() else { return Ok(()) };
        if remedy == Remedy::Drop && !may_drop {
            return Ok(());
        }
        if self.closing.is_some() {
            return self.give_up_closing(remedy, seats, host);
        }
        let standing = self.standing();
        // Nobody is left to agree with.
        if host || (standing.members - seats).len() == 1 {
            let verdict = Verdict::new(Finding::Abandoned, self.public_scores()?);
            return self.conclude(Verdict { blame: seats, blames_host: host, ..verdict }, None);
        }
        let vote = Some(Vote { transcript: standing.transcript, absent: seats, remedy });
        if self.attendance.vote != vote {
            self.store.save(Key::VOTE, &vote)?;
            self.attendance.vote = vote;
            self.repeat_vote();
        }
        Ok(())
    }

    pub(super) fn repeat_vote(&mut self) {
        if let Some(vote) = self.attendance.vote.clone() {
            self.send(&ToHost::Vote(self.signatory().sign(vote)));
        }
    }
}

/// The seats as a screen shows them.
pub(in crate::hosted) fn players<G: Game>(
    game: &G,
    profiles: &[Profile],
    presence: impl Fn(usize) -> Presence,
) -> Vec<Player> {
    let player = |(seat, profile): (usize, &Profile)| {
        let given = printable(profile.name.trim());
        let is_shared =
            profiles.iter().filter(|other| other.name.trim() == profile.name.trim()).count() > 1;
        let name = match given {
            _ if given.is_empty() => printable(&game.seat_name(seat)),
            // Nobody may pass for another in a verdict.
            _ if is_shared || (0..profiles.len()).any(|other| game.seat_name(other) == given) => {
                format!("{given} (seat {seat})")
            }
            _ => given,
        };
        Player { profile: Profile { name, ..profile.clone() }, presence: presence(seat) }
    };
    profiles.iter().enumerate().map(player).collect()
}
