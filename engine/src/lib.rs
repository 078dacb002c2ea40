//! Write the rules of a game with hidden state, and get the rest.
//!
//! A [`Game`] computes on any [`Backend`](fhe_core::Backend), and asks a [`Referee`] for inputs,
//! draws and openings. The engine runs it in the clear, in a rehearsal or under keys with every
//! seat in one process ([`Local`]), and among separate machines. Nothing here does I/O.

pub mod agent;
mod bot;
mod course;
pub mod driver;
mod game;
pub mod hosted;
mod input;
mod local;
mod record;
mod referee;
mod replay;
mod report;
pub mod seat;
mod terms;
mod text;
mod verdict;
pub mod wire;

pub use bot::{Bot, UnknownBot, bot, bot_name};
pub use game::{Game, Impossible};
pub use input::{Ask, Input, Inputs};
pub use keygen::SeatSet;
pub use local::{Error, Local, Options};
pub use record::{Record, RecordError};
pub use referee::Referee;
pub use replay::Replay;
pub use report::{Report, ReportOf};
pub use terms::{Client, Profile, Terms};
pub use text::{listed, printable};
pub use verdict::{Finding, Verdict};
