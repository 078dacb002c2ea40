//! What each key does.

use std::ops::RangeInclusive;
use std::time::Duration;

use frog_engine::seat::Remedy;
use frog_game::Move;
use frog_game::screen::Order;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::{Dialog, Eyes, Screen};

/// Terminals do not say that a key is held. It then repeats 25 to 30 times a second, which is
/// faster than a finger taps, and slower than keys that were pasted or delayed arrive.
const REPEAT: RangeInclusive<Duration> = Duration::from_millis(15)..=Duration::from_millis(48);

/// The key that casts a vote.
pub fn vote_key(remedy: Remedy) -> char {
    match remedy {
        Remedy::End => 'e',
        Remedy::Drop => 'x',
    }
}

impl Screen {
    pub(super) fn press(&mut self, key: KeyEvent, now: Duration) {
        let code = match key.code {
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            code => code,
        };
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            self.quit |= code == KeyCode::Char('c');
        } else if let Some(order) = self.order(code, now) {
            self.model.order(order, now);
        }
    }

    fn order(&mut self, code: KeyCode, now: Duration) -> Option<Order> {
        match (self.dialog.take(), code) {
            (Some(Dialog::Question { order, .. }), KeyCode::Char('y')) => return Some(order),
            (Some(Dialog::Help(top)), KeyCode::Up | KeyCode::Down) => {
                let step = if code == KeyCode::Up { -1 } else { 1 };
                self.dialog = Some(Dialog::Help(top.saturating_add_signed(step)));
                return None;
            }
            (Some(_), _) => return None,
            (None, _) => {}
        }
        Some(match code {
            KeyCode::Up | KeyCode::Char('w') => self.steer(Move::Up, now)?,
            KeyCode::Down | KeyCode::Char('s') => self.steer(Move::Down, now)?,
            KeyCode::Left | KeyCode::Char('a') => self.steer(Move::Left, now)?,
            KeyCode::Right | KeyCode::Char('d') => self.steer(Move::Right, now)?,
            KeyCode::Char(' ') => self.steer(Move::Stay, now)?,
            KeyCode::Esc if self.model.everything().is_some() => Order::CloseReplay,
            KeyCode::Esc => Order::Cancel,
            KeyCode::Char('y') => Order::ConfirmWords,
            KeyCode::Char('p') => Order::TogglePause,
            KeyCode::Char('[') => Order::Speed(-1),
            KeyCode::Char(']') => Order::Speed(1),
            KeyCode::Home => Order::Seek(0),
            KeyCode::PageUp => Order::Step(-10),
            KeyCode::PageDown => Order::Step(10),
            KeyCode::End => Order::Skip,
            KeyCode::Char('r') => Order::WatchReplay,
            KeyCode::Char('n') => Order::PlayAgain,
            _ => {
                self.dialog = self.dialog_for(code);
                self.look(code);
                self.quit |= code == KeyCode::Char('q');
                // No move is played behind a dialog.
                return self.dialog.as_ref().map(|_| Order::Cancel);
            }
        })
    }

    fn steer(&mut self, choice: Move, now: Duration) -> Option<Order> {
        let before = self.typed.replace((choice, now));
        let is_held = before.is_some_and(|(was, at)| was == choice && REPEAT.contains(&(now - at)));
        match (self.model.seat(), choice) {
            (Some(_), _) => Some(if is_held { Order::Hold(choice) } else { Order::Move(choice) }),
            (None, Move::Stay) => Some(Order::TogglePause),
            (None, Move::Left) => Some(Order::Step(-1)),
            (None, Move::Right) => Some(Order::Step(1)),
            (None, _) => None,
        }
    }

    fn dialog_for(&self, code: KeyCode) -> Option<Dialog> {
        let (title, means, order) = match code.as_char()? {
            '?' | 'h' => return Some(Dialog::Help(0)),
            'l' => ("Leave for good".into(), self.model.leaving_means()?, Order::Leave),
            key => {
                let mut ballots = self.model.ballots().into_iter();
                let ballot = ballots.find(|ballot| vote_key(ballot.remedy) == key)?;
                (ballot.label, ballot.means, Order::Vote(ballot.remedy))
            }
        };
        Some(Dialog::Question { title, means, order })
    }

    /// The keys that change what is shown.
    fn look(&mut self, code: KeyCode) {
        self.hides_scores ^= code == KeyCode::Enter && self.model.outcome().is_some();
        let views = self.model.scene().memories.len();
        let frog = code.as_char().and_then(|key| key.to_digit(10)).map(|frog| frog as usize);
        self.eyes = Some(match (code, self.eyes()) {
            (KeyCode::Char('f'), Eyes::Lifted(frog)) => Eyes::Frog(frog),
            (KeyCode::Char('f'), Eyes::Frog(frog)) => Eyes::Lifted(frog),
            (KeyCode::Char('f'), Eyes::All) => Eyes::Lifted(0),
            _ if views < 2 => return,
            (KeyCode::Tab | KeyCode::Char('v'), Eyes::All) => {
                Eyes::Frog(self.model.seat().unwrap_or(0))
            }
            (KeyCode::Tab | KeyCode::Char('v'), _) => Eyes::All,
            _ => match frog.filter(|&frog| frog < views && self.model.seat().is_none()) {
                Some(frog) => Eyes::Frog(frog),
                None => return,
            },
        });
    }
}
