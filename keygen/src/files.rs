//! Key files: the public key, and one file for each player's share.
//!
//! A file is eight bytes that name its kind, a version in four, the BLAKE3 hash of the rest,
//! and the rest in the [`codec`]. Format 1 is that of release 0.1.0, whose small key is binary.
//! Format 2 has the same fields, and can also hold a block key; the lengths of the public key's
//! rows tell its parameter set.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use fhe_core::cmux::{N, PublicKey};
use fhe_core::{Progress, codec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::{Circle, Error, Seed, Share};

/// The format that is written. Every earlier one is read too.
const VERSION: u32 = 2;
/// The largest public key, that of eight players, has 76 MB.
const PUBLIC: Kind = Kind { magic: *b"frog-pub", name: "public key", limit: 96 << 20 };
const SHARE: Kind = Kind { magic: *b"frog-key", name: "key share", limit: 64 << 10 };

struct Kind {
    magic: [u8; 8],
    name: &'static str,
    limit: u64,
}

/// Why keys cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display().to_string().escape_debug())]
pub struct KeyFileError {
    path: PathBuf,
    cause: String,
}

fn failure(path: &Path, cause: impl ToString) -> KeyFileError {
    KeyFileError { path: path.into(), cause: cause.to_string() }
}

#[derive(Serialize, Deserialize)]
struct ShareFile {
    /// The mask seed of the public key that it belongs to.
    key: [u8; 32],
    seat: usize,
    share: Share,
}

/// A public key and all its shares, for local play. Whoever has every file has the whole key.
#[derive(Clone)]
pub struct KeySet {
    pub(crate) public: PublicKey,
    pub(crate) shares: Vec<Share>,
}

fn paths(folder: &Path, players: usize) -> impl Iterator<Item = PathBuf> {
    let names = ["public.key".into()]
        .into_iter()
        .chain((0..players).map(|seat| format!("player-{seat}.key")));
    names.map(move |name: String| folder.join(name))
}

impl KeySet {
    /// Runs the ceremony; also returns the bytes that each player sent.
    pub fn generate(players: usize, progress: &Progress) -> Result<(Self, Vec<u64>), Error> {
        let (circle, public) =
            Circle::ceremony((0..players).map(|_| Seed::fresh()).collect(), progress)?;
        Ok((
            Self {
                public,
                shares: circle.parties.iter().map(|party| party.share().clone()).collect(),
            },
            circle.uploads().to_vec(),
        ))
    }

    /// How many players hold the key.
    pub fn players(&self) -> usize {
        self.shares.len()
    }

    /// The public key.
    pub fn public(&self) -> &PublicKey {
        &self.public
    }

    /// Makes `folder` if need be, and fails if keys for `players` would overwrite a file in it.
    pub fn check_room(folder: &Path, players: usize) -> Result<(), KeyFileError> {
        fs::create_dir_all(folder).map_err(|error| failure(folder, error))?;
        paths(folder, players).find(|path| path.symlink_metadata().is_ok()).map_or(Ok(()), |path| {
            Err(failure(&path, "it exists already, and keys are never overwritten"))
        })
    }

    /// Writes the files, which only their owner can read. If one fails, none is left.
    pub fn save(&self, folder: &Path) -> Result<(), KeyFileError> {
        Self::check_room(folder, self.players())?;
        let shares = self.shares.iter().enumerate().map(|(seat, share)| {
            (SHARE, codec::encode(&ShareFile { key: self.public.seed, seat, share: share.clone() }))
        });
        let mut made = Vec::new();
        for (path, (kind, body)) in paths(folder, self.players())
            .zip([(PUBLIC, codec::encode(&self.public))].into_iter().chain(shares))
        {
            let written = create(&path)
                .inspect(|_| made.push(path.clone()))
                .and_then(|file| write(file, &kind, &Zeroizing::new(body)));
            if let Err(error) = written {
                // The first error is the one to report.
                made.iter().for_each(|path| drop(fs::remove_file(path)));
                return Err(failure(&path, error));
            }
        }
        Ok(())
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn load(folder: &Path) -> Result<Self, KeyFileError> {
        let path = paths(folder, 0).next().expect("there is always a public key");
        let public: PublicKey = read(&path, &PUBLIC)?;
        let players = public
            .params()
            .ok_or_else(|| failure(&path, "it does not fit any parameter set"))?
            .players();
        let share = |(seat, path): (usize, PathBuf)| match read::<ShareFile>(&path, &SHARE)? {
            file if file.key != public.seed || file.share.0.len() != N => {
                Err(failure(&path, "it belongs to another public key"))
            }
            file if file.seat != seat => {
                Err(failure(&path, format!("it is the share of player {}", file.seat)))
            }
            file => Ok(file.share),
        };
        Ok(Self {
            shares: paths(folder, players)
                .skip(1)
                .enumerate()
                .map(share)
                .collect::<Result<_, _>>()?,
            public,
        })
    }
}

fn create(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

fn write(mut file: File, kind: &Kind, body: &[u8]) -> io::Result<()> {
    [&kind.magic[..], &VERSION.to_le_bytes(), blake3::hash(body).as_bytes(), body]
        .iter()
        .try_for_each(|part| file.write_all(part))?;
    file.sync_all()
}

fn read<T: DeserializeOwned>(path: &Path, kind: &Kind) -> Result<T, KeyFileError> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(SHARE.limit as usize));
    File::open(path)
        .and_then(|file| file.take(kind.limit).read_to_end(&mut bytes))
        .map_err(|error| failure(path, error))?;
    parse(&bytes, kind).map_err(|cause| failure(path, cause))
}

fn parse<T: DeserializeOwned>(bytes: &[u8], kind: &Kind) -> Result<T, String> {
    let damaged = || "it is damaged or cut short".to_string();
    let rest =
        bytes.strip_prefix(&kind.magic).ok_or_else(|| format!("it is not a Frog {}", kind.name))?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    match u32::from_le_bytes(*version) {
        1..=VERSION => {}
        other => {
            return Err(format!(
                "it has format version {other}, and this program reads versions 1 to {VERSION}; \
                 use the release of Frog that wrote it"
            ));
        }
    }
    let (_, body) = rest
        .split_first_chunk()
        .filter(|(hash, body)| blake3::hash(body) == **hash)
        .ok_or_else(damaged)?;
    codec::decode(body).map_err(|error| error.to_string())
}
