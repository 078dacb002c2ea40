//! Whole matches between the real machines, under real keys.

mod absence;
mod cheating;
mod honest;
mod network;
mod recovery;
mod tally;

use self::network::Network;
use self::tally::Tally;
use crate::Terms;

fn tally(seats: usize, turns: u32, terms: Terms) -> Network<Tally> {
    Network::new(Tally { seats, turns }, terms)
}

fn no_audit() -> Terms {
    Terms { audit: false, ..Terms::default() }
}
