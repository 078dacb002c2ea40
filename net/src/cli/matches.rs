//! `matches`: list, resume and erase the matches in the default state folders.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use frog_engine::hosted::summary;
use frog_engine::wire::Invite;
use frog_engine::{Game, Terms, printable};
use serde::Serialize;

use super::join::{self, PlayerArgs};
use crate::Frontend;
use crate::console::{self, command_line, note};
use crate::host::{self, Place, Settings};
use crate::store::{DiskStore, Label, folder};

/// The arguments of `matches`.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// List one JSON line a match
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the stored matches; this is the default
    List,
    /// Go on with a match, as its host or in its seat; the options are those of a seat
    Resume {
        /// Its name in the list
        #[arg(id = "match", value_name = "NAME")]
        name: String,
        #[command(flatten)]
        player: Box<PlayerArgs>,
    },
    /// Erase matches with their secrets. Without your share, the others cannot finish one
    Erase {
        /// Their names in the list
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
}

/// A line of the list.
#[derive(Default, Serialize)]
struct Entry {
    name: String,
    /// `running`, `unfinished`, `finished`, `not begun` or `unreadable`.
    state: &'static str,
    seat: Option<usize>,
    turn: Option<u32>,
    address: Option<String>,
    /// Why it cannot be read.
    error: Option<String>,
    /// The time since it was made.
    age_seconds: u64,
}

/// Lists, resumes or erases.
pub fn run<G: Game>(args: Args, frontend: &Frontend<G>) -> Result<()> {
    match args.action.unwrap_or(Action::List) {
        Action::List => list::<G>(args.json),
        Action::Resume { name, mut player } => {
            player.json |= args.json;
            resume(find::<G>(&name)?, *player, frontend)
        }
        Action::Erase { names } => {
            for folder in names.iter().map(|name| find::<G>(name)).collect::<Result<Vec<_>>>()? {
                folder::erase(&folder)?;
                note(&format!("Erased {}", folder.display()));
            }
            Ok(())
        }
    }
}

fn find<G: Game>(name: &str) -> Result<PathBuf> {
    let found = folder::stored::<G>()?.into_iter().find(|(stored, _)| stored == name);
    let matches = command_line(&["matches"]);
    Ok(found
        .with_context(|| format!("no match is stored as \"{name}\"; `{matches}` lists them"))?
        .1)
}

fn resume<G: Game>(folder: PathBuf, player: PlayerArgs, frontend: &Frontend<G>) -> Result<()> {
    let store = DiskStore::open(&folder)?;
    let (label, summary) = (Label::load(&store)?, summary(&store)?);
    drop(store);
    let Some(Label::Host(label)) = label else {
        return join::play(None, Some(folder), player, frontend);
    };
    let summary = summary.context("that match has not begun; erase it, and host another")?;
    ensure!(summary.game == G::NAME, "that is a match of {}", summary.game);
    host::run::<G>(Settings {
        game: serde_json::from_str(&summary.config)?,
        listen: label.listen,
        url: label.url.map(|url| url.parse()).transpose()?,
        place: Place::Stored(folder),
        is_new: false,
        // A match keeps the terms that it began with.
        terms: Terms::default(),
        bots: label.bots,
        browsers: host::Browsers { page: frontend.page, ..Default::default() },
        json: player.json,
    })
}

fn list<G: Game>(json: bool) -> Result<()> {
    let stored = folder::stored::<G>()?;
    for (name, folder) in &stored {
        let mut entry = read(folder).unwrap_or_else(|error| match error.is::<folder::InUse>() {
            true => Entry { state: "running", ..Entry::default() },
            false => Entry {
                state: "unreadable",
                error: Some(error.root_cause().to_string()),
                ..Entry::default()
            },
        });
        // The lock is made with the folder, and never written.
        let age = folder.join("lock").metadata().and_then(|facts| facts.modified());
        entry.age_seconds =
            age.ok().and_then(|time| time.elapsed().ok()).map_or(0, |age| age.as_secs());
        entry.name.clone_from(name);
        console::print(&if json { serde_json::to_string(&entry)? } else { entry.sentence()? })?;
    }
    let (home, matches) = (folder::home::<G>()?, command_line(&["matches"]));
    note(&match stored.len() {
        0 => format!("No match is stored in {}.", home.display()),
        _ => format!(
            "`{matches} resume NAME` goes on with one. An unfinished one keeps its secrets until \
             `{matches} erase NAME`."
        ),
    });
    Ok(())
}

fn read(folder: &Path) -> Result<Entry> {
    let store = DiskStore::open(folder)?;
    let (seat, address) = match Label::load(&store)? {
        Some(Label::Seat(label)) => {
            let invite: Invite = label.invite.parse()?;
            (Some(invite.ticket.seat.into()), Some(invite.address.to_string()))
        }
        Some(Label::Host(label)) => (None, label.url.or(Some(label.listen.to_string()))),
        None => (None, None),
    };
    let (state, turn) = match summary(&store)? {
        Some(summary) if summary.verdict.is_some() => ("finished", summary.turn),
        Some(summary) => ("unfinished", summary.turn),
        None => ("not begun", None),
    };
    Ok(Entry { state, seat, turn, address, ..Entry::default() })
}

impl Entry {
    fn sentence(&self) -> Result<String> {
        let age = match self.age_seconds / 60 {
            minutes @ ..120 => format!("{minutes} min"),
            minutes @ ..2880 => format!("{} hours", minutes / 60),
            minutes => format!("{} days", minutes / 1440),
        };
        let mut line = format!("{:<24} {:<11} made {age} ago", self.name, self.state);
        self.seat.map(|seat| write!(line, ", seat {seat}")).transpose()?;
        self.turn.map(|turn| write!(line, ", turn {turn}")).transpose()?;
        self.address.as_ref().map(|address| write!(line, ", at {address}")).transpose()?;
        self.error.as_ref().map(|error| write!(line, ": {error}")).transpose()?;
        Ok(printable(&line))
    }
}
