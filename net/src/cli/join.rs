//! `join`: take a seat in a hosted match.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use frog_engine::agent::start_bot;
use frog_engine::wire::Invite;
use frog_engine::{Client, Game, Profile, bot_name};

use super::{ProgramArgs, is_closed_output};
use crate::agents::{Mode, Script, with_idle};
use crate::console::{has_terminal, note};
use crate::seat::{Seat, Settings};
use crate::{Frontend, record, screen};

/// The bytes of an invite's file that are read.
const INVITE_FILE_LIMIT: u64 = 64 << 10;

/// The arguments of `join`.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// One of the invites that the host printed
    #[arg(env = "FROG_INVITE", hide_env_values = true)]
    invite: Option<String>,
    /// Read the invite from a file, which keeps it out of `ps`
    #[arg(long, value_name = "FILE")]
    invite_file: Option<PathBuf>,
    /// The folder to keep your share in [default: one of your own for this invite]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Play the next match with the same players, once the invite's has ended
    #[arg(long)]
    again: bool,
    #[command(flatten)]
    player: PlayerArgs,
}

#[derive(clap::Args)]
pub(super) struct PlayerArgs {
    /// What the others see you as
    #[arg(long, value_parser = name)]
    name: Option<String>,
    /// Let a bot play, such as random
    #[arg(long, value_name = "NAME", conflicts_with_all = ["moves", "bot_command"])]
    bot: Option<String>,
    #[command(flatten)]
    program: ProgramArgs,
    /// Take the moves from a file, one a line; after the last you pass
    #[arg(long, value_name = "FILE", conflicts_with = "bot_command")]
    moves: Option<PathBuf>,
    /// Print one JSON line a turn, then the scores and the audit's verdict
    #[arg(long)]
    pub(super) json: bool,
    /// Skip computing each turn here, on a weak device; the others are told
    #[arg(long)]
    trust_host: bool,
    /// After N seconds, vote to drop an absent player or to end the match
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    absent_seconds: Option<u32>,
    /// Write the audited match to this file, for `replay`
    #[arg(long, value_name = "FILE", value_parser = record::destination)]
    record: Option<PathBuf>,
}

fn name(text: &str) -> Result<String> {
    let limit = Profile::NAME_LIMIT;
    ensure!(text.trim().len() <= limit, "a name has at most {limit} bytes");
    Ok(text.trim().into())
}

/// Plays a seat until its match ends.
pub fn run<G: Game>(args: Args, frontend: &Frontend<G>) -> Result<()> {
    // Not parsed by clap, which would repeat a mistyped invite, password and all, in its error.
    let invite = args.invite_file.as_deref().map(read_invite).transpose()?.or(args.invite);
    let mut invite = invite.map(|text| text.parse::<Invite>()).transpose()?;
    if args.again {
        let first = invite.context("--again needs the invite of the match that has ended")?;
        invite = Some(next_match::<G>(&first, args.state.is_none())?);
    }
    play(invite, args.state, args.player, frontend)
}

/// The invite to the first rematch that has not ended here. Only default folders can tell that.
fn next_match<G: Game>(invite: &Invite, has_default_folders: bool) -> Result<Invite> {
    let mut next = invite.rematch();
    while has_default_folders && Seat::open::<G>(Some(next.clone()), None)?.is_finished {
        next = next.rematch();
    }
    Ok(next)
}

fn read_invite(path: &Path) -> Result<String> {
    let mut text = String::new();
    (File::open(path).and_then(|file| file.take(INVITE_FILE_LIMIT).read_to_string(&mut text)))
        .with_context(|| format!("cannot read the invite in {}", path.display()))?;
    Ok(text)
}

pub(super) fn play<G: Game>(
    invite: Option<Invite>,
    state: Option<PathBuf>,
    args: PlayerArgs,
    frontend: &Frontend<G>,
) -> Result<()> {
    let parse = frontend.parse_moves;
    let script =
        args.moves.map(|path| Script::<G>::read(&path, parse, Mode::Hosted)).transpose()?;
    let bot = args.bot.as_deref().map(bot_name::<G>).transpose()?;
    let program = args.program.program()?;
    let seat = Seat::open::<G>(invite, state)?;
    let folder = seat.folder.display();
    note(&match seat.is_finished {
        true => format!("Your part in this match has ended; these are your turns, from {folder}."),
        false => format!("Your seat is kept in {folder}; the same command resumes it."),
    });

    let (awaits_agent, at_terminal) = (program.is_some(), !args.json && has_terminal());
    let agent = match (script, bot, program) {
        _ if seat.is_finished => None,
        (Some(script), ..) => Some(script.share()),
        (_, Some(bot), _) => Some(start_bot(bot, seat.bot_seed)),
        (.., Some(program)) => Some(program.agent(frontend.scenario, Some(seat.folder.clone()))),
        _ if at_terminal || frontend.chosen.is_some() => None,
        _ => Some(Script::<G>::typed(parse, Mode::Hosted).share()),
    };
    let agent = match frontend.idle {
        Some(idle) => agent.map(|start| with_idle(start, idle)),
        None => agent,
    };
    let screen = frontend.chosen.unwrap_or(match agent {
        _ if args.json => screen::print_json,
        None if !seat.is_finished => frontend.terminal,
        _ => frontend.print,
    });

    let name = args.name.unwrap_or_default();
    let profile = Profile { name, trusts_host: args.trust_host, client: Client::Own };
    let (absent_seconds, record_file) = (args.absent_seconds, args.record);
    let (line, playing) =
        seat.play(Settings { profile, absent_seconds, agent, awaits_agent, record_file });
    let shown = screen(line);
    playing.finish()?;
    if shown.as_ref().is_err_and(is_closed_output) {
        bail!("standard output was closed; the match waits, and the same command resumes it");
    }
    shown
}
