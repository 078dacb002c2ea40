//! A match in this process, on a thread of its own.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use frog_engine::agent::{StartAgent, start_bot};
use frog_engine::driver::{Driver, Lineup};
use frog_engine::seat::{Command, Update};
use frog_engine::{Game, Options, bot_name};
use tokio::sync::mpsc::error::TryRecvError;
use tokio::time::timeout;

use crate::line::{self, MatchEnd, ScreenEnd};
use crate::record;

/// Who has a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occupant {
    /// A person, or the script or program that stands in for one.
    Human,
    /// The bot of this name.
    Bot(&'static str),
}

impl Occupant {
    /// Reads `human`, or the name of a bot of `G`.
    pub fn parse<G: Game>(name: &str) -> Result<Self> {
        if name.trim().eq_ignore_ascii_case("human") {
            return Ok(Self::Human);
        }
        bot_name::<G>(name).map(Self::Bot).map_err(|unknown| anyhow!("{unknown}, human"))
    }

    /// Its `bot` in each of the `seats`.
    pub fn bots(bot: fn(usize) -> &'static str, seats: usize) -> Vec<Self> {
        (0..seats).map(bot).map(Self::Bot).collect()
    }

    /// A person in seat 0, and its `rival` in each of the other `seats`.
    pub fn against(rival: fn(usize) -> &'static str, seats: usize) -> Vec<Self> {
        (0..seats)
            .map(|seat| if seat == 0 { Self::Human } else { Self::Bot(rival(seat)) })
            .collect()
    }
}

/// A match that is ready to start.
pub struct LocalMatch<G: Game> {
    /// What is played.
    pub game: G,
    /// How it is computed. Its seed also fixes the bots' choices.
    pub options: Options,
    /// Who has each seat.
    pub occupants: Vec<Occupant>,
    /// What plays the humans' seats. Without it, the screen steers the one human's.
    pub stand_in: Option<StartAgent<G>>,
    /// Whether the screen gets the match's record.
    pub records: bool,
    /// A file for the record.
    pub record_file: Option<PathBuf>,
}

impl<G: Game> LocalMatch<G> {
    /// A match for a screen.
    pub fn new(game: G, options: Options, occupants: Vec<Occupant>) -> Self {
        Self { game, options, occupants, stand_in: None, records: true, record_file: None }
    }

    /// Plays, as often as the screen asks, until the screen's end is dropped.
    pub fn spawn(self) -> ScreenEnd<G> {
        let (mut line, screen) = line::line();
        thread::spawn(move || {
            if let Err(error) = self.play(&mut line) {
                line.updates.send(Update::Failed(format!("{error:#}"))).ok();
            }
        });
        screen
    }

    fn play(mut self, MatchEnd { updates, commands }: &mut MatchEnd<G>) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        let (start, mut pace) = (Instant::now(), None);
        let mut driver = Driver::new(self.lineup(), line::progress(updates));
        loop {
            let command = match commands.try_recv() {
                Ok(command) => command,
                Err(TryRecvError::Disconnected) => return Ok(()),
                Err(TryRecvError::Empty) => {
                    if let Some(update) = driver.poll(start.elapsed()) {
                        if let (Update::Record(record), Some(path)) = (&update, &self.record_file) {
                            record::write(path, record)?;
                        }
                        updates.send(update).ok();
                        continue;
                    }
                    let wait = driver.wake_in(start.elapsed()).unwrap_or(Duration::MAX);
                    let next = async { timeout(wait, commands.recv()).await.ok().flatten() };
                    // Even a timer of no length takes a millisecond.
                    match (!wait.is_zero()).then(|| runtime.block_on(next)).flatten() {
                        Some(command) => command,
                        None => continue,
                    }
                }
            };
            match command {
                Command::PlayAgain if driver.is_over() => {
                    driver = Driver::new(self.lineup(), line::progress(updates));
                    driver.command(Command::Pace(pace));
                }
                command => {
                    if let Command::Pace(new) = command {
                        pace = new;
                    }
                    driver.command(command);
                }
            }
        }
    }

    /// Stored keys serve the first match only.
    fn lineup(&mut self) -> Lineup<G> {
        let options = Options { keys: self.options.keys.take(), ..self.options };
        let seed = options.seed.unwrap_or_else(rand::random);
        let agents = self.occupants.iter().map(|occupant| match occupant {
            Occupant::Human => self.stand_in.clone(),
            Occupant::Bot(name) => Some(start_bot(name, seed)),
        });
        let records = self.records || self.record_file.is_some();
        Lineup { game: self.game.clone(), options, agents: agents.collect(), records }
    }
}
