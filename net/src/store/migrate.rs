//! State folders that release 0.1.0 wrote. The engine translates their records.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fhe_core::codec;
use frog_engine::hosted::protocol_1::{Migrated, migrate_guest, migrate_host};
use frog_engine::hosted::{Key, Store, summary};
use frog_engine::wire::Invite;
use frog_engine::{Game, Terms};
use keygen::channel::Secret;

use super::{DiskStore, HostLabel, Label, SeatLabel, folder};

/// The store of the seat of `invite`, whichever release wrote it.
pub(crate) fn open_seat<G: Game>(folder: &Path, invite: Option<&Invite>) -> Result<DiskStore> {
    let (Some(dialect), true) = (G::PROTOCOL_1, DiskStore::is_format_1(folder)) else {
        return DiskStore::open(folder);
    };
    let invite = invite.context("release 0.1.0 stored this seat; give its invite once more")?;
    let old = DiskStore::open_format_1(folder)?;
    let label: Option<([u8; 32], bool, u64)> =
        old.load(Key::LABEL).with_context(|| foreign(folder))?;
    let (fingerprint, _, bot_seed) = label.unwrap_or((invite.fingerprint(), false, rand::random()));
    ensure!(fingerprint == invite.fingerprint(), foreign(folder));
    match migrate_guest(&old, invite.ticket.seat, &dialect)? {
        Migrated::Whole(mut new) => {
            Label::Seat(SeatLabel { invite: invite.to_string(), bot_seed }).save(&mut new)?;
            old.replace(&new)
        }
        Migrated::ForShow(new) => old.stand_in(&new),
    }
}

/// The folder in which release 0.1.0 kept this match by default, if it is there.
pub(crate) fn default_host_folder<G: Game>(game: &G, listen: SocketAddr) -> Option<PathBuf> {
    let command = codec::encode(&((G::PROTOCOL_1?.digest)(game), listen));
    let path = folder::default_path::<G>("host", blake3::hash(&command).into()).ok()?;
    folder::has_store(&path).then_some(path)
}

/// The game that release 0.1.0 played for the same command, if that is the one in the `given` or the
/// default folder.
pub(crate) fn predecessor<G: Game>(
    game: &G,
    given: Option<&Path>,
    listen: SocketAddr,
) -> Option<G> {
    let dialect = G::PROTOCOL_1?;
    let earlier = (dialect.predecessor)(game)?;
    let is_stored = match given {
        None => default_host_folder(&earlier, listen).is_some(),
        Some(folder) if DiskStore::is_format_1(folder) => {
            let label: ([u8; 32], Secret, u16) =
                DiskStore::open_format_1(folder).ok()?.require(Key::LABEL).ok()?;
            label.0 == (dialect.digest)(&earlier)
        }
        Some(folder) => {
            let store =
                DiskStore::open(Some(folder).filter(|folder| folder::has_store(folder))?).ok()?;
            summary(&store).ok()??.config == serde_json::to_string(&earlier).ok()?
        }
    };
    is_stored.then_some(earlier)
}

/// The store of a host of `game`, whose digest is `digest`, whichever release wrote it.
pub(crate) fn open_host<G: Game>(
    folder: &Path,
    game: &G,
    digest: [u8; 32],
    terms: Terms,
    mut listen: SocketAddr,
) -> Result<DiskStore> {
    let (Some(dialect), true) = (G::PROTOCOL_1, DiskStore::is_format_1(folder)) else {
        return DiskStore::open(folder);
    };
    let old = DiskStore::open_format_1(folder)?;
    let label: Option<([u8; 32], Secret, u16)> =
        old.load(Key::LABEL).with_context(|| foreign(folder))?;
    let (stored, secret, port) = label.unwrap_or(((dialect.digest)(game), Secret::fresh(), 0));
    ensure!(stored == (dialect.digest)(game), foreign(folder));
    let Some(mut new) = migrate_host(&old, game, terms, &dialect)? else {
        bail!(
            "only release 0.1.0 can finish the match in {}, which is left as it was; add --new for a new match",
            folder.display()
        );
    };
    listen.set_port(port);
    let bots = vec![None; game.seats()];
    Label::Host(HostLabel { game: digest, secret, listen, url: None, bots, rematches: 0 })
        .save(&mut new)?;
    old.replace(&new)
}

fn foreign(folder: &Path) -> String {
    format!("{} holds another match or seat; give another --state folder", folder.display())
}
