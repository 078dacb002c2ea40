//! Moves that do not come from a screen. A pilot sits on the line between a match and its screen,
//! passes everything on, and answers each turn.

mod program;

use std::sync::Arc;
use std::{io, thread};

use anyhow::Result;
use frog_game::bots::{Bot, BotName};
use frog_game::{Move, Report, Scenario, printable};
use tokio::sync::mpsc;

pub use self::program::Program;
use self::program::Running;
use crate::seat::{self, Command, MatchEnd, ScreenEnd, Update};

/// What chooses a seat's moves.
pub enum Pilot {
    /// Move n is for turn n. After the last the frog stays.
    Moves(Vec<Move>),
    /// A built-in bot, with its seed.
    Bot(BotName, u64),
    /// Another program.
    Program(Program),
    /// A line of standard input each turn.
    Input,
}

/// A pilot that knows the scenario.
enum Flying {
    Moves(Vec<Move>),
    Bot(Box<dyn Bot + Send>),
    Program(Box<Running>),
    Input,
}

/// A pilot's answer to a view.
enum Answer {
    Order(Command),
    /// The frog stays, for this reason.
    Excuse(String),
    /// The answer will come on standard input.
    Pending,
}

impl Pilot {
    /// Takes over `game`, and returns the end that a screen can watch from.
    pub fn fly(self, game: ScreenEnd) -> io::Result<ScreenEnd> {
        let (mut screen, watcher) = seat::line();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        thread::spawn(move || {
            if let Err(error) = runtime.block_on(self.steer(game, &mut screen)) {
                screen.updates.send(Update::Failed(format!("{error:#}"))).ok();
            }
        });
        Ok(watcher)
    }

    /// Runs until either end of the line is dropped.
    async fn steer(self, mut game: ScreenEnd, screen: &mut MatchEnd) -> Result<()> {
        let mut input = if let Self::Input = self { input_lines() } else { mpsc::channel(1).1 };
        let (mut pilot, mut flying) = (Some(self), None);
        // The answer to the latest view waits here, for a resumed match repeats its past views.
        let mut answer = None;
        let mut wants_input = None;
        loop {
            let (turn, given) = tokio::select! {
                update = game.updates.recv() => {
                    if let None | Some(Update::Over(_) | Update::Failed(_)) = update
                        && let Some(Flying::Program(program)) = flying.take()
                    {
                        program.finish().await;
                    }
                    let Some(update) = update else { return Ok(()) };
                    screen.updates.send(update.clone()).ok();
                    match update {
                        Update::Seated { scenario, seat: Some(seat), .. } => {
                            if let Some(pilot) = pilot.take() {
                                flying = Some(pilot.take_off(scenario, seat)?);
                            }
                            continue;
                        }
                        Update::Turn { report, .. } => {
                            let flying = flying.as_mut().expect("a seat comes before its views");
                            (answer, wants_input) = (Some(flying.answer(&report).await), None);
                            continue;
                        }
                        Update::Choosing { turn, .. } => match answer.take() {
                            Some(answer) => (turn, answer?),
                            None => continue,
                        },
                        _ => continue,
                    }
                }
                Some(line) = input.recv(), if wants_input.is_some() => {
                    let turn = wants_input.take().expect("the branch's condition");
                    (turn, Answer::parse(&line, turn))
                }
                command = screen.commands.recv() => match command {
                    Some(command) => (0, Answer::Order(command)),
                    None => return Ok(()),
                },
            };
            // A match that has gone is noticed where its updates end.
            match given {
                Answer::Order(command) => drop(game.commands.send(command)),
                Answer::Excuse(reason) => {
                    screen.updates.send(Update::Notice(format!("Turn {turn}: {reason}"))).ok();
                    game.commands.send(Command::Move(turn, Move::Stay)).ok();
                }
                Answer::Pending => wants_input = Some(turn),
            }
        }
    }

    fn take_off(self, scenario: Arc<Scenario>, seat: usize) -> Result<Flying> {
        Ok(match self {
            Self::Moves(moves) => Flying::Moves(moves),
            Self::Bot(name, seed) => Flying::Bot(name.build(scenario, seat, seed)),
            Self::Program(program) => Flying::Program(Box::new(program.start(&scenario)?)),
            Self::Input => Flying::Input,
        })
    }
}

impl Flying {
    /// The answer for the turn after `report`.
    async fn answer(&mut self, report: &Report) -> Result<Answer> {
        let turn = report.turn + 1;
        let step = match self {
            Self::Moves(moves) if report.turn as usize == moves.len() => {
                return Ok(Answer::Excuse(
                    "the moves file has ended, so the frog stays from now on".into(),
                ));
            }
            Self::Moves(moves) => moves.get(report.turn as usize).copied().unwrap_or(Move::Stay),
            Self::Bot(bot) => bot.choose(turn, &report.views[0], report.ledger.as_ref()),
            Self::Program(program) => {
                let late =
                    || Answer::Excuse("the bot did not answer in time, so the frog stays".into());
                return Ok(program
                    .ask(report)
                    .await?
                    .map_or_else(late, |line| Answer::parse(&line, turn)));
            }
            Self::Input => return Ok(Answer::Pending),
        };
        Ok(Answer::Order(Command::Move(turn, step)))
    }
}

impl Answer {
    fn parse(line: &str, turn: u32) -> Self {
        let word = line.trim();
        match Move::from_word(word) {
            Some(step) => Self::Order(Command::Move(turn, step)),
            None if word.eq_ignore_ascii_case("leave") => Self::Order(Command::Leave),
            None => Self::Excuse(format!("\"{}\" is no move, so the frog stays", printable(word))),
        }
    }
}

/// The lines of standard input, from a thread of their own, which nothing waits for at the end.
fn input_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(1);
    thread::spawn(move || program::forward_lines(io::stdin().lock(), &sender));
    lines
}
