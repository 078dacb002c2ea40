//! A host's life: its state folder and invites, the match, and what is left of both at the end.

use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fhe_core::codec;
use frog_game::Scenario;
use frog_game::relay::{Host, HostEvent, Key, Store, Ticket};
use keygen::channel::Secret;
use serde::{Deserialize, Serialize};

pub use super::switchboard::News;
use super::switchboard::Switchboard;
use super::{Address, Folder, Invite};

/// How to host a match.
pub struct Settings {
    /// What is played.
    pub scenario: Arc<Scenario>,
    /// Where to listen. Port 0 is any free port, and the same one after a restart.
    pub listen: SocketAddr,
    /// Where players reach the host, if not where it listens.
    pub url: Option<Address>,
    /// The state folder, if not the default one.
    pub state: Option<PathBuf>,
    /// The time that a move may take.
    pub turn_time: Option<Duration>,
}

/// Which match a host's folder holds.
#[derive(Serialize, Deserialize)]
struct Label {
    scenario: [u8; 32],
    secret: Secret,
    port: u16,
}

/// Hosts a match to its end, from its start or from where the state folder has it.
pub fn run(settings: &Settings, tell: impl Fn(News) + 'static) -> Result<()> {
    let scenario = blake3::hash(&codec::encode(&settings.scenario)).into();
    let path = match &settings.state {
        Some(path) => path.clone(),
        None => {
            let command = codec::encode(&(scenario, settings.listen));
            Folder::default_path("host", blake3::hash(&command).as_bytes())?
        }
    };
    let mut folder = Folder::open(&path)?;
    let foreign = || format!("{} holds another match; give another --state folder", path.display());
    let label: Option<Label> = folder.load(Key::Label).with_context(foreign)?;
    ensure!(label.as_ref().is_none_or(|label| label.scenario == scenario), foreign());

    let mut listen = settings.listen;
    if let Some(label) = label.as_ref().filter(|_| listen.port() == 0) {
        listen.set_port(label.port);
    }
    if let (Some(label), Some(scores)) = (&label, folder.load(Key::Ending)?) {
        tell(News::Invites(invites(settings, listen, &label.secret)?));
        tell(News::Finished(path));
        tell(News::Match(HostEvent::Over(scores)));
        return Ok(());
    }
    let listener =
        TcpListener::bind(listen).with_context(|| format!("cannot listen on {listen}"))?;
    let listen = listener.local_addr()?;
    let secret = label.map_or_else(Secret::fresh, |label| label.secret);
    folder.save(Key::Label, &Label { scenario, secret: secret.clone(), port: listen.port() })?;
    let invites = invites(settings, listen, &secret)?;
    let tickets = invites.iter().map(|invite| invite.ticket).collect();
    tell(News::Invites(invites));
    tell(News::Listening(listen, path.clone()));

    let board = Rc::new(Switchboard::new(settings.scenario.frogs.len(), tell));
    let emit = {
        let board = board.clone();
        move |event| board.act(event)
    };
    let mut host =
        Host::open(folder, settings.scenario.clone(), tickets, settings.turn_time, emit)?;
    let scores = board.serve(&mut host, listener, secret)?;

    let unfinished = host.unfinished();
    if !unfinished.is_empty() {
        board.tell(News::Uncollected(unfinished, path));
    } else if settings.state.is_some() {
        host.into_store().finish(&codec::encode(&scores))?;
    } else {
        // So the same command starts a new match.
        drop(host);
        std::fs::remove_dir_all(&path)
            .with_context(|| format!("cannot remove {}", path.display()))?;
    }
    Ok(())
}

fn invites(settings: &Settings, listen: SocketAddr, secret: &Secret) -> Result<Vec<Invite>> {
    let address = match &settings.url {
        Some(url) => url.clone(),
        None if listen.ip().is_unspecified() => {
            let name =
                sysinfo::System::host_name().context("this machine has no name; give --url")?;
            format!("ws://{name}:{}", listen.port()).parse().context("give --url")?
        }
        None => format!("ws://{listen}").parse()?,
    };
    let invite = |seat: u8| {
        let password = *secret.derive(&[seat]).first_chunk().expect("a password is shorter");
        Invite {
            address: address.clone(),
            host: secret.public_key(),
            ticket: Ticket { seat, password },
        }
    };
    Ok((0..settings.scenario.frogs.len() as u8).map(invite).collect())
}
