//! A host's life: its state folder and invites, the match, and what is left of both at the end.

mod bots;
mod invites;
mod output;
mod rematch;
mod serve;

use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use frog_engine::hosted::{Host, Summary, summary};
use frog_engine::wire::Address;
use frog_engine::{Game, Terms};
use keygen::channel::Secret;

pub(crate) use self::invites::Browsers;
use self::invites::{address, invites};
use self::output::Output;
use crate::console::{self, command_line, note};
use crate::page::NOT_BUILT;
use crate::store::{DiskStore, HostLabel, Label, folder, migrate};

/// Which folder holds the match.
pub(crate) enum Place {
    /// The default one for the game and the address.
    Default,
    /// This default one.
    Stored(PathBuf),
    /// One that the user chose, which is kept after the match.
    Given(PathBuf),
}

/// How to host a match.
pub(crate) struct Settings<G> {
    pub(crate) game: G,
    /// Port 0 is any free port, and the same one after a restart.
    pub(crate) listen: SocketAddr,
    /// Where players reach the host, if not where it listens.
    pub(crate) url: Option<Address>,
    pub(crate) place: Place,
    /// Whether to start a new match even if the folder holds one.
    pub(crate) is_new: bool,
    pub(crate) terms: Terms,
    /// By seat, the bots to run.
    pub(crate) bots: Vec<Option<String>>,
    pub(crate) browsers: Browsers,
    pub(crate) json: bool,
}

/// Hosts a match, and as many more as its players ask for.
pub(crate) fn run<G: Game>(mut settings: Settings<G>) -> Result<()> {
    let given = match &settings.place {
        Place::Default => None,
        Place::Given(folder) | Place::Stored(folder) => Some(&**folder),
    };
    if !settings.is_new
        && let Some(earlier) = migrate::predecessor(&settings.game, given, settings.listen)
    {
        settings.game = earlier;
    }
    let mut next = host(&settings, None)?;
    while let Some((label, terms)) = next {
        (settings.is_new, settings.terms, settings.bots) = (true, terms, label.bots.clone());
        note("The same players play again. Their links still work, and so does `join --again`.");
        next = host(&settings, Some(label))?;
    }
    Ok(())
}

/// Hosts a match to its end, from its start or from where the state folder has it. A rematch comes
/// with its label. If a player asks for another, this gives the label and the terms for that.
fn host<G: Game>(
    settings: &Settings<G>,
    rematch: Option<HostLabel>,
) -> Result<Option<(HostLabel, Terms)>> {
    let game = blake3::hash(&serde_json::to_vec(&(G::NAME, &settings.game))?).into();
    let folder = prepare_folder(settings, &game)?;
    let (store, label, listener) = open(settings, &folder, game, rematch)?;
    let stored = summary(&store)?;
    let invites = invites(address(&settings.url, label.listen)?, &label);
    let tickets: Vec<_> = invites.iter().map(|invite| invite.ticket).collect();
    let game = settings.game.clone();
    let host = Host::open(store, game, settings.terms, tickets.clone(), console::progress())?;

    let mut output = Output::new(&settings.game, host.terms(), settings.json);
    let links = settings.browsers.links(&settings.url, &label)?;
    output.invites(&invites, &links, settings.browsers.qr, &label.bots);
    let is_over = host.unfinished().is_empty();
    tell_start(settings, &folder, stored.as_ref(), is_over);
    let keeps_terms = (host.terms(), &label.bots) != (settings.terms, &settings.bots);
    if keeps_terms && !is_over && !matches!(settings.place, Place::Stored(_)) {
        note("It keeps the terms and the bots that it began with; --new starts one with others.");
    }
    let (listener, bots) = if is_over {
        (None, Vec::new())
    } else {
        tell_address(label.listen, &settings.url);
        if links.is_empty() && settings.browsers.page.is_some() {
            note(NOT_BUILT);
        }
        output.terms();
        (Some(listener?), bots::start::<G>(&folder, &label)?)
    };

    let (terms, page) = (host.terms(), settings.browsers.page.unwrap_or_default());
    let door = serve::Door { listener, secret: label.secret.clone(), page, tickets: &tickets };
    let serve::Served { unfinished, has_browsers } = serve::serve(host, door, &mut output)?;
    if unfinished.is_empty() {
        // Their verdicts are the host's.
        bots.into_iter().for_each(|bot| drop(bot.finish()));
        if !matches!(settings.place, Place::Given(_)) {
            // So the same command starts a new match.
            folder::erase(&folder)?;
        }
    } else {
        note(&format!(
            "The end has not reached {}. The same command offers it again; add --new for a new match.",
            output.names(unfinished)
        ));
    }
    output.conclude()?;
    // Only a page offers to play again, so no script waits for a host that has nothing left to do.
    let goes_on = has_browsers && unfinished.is_empty() && rematch::wait(&label, &tickets, page)?;
    Ok(goes_on.then(|| (HostLabel { rematches: label.rematches + 1, ..label }, terms)))
}

/// The match's folder, emptied if a new match is asked for.
fn prepare_folder<G: Game>(settings: &Settings<G>, game: &[u8; 32]) -> Result<PathBuf> {
    let (folder, stem) = match &settings.place {
        Place::Given(folder) | Place::Stored(folder) => (folder.clone(), folder.join("earlier")),
        Place::Default => {
            let command = blake3::keyed_hash(game, settings.listen.to_string().as_bytes());
            let folder = migrate::default_host_folder(&settings.game, settings.listen);
            let folder =
                folder.map_or_else(|| folder::default_path::<G>("host", command.into()), Ok)?;
            (folder.clone(), folder)
        }
    };
    if settings.is_new && folder::has_store(&folder) {
        let aside = folder::set_aside(&folder, &stem)
            .with_context(|| format!("cannot start a new match in {}", folder.display()))?;
        note(&format!("The earlier match is now kept in {}.", aside.display()));
    }
    Ok(folder)
}

/// The store with its label, and the socket, which a match that is over can do without.
fn open<G: Game>(
    settings: &Settings<G>,
    folder: &Path,
    game: [u8; 32],
    rematch: Option<HostLabel>,
) -> Result<(DiskStore, HostLabel, Result<TcpListener>)> {
    let bind = |address| {
        TcpListener::bind(address).with_context(|| {
            format!("cannot listen on {address}; free that port, or give another with --listen")
        })
    };
    // A new match that cannot listen leaves no folder behind.
    let mut listen = rematch.as_ref().map_or(settings.listen, |label| label.listen);
    let early = (!folder::has_store(folder)).then(|| bind(listen)).transpose()?;
    let mut store = migrate::open_host(folder, &settings.game, game, settings.terms, listen)?;
    let url = settings.url.as_ref().map(Address::to_string);
    let (secret, bots, rematches) = match Label::load(&store)?.or(rematch.map(Label::Host)) {
        None => (Secret::fresh(), settings.bots.clone(), 0),
        Some(Label::Host(label)) if label.game == game => {
            if listen.port() == 0 {
                listen.set_port(label.listen.port());
            }
            (label.secret, label.bots, label.rematches)
        }
        Some(_) => bail!(
            "{} holds another match; give another --state folder, or add --new",
            folder.display()
        ),
    };
    let listener = early.map_or_else(|| bind(listen), Ok);
    let listen = listener.as_ref().map_or(Ok(listen), TcpListener::local_addr)?;
    let label = HostLabel { game, secret, listen, url, bots, rematches };
    Label::Host(label.clone()).save(&mut store)?;
    // Only a match that has ended may go without, and nothing is printed before that is known.
    let has_ended = summary(&store)?.is_some_and(|summary| summary.verdict.is_some());
    Ok((store, label, if has_ended { listener } else { Ok(listener?) }))
}

/// Says whether the match is a new one.
fn tell_start<G: Game>(
    settings: &Settings<G>,
    folder: &Path,
    stored: Option<&Summary>,
    is_over: bool,
) {
    let path = folder.display();
    let Some(stored) = stored else {
        note(&format!("This is a new match. It is kept in {path}; the same command resumes it."));
        let hosted = folder::stored::<G>().unwrap_or_default();
        let is_other =
            |(name, path): &(String, PathBuf)| name.starts_with("host-") && path != folder;
        if matches!(settings.place, Place::Default) && hosted.iter().any(is_other) {
            let matches = command_line(&["matches"]);
            note(&format!(
                "Other unfinished matches are stored; `{matches}` lists and resumes them."
            ));
        }
        return;
    };
    note(&match stored.turn {
        _ if is_over => format!("The match in {path} is over; add --new for a new one."),
        turn => format!(
            "Resuming the match in {path}, {}. An invite that was used works only for its player; \
             add --new for a new match.",
            turn.map_or("before its first turn".into(), |turn| format!("after turn {turn}"))
        ),
    });
}

fn tell_address(listen: SocketAddr, url: &Option<Address>) {
    note(&format!("Listening on {listen}. Send each player one invite or link, privately."));
    if listen.ip().is_loopback() && url.is_none() {
        note("No other machine can join at that address; --listen 0.0.0.0:7764 lets them.");
    }
}
