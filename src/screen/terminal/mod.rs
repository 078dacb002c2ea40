//! The game in a terminal.

mod board;
mod keys;
mod layout;
mod sheets;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use frog_game::screen::{Model, Order};
use frog_game::{FrogGame, Move};
use frog_net::ScreenEnd;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event;
use signal_hook::consts::TERM_SIGNALS;
use tokio::sync::mpsc::error::TryRecvError;

use super::print_scores;

/// How long the screen waits for a key before it looks for news.
const POLL: Duration = Duration::from_millis(10);

/// How often a screen without news is drawn, for its timer.
const REFRESH: Duration = Duration::from_millis(250);

/// Shows a match until the person quits, restores the terminal, and prints the scores.
pub fn run(line: ScreenEnd<FrogGame>) -> anyhow::Result<()> {
    let mut model = Screen::default().show(line)?;
    model.order(Order::CloseReplay, Duration::ZERO);
    Ok(print_scores(&model)?)
}

/// Shows a replay until the person quits: through a frog's eyes, or else with the fog lifted.
pub fn replay(model: Model, frog: Option<usize>) -> anyhow::Result<()> {
    let eyes = frog.map(Eyes::Frog);
    Screen { model, eyes, ..Screen::default() }.show(frog_net::line().1).map(drop)
}

/// Through whose eyes the board is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Eyes {
    Frog(usize),
    /// Every frog's, side by side.
    All,
    /// The fog is lifted, and the board follows this frog.
    Lifted(usize),
}

/// What covers the board and takes the keys.
enum Dialog {
    /// The help, scrolled down by some lines.
    Help(u16),
    /// An order that cannot be taken back waits for a yes.
    Question { title: String, means: &'static str, order: Order },
}

/// The model, and how the person has chosen to look at it.
#[derive(Default)]
struct Screen {
    model: Model,
    eyes: Option<Eyes>,
    dialog: Option<Dialog>,
    hides_scores: bool,
    /// The last move that was typed, and when.
    typed: Option<(Move, Duration)>,
    quit: bool,
}

impl Screen {
    fn show(mut self, line: ScreenEnd<FrogGame>) -> anyhow::Result<Model> {
        let signalled = Arc::new(AtomicBool::new(false));
        for &signal in TERM_SIGNALS {
            signal_hook::flag::register(signal, signalled.clone())?;
        }
        let mut terminal = ratatui::try_init().context("this needs a terminal")?;
        let outcome = self.attend(&mut terminal, line, &signalled);
        drop(terminal);
        ratatui::restore();
        outcome?;
        Ok(self.model)
    }

    fn attend(
        &mut self,
        terminal: &mut DefaultTerminal,
        mut line: ScreenEnd<FrogGame>,
        signalled: &AtomicBool,
    ) -> std::io::Result<()> {
        let started = Instant::now();
        let mut drawn_at = None;
        self.model.attend(true, Duration::ZERO);
        while !self.quit && !signalled.load(Ordering::Relaxed) {
            let mut changed = false;
            let was_settled = self.model.is_settled();
            // A match may send turns faster than they can be drawn; keys are read between batches.
            for _ in 0..=line.updates.len() {
                match line.updates.try_recv() {
                    Ok(update) => self.model.apply(update, started.elapsed()),
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => {
                        self.model.close(started.elapsed());
                        break;
                    }
                }
                changed = true;
            }
            self.hides_scores &= was_settled == self.model.is_settled();
            // The program reports a failure once the terminal is restored.
            self.quit |= self.model.has_failed();
            if !changed && event::poll(POLL)? || event::poll(Duration::ZERO)? {
                if let Some(key) = event::read()?.as_key_press_event() {
                    self.press(key, started.elapsed());
                }
                changed = true;
            }
            let now = started.elapsed();
            changed |= self.model.wake_at().is_some_and(|due| due <= now);
            while let Some(command) = self.model.poll(now) {
                // A match that takes no more commands has sent its last update.
                line.commands.send(command).ok();
            }
            if changed || drawn_at.is_none_or(|at| now >= at + REFRESH) {
                terminal.draw(|frame| layout::draw(frame, self, now))?;
                drawn_at = Some(now);
            }
        }
        Ok(())
    }

    /// Unless the person has chosen, a player gets their own view, a watcher every view, and a
    /// replay none of the fog.
    fn eyes(&self) -> Eyes {
        let is_replay = self.model.everything().is_some();
        match (self.eyes, self.model.seat()) {
            (Some(eyes @ (Eyes::All | Eyes::Frog(_))), _) => eyes,
            (chosen, _) if is_replay => chosen.unwrap_or(Eyes::Lifted(0)),
            (_, Some(seat)) => Eyes::Frog(seat),
            (_, None) => Eyes::All,
        }
    }
}

#[cfg(test)]
mod tests;
