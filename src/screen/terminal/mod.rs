//! The game in a terminal.

mod board;
mod layout;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use frog_game::Move;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use signal_hook::consts::TERM_SIGNALS;
use tokio::sync::mpsc::error::TryRecvError;

use super::model::{Ending, Model};
use super::{LINGER, lines};
use crate::seat::{Command, ScreenEnd};

/// How long the screen waits for a key before it looks for news.
const POLL: Duration = Duration::from_millis(15);

/// How often a screen without news is drawn, for its timer.
const REFRESH: Duration = Duration::from_millis(250);

/// Shows a match until it ends or the person quits, and then restores the terminal.
pub fn run(line: ScreenEnd) -> anyhow::Result<()> {
    let signalled = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register(signal, signalled.clone())?;
    }
    let mut terminal = ratatui::try_init().context("this needs a terminal")?;
    let mut screen = Screen::default();
    let outcome = screen.attend(&mut terminal, line, &signalled);
    drop(terminal);
    ratatui::restore();
    outcome?;
    lines::conclude(&screen.model)
}

/// The model, and how the person has chosen to look at it.
#[derive(Default)]
struct Screen {
    model: Model,
    /// Whether the person has switched between one view and all of them.
    switched: bool,
    /// Whether the person has been asked to confirm leaving.
    leaving: bool,
    quit: bool,
}

impl Screen {
    fn attend(
        &mut self,
        terminal: &mut DefaultTerminal,
        mut line: ScreenEnd,
        signalled: &AtomicBool,
    ) -> std::io::Result<()> {
        let mut redraw_at = Instant::now();
        let mut close_at = None;
        while !self.quit && !signalled.load(Ordering::Relaxed) {
            let now = Instant::now();
            let mut command = None;
            match line.updates.try_recv() {
                Ok(update) => (command, redraw_at) = (self.model.apply(update, now), now),
                Err(TryRecvError::Disconnected) if self.model.ending.is_none() => break,
                Err(_) => {
                    if now >= redraw_at {
                        terminal.draw(|frame| layout::draw(frame, self, now))?;
                        redraw_at = now + REFRESH;
                    }
                    if event::poll(POLL)? {
                        let key = event::read()?.as_key_press_event();
                        (command, redraw_at) = (key.and_then(|key| self.press(key, now)), now);
                    }
                }
            }
            if let Some(command) = command {
                // A match that takes no more commands has sent its last update.
                line.commands.send(command).ok();
            }
            self.quit |= match self.model.ending {
                Some(Ending::Scores(_)) => now >= *close_at.get_or_insert(now + LINGER),
                Some(_) => true,
                None => false,
            };
        }
        Ok(())
    }

    fn press(&mut self, key: KeyEvent, now: Instant) -> Option<Command> {
        let was_leaving = std::mem::take(&mut self.leaving);
        let code = match key.code {
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            code => code,
        };
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            self.quit |= code == KeyCode::Char('c');
            return None;
        }
        let choice = match code {
            KeyCode::Char('y') if was_leaving => return Some(Command::Leave),
            _ if was_leaving => return None,
            KeyCode::Up | KeyCode::Char('w') => Move::Up,
            KeyCode::Down | KeyCode::Char('s') => Move::Down,
            KeyCode::Left | KeyCode::Char('a') => Move::Left,
            KeyCode::Right | KeyCode::Char('d') => Move::Right,
            KeyCode::Char(' ') => Move::Stay,
            other => {
                self.switched ^= matches!(other, KeyCode::Tab | KeyCode::Char('v'));
                self.leaving = other == KeyCode::Char('l') && self.model.seat().is_some();
                self.quit |= other == KeyCode::Char('q');
                return None;
            }
        };
        self.model.choose(choice, now)
    }

    /// A watcher starts with every view, a player with its own.
    fn shows_all(&self) -> bool {
        self.model.memories.len() > 1 && self.switched == self.model.seat().is_some()
    }
}

#[cfg(test)]
mod tests;
