//! What the relay needs of a match, so that its tests can also run on one that costs nothing.

use std::sync::Arc;

use keygen::{Letter, Post};

use crate::online::{Choice, Outcome, Player, Referee, Seed, Stage};
use crate::{Error, Scenario};

/// A seat's side of a match. Each method is that of [`Player`].
#[expect(missing_docs, reason = "they are documented on `Player`")]
pub trait Party {
    fn new(scenario: Arc<Scenario>, seat: usize, seed: Seed, replay: bool) -> Self;
    fn stage(&self) -> Stage;
    fn present(&self) -> &[bool];
    fn prepare(&mut self);
    fn choose(&mut self, choice: Choice);
    fn trust(&mut self, sealed: &[u8]) -> Result<(), Error>;
    fn post(&mut self) -> Result<Post, Error>;
    fn witness(&self) -> [u8; 32];
    fn receive(&mut self, letters: &[Option<Letter>]) -> Result<Option<Outcome>, Error>;
}

/// The host's side of a match. Each method is that of [`Referee`].
#[expect(missing_docs, reason = "they are documented on `Referee`")]
pub trait Judge {
    fn new(scenario: Arc<Scenario>) -> Self;
    fn stage(&self) -> Stage;
    fn present(&self) -> &[bool];
    fn prepare(&mut self);
    fn only_follow(&mut self);
    fn sealed(&mut self) -> Vec<u8>;
    fn receive(&mut self, publics: &[Option<&[u8]>]) -> Result<Option<Outcome>, Error>;
}

impl Party for Player {
    fn new(scenario: Arc<Scenario>, seat: usize, seed: Seed, replay: bool) -> Self {
        Player::new(scenario, seat, seed, replay)
    }
    fn stage(&self) -> Stage {
        Player::stage(self)
    }
    fn present(&self) -> &[bool] {
        Player::present(self)
    }
    fn prepare(&mut self) {
        Player::prepare(self);
    }
    fn choose(&mut self, choice: Choice) {
        Player::choose(self, choice);
    }
    fn trust(&mut self, sealed: &[u8]) -> Result<(), Error> {
        Player::trust(self, sealed)
    }
    fn post(&mut self) -> Result<Post, Error> {
        Player::post(self)
    }
    fn witness(&self) -> [u8; 32] {
        Player::witness(self)
    }
    fn receive(&mut self, letters: &[Option<Letter>]) -> Result<Option<Outcome>, Error> {
        Player::receive(self, letters)
    }
}

impl Judge for Referee {
    fn new(scenario: Arc<Scenario>) -> Self {
        Referee::new(scenario)
    }
    fn stage(&self) -> Stage {
        Referee::stage(self)
    }
    fn present(&self) -> &[bool] {
        Referee::present(self)
    }
    fn prepare(&mut self) {
        Referee::prepare(self);
    }
    fn only_follow(&mut self) {
        Referee::only_follow(self);
    }
    fn sealed(&mut self) -> Vec<u8> {
        Referee::sealed(self)
    }
    fn receive(&mut self, publics: &[Option<&[u8]>]) -> Result<Option<Outcome>, Error> {
        Referee::receive(self, publics)
    }
}
