//! `host`: relay a match whose views the host never learns.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::{Context, Error, Result, anyhow, ensure};
use frog_engine::wire::Address;
use frog_engine::{Game, Terms};

use crate::host::{self, Browsers, Place, Settings};
use crate::page::PageUrl;
use crate::{Occupant, Page};

/// The arguments of `host`.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The address to listen on; port 0 is any free one, and the same after a restart
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0", value_parser = socket_address)]
    listen: SocketAddr,
    /// The ws:// or wss:// address for the invites, if players come through a proxy
    #[arg(long)]
    url: Option<Address>,
    /// Where the links lead, if the players trust another copy of the page more than the host's
    #[arg(long, value_name = "URL")]
    page_url: Option<PageUrl>,
    /// Draw each link as a QR code, for phones
    #[arg(long, conflicts_with = "json")]
    qr: bool,
    /// The folder to keep the match in [default: one of your own for this game and address]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Start a new match, and set aside the one that would be resumed
    #[arg(long)]
    new: bool,
    /// Bots that this host runs in the last seats; `human` leaves a seat open
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    bots: Vec<String>,
    /// The time for a move, after which a player passes; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = Terms::default().turn_seconds)]
    turn_seconds: u32,
    /// Keep the match secret for good; its result then rests on trusting every player
    #[arg(long)]
    no_audit: bool,
    /// Let any N players drop an absent one; any N who conspire can then read everything
    #[arg(long, value_name = "N")]
    quorum: Option<u8>,
    /// After N seconds, have the players drop an absent one or end the match, unasked
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    absent_seconds: Option<u32>,
    /// Print the invites, the turns and the scores as lines of JSON
    #[arg(long)]
    json: bool,
}

fn socket_address(text: &str) -> Result<SocketAddr> {
    let mut addresses = (text.to_socket_addrs())
        .map_err(|error| anyhow!("{error}; give HOST:PORT, such as 0.0.0.0:7764"))?;
    addresses.next().context("that name has no address")
}

/// Hosts a match until it ends, and serves the game's `page` if it has one.
pub fn run<G: Game>(args: Args, game: G, page: Option<Page>) -> Result<()> {
    let Args { listen, url, state, new, turn_seconds, quorum, absent_seconds, json, .. } = args;
    let terms = Terms { audit: !args.no_audit, quorum, turn_seconds, absent_seconds };
    let (seats, named) = (game.seats(), args.bots.len());
    terms.check(seats).map_err(Error::msg)?;
    ensure!(named <= seats, "--bots names {named} players, and there are only {seats} seats");
    let mut bots = vec![None; seats - named];
    for name in &args.bots {
        bots.push(match Occupant::parse::<G>(name)? {
            Occupant::Human => None,
            Occupant::Bot(name) => Some(name.into()),
        });
    }
    let place = state.map_or(Place::Default, Place::Given);
    ensure!(
        page.is_some() || args.page_url.is_some() || !args.qr,
        "this game has no page, so there are no links to draw"
    );
    let browsers = Browsers { page, page_url: args.page_url, qr: args.qr };
    host::run(Settings { game, listen, url, place, is_new: new, terms, bots, browsers, json })
}
