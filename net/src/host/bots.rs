//! The bots that a host runs. Each joins as any player does, with a folder inside the host's.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::path::Path;
use std::thread;

use anyhow::Result;
use frog_engine::agent::start_bot;
use frog_engine::seat::Update;
use frog_engine::{Client, Game, Profile, bot_name};

use crate::console::note;
use crate::seat::{Playing, Seat, Settings};
use crate::store::{HostLabel, folder};

pub(super) fn start<G: Game>(host_folder: &Path, label: &HostLabel) -> Result<Vec<Playing>> {
    let mut address = label.listen;
    address.set_ip(match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        ip => ip,
    });
    let invites = super::invites(format!("ws://{address}").parse()?, label);
    let mut bots = Vec::new();
    for (number, (invite, name)) in invites.into_iter().zip(&label.bots).enumerate() {
        let Some(name) = name else { continue };
        let state = host_folder.join(format!("{}{number}", folder::BOT));
        let seat = Seat::open::<G>(Some(invite), Some(state))?;
        // The host computes each turn once, for all of its bots.
        let profile = Profile { name: String::new(), trusts_host: true, client: Client::HostBot };
        let agent = Some(start_bot::<G>(bot_name::<G>(name)?, seat.bot_seed));
        let settings = Settings {
            profile,
            absent_seconds: None,
            agent,
            awaits_agent: false,
            record_file: None,
        };
        let (mut line, playing) = seat.play(settings);
        thread::spawn(move || {
            while let Some(update) = line.updates.blocking_recv() {
                if let Update::Failed(reason) = update {
                    note(&format!("The bot in seat {number} has stopped: {reason}"));
                }
            }
        });
        bots.push(playing);
    }
    Ok(bots)
}
