//! A match in this process, between people and bots.

use std::str::FromStr;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use fhe_core::Progress;
use frog_game::bots::BotName;
use frog_game::{Local, Move, Options, Report, Scenario};
use tokio::sync::mpsc::error::TryRecvError;

use crate::screen::lines::Lines;
use crate::seat::{self, Command, MatchEnd, ScreenEnd, Update};

/// The least time that a turn stays on a screen when nobody has to choose a move.
const WATCHING_PACE: Duration = Duration::from_millis(220);

/// Who chooses a frog's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    /// A person, at a screen or through a moves file.
    Human,
    /// A bot.
    Bot(BotName),
}

impl FromStr for Player {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if name.trim().eq_ignore_ascii_case("human") {
            return Ok(Self::Human);
        }
        name.parse().map(Self::Bot).map_err(|unknown| format!("{unknown}, and `human` is you"))
    }
}

impl Player {
    /// A person as frog 0, against bots.
    pub fn against_bots(frogs: usize) -> Vec<Self> {
        let mut players: Vec<_> = (0..frogs).map(BotName::rival).map(Self::Bot).collect();
        players[0] = Self::Human;
        players
    }
}

/// A match that is ready to start.
pub struct Table {
    /// What is played.
    pub scenario: Arc<Scenario>,
    /// How it is computed. Its seed also fixes the bots' choices.
    pub options: Options,
    /// One player for each frog.
    pub players: Vec<Player>,
}

impl Table {
    /// Plays on a thread of its own, for a screen that steers the first human's frog.
    pub fn spawn(self) -> ScreenEnd {
        let (line, screen) = seat::line();
        let seat = self.players.iter().position(|&player| player == Player::Human);
        thread::spawn(move || {
            let mut live = Live { line, seat, shown_at: Instant::now() };
            if let Err(error) = self.play(&mut live, seat) {
                live.show(Update::Failed(format!("{error:#}"))).ok();
            }
        });
        screen
    }

    /// Plays and prints until the match or `script` ends. A turn of the script has one move for
    /// each human.
    pub fn print(
        self,
        json: bool,
        script: impl Iterator<Item = anyhow::Result<Vec<Move>>>,
    ) -> anyhow::Result<()> {
        self.play(&mut Scripted { lines: Lines::new(json), script }, None)
    }

    fn play(self, audience: &mut impl Audience, seat: Option<usize>) -> anyhow::Result<()> {
        let Self { scenario, options, players } = self;
        let seed = options.seed.unwrap_or_else(rand::random);
        let build = |(frog, player)| match player {
            Player::Human => None,
            Player::Bot(name) => Some(name.build(scenario.clone(), frog, seed)),
        };
        let mut bots: Vec<_> = players.into_iter().enumerate().map(build).collect();
        let seated = |protection| Update::Seated { scenario: scenario.clone(), seat, protection };
        audience.show(seated(String::new()))?;
        let mut started = Instant::now();
        let mut local = Local::start(scenario.clone(), options, audience.progress())?;
        audience.show(seated(local.protection()))?;
        let mut moves = vec![Move::Stay; bots.len()];
        loop {
            let (report, took) = (local.report().clone(), started.elapsed());
            let moved = seat.map_or(Move::Stay, |seat| moves[seat]);
            audience.show(Update::Moves(moves.clone()))?;
            audience.show(Update::Turn { report: report.clone(), took, moved })?;
            if local.is_over() {
                break;
            }
            audience.announce(&report)?;
            for ((choice, bot), view) in moves.iter_mut().zip(&mut bots).zip(&report.views) {
                if let Some(bot) = bot {
                    *choice = bot.choose(report.turn + 1, view, report.ledger.as_ref());
                }
            }
            let Some(chosen) = audience.ask(&mut local)? else { break };
            let humans = moves.iter_mut().zip(&bots).filter(|(_, bot)| bot.is_none());
            humans.zip(chosen).for_each(|((choice, _), chosen)| *choice = chosen);
            started = Instant::now();
            local.play(&moves)?;
        }
        audience.show(Update::Over(local.scores()?.into_iter().map(|score| score as u8).collect()))
    }
}

/// Whoever follows a match and gives the humans' moves.
trait Audience {
    fn progress(&self) -> Progress;

    fn show(&mut self, update: Update) -> anyhow::Result<()>;

    /// Opens the turn after `report`, so that people think while the bots do.
    fn announce(&mut self, _report: &Report) -> anyhow::Result<()> {
        Ok(())
    }

    /// One move for each human, or `None` to end the match.
    fn ask(&mut self, local: &mut Local) -> anyhow::Result<Option<Vec<Move>>>;
}

struct Scripted<S> {
    lines: Lines,
    script: S,
}

impl<S: Iterator<Item = anyhow::Result<Vec<Move>>>> Audience for Scripted<S> {
    fn progress(&self) -> Progress {
        self.lines.progress()
    }

    fn show(&mut self, update: Update) -> anyhow::Result<()> {
        self.lines.show(update)
    }

    fn ask(&mut self, _: &mut Local) -> anyhow::Result<Option<Vec<Move>>> {
        self.script.next().transpose()
    }
}

struct Live {
    line: MatchEnd,
    /// The person's frog, for as long as it lives.
    seat: Option<usize>,
    shown_at: Instant,
}

impl Audience for Live {
    fn progress(&self) -> Progress {
        let updates = self.line.updates.clone();
        Arc::new(move |work, done| _ = updates.send(Update::Progress { work, done }))
    }

    fn show(&mut self, update: Update) -> anyhow::Result<()> {
        self.line.updates.send(update).map_err(|_| anyhow!("the screen has closed"))
    }

    fn announce(&mut self, report: &Report) -> anyhow::Result<()> {
        self.shown_at = Instant::now();
        self.seat = self.seat.filter(|&seat| report.views[seat].stats.hp > 0);
        let waiting_for = self.seat.into_iter().collect();
        self.show(Update::Choosing { turn: report.turn + 1, waiting_for, time_left: None })
    }

    fn ask(&mut self, local: &mut Local) -> anyhow::Result<Option<Vec<Move>>> {
        local.prepare()?;
        if self.seat.is_none() {
            thread::sleep(WATCHING_PACE.saturating_sub(self.shown_at.elapsed()));
            return Ok(match self.line.commands.try_recv() {
                Ok(Command::Leave) | Err(TryRecvError::Disconnected) => None,
                _ => Some(vec![Move::Stay]),
            });
        }
        while let Some(Command::Move(turn, choice)) = self.line.commands.blocking_recv() {
            if turn == local.report().turn + 1 {
                return Ok(Some(vec![choice]));
            }
        }
        Ok(None)
    }
}
