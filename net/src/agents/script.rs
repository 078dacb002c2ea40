//! Actions that are written down: in a moves file, or on standard input.
//!
//! The nth action is for the nth time that a seat is asked, so a resumed match goes on in the
//! script where it was.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, ensure};
use frog_engine::agent::{Agent, Answer, Notify, StartAgent};
use frog_engine::{Game, ReportOf};

use super::{Lines, is_leave};
use crate::frontend::ParseMoves;

/// The size of the largest moves file.
const FILE_LIMIT: u64 = 4 << 20;

/// An answer, or what is wrong with its line.
type Entry<G> = Result<Answer<G>, String>;

/// The kind of match that a script plays in.
#[derive(Clone, Copy)]
pub(crate) enum Mode {
    /// The script has the actions of this many seats. Its end, or a bad line, ends the match.
    Local(usize),
    /// Others play on, so the seat passes on a bad line and after the end.
    Hosted,
}

/// The actions that are left.
pub(crate) struct Script<G: Game> {
    entries: Box<dyn Iterator<Item = Entry<G>> + Send>,
    mode: Mode,
    /// What to call the source.
    name: &'static str,
    /// A person at a terminal does not type the past again.
    has_past: bool,
    has_recalled: bool,
    has_ended: bool,
}

impl<G: Game> Script<G> {
    /// Reads and checks a whole file.
    pub(crate) fn read(path: &Path, parse: ParseMoves<G>, mode: Mode) -> anyhow::Result<Self> {
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        (File::open(path).and_then(|file| file.take(FILE_LIMIT + 1).read_to_end(&mut bytes)))
            .with_context(|| format!("{name}: cannot be read"))?;
        ensure!(
            bytes.len() as u64 <= FILE_LIMIT,
            "{name}: the file is larger than the limit of 4 MB"
        );
        ensure!(str::from_utf8(&bytes).is_ok(), "{name}: this is not UTF-8 text; save it as UTF-8");
        let answers: Result<Vec<_>, _> = entries::<G>(&bytes[..], name, parse, mode).collect();
        let answers = answers.map_err(anyhow::Error::msg)?.into_iter().map(Ok);
        Ok(Self::new(answers, mode, "the moves file"))
    }

    /// Takes each line of standard input when it is needed.
    pub(crate) fn typed(parse: ParseMoves<G>, mode: Mode) -> Self {
        let name = "standard input";
        let entries = entries::<G>(BufReader::new(io::stdin()), name.into(), parse, mode);
        Self { has_past: !io::stdin().is_terminal(), ..Self::new(entries, mode, name) }
    }

    fn new(
        entries: impl Iterator<Item = Entry<G>> + Send + 'static,
        mode: Mode,
        name: &'static str,
    ) -> Self {
        let entries = Box::new(entries.fuse());
        Self { entries, mode, name, has_past: true, has_recalled: false, has_ended: false }
    }

    /// Lets any number of seats take their actions from this script, in the order of asking.
    pub(crate) fn share(self) -> StartAgent<G> {
        let script = Arc::new(Mutex::new(self));
        Arc::new(move |_, _| Ok(Box::new(Reader(script.clone()))))
    }
}

fn entries<G: Game>(
    source: impl BufRead,
    name: String,
    parse: ParseMoves<G>,
    mode: Mode,
) -> impl Iterator<Item = Entry<G>> {
    let seats = if let Mode::Local(seats) = mode { seats } else { 1 };
    Lines::new(source).map_while(Result::ok).zip(1..).flat_map(move |(line, number)| {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            return Vec::new();
        }
        match parse(&line, seats) {
            Ok(actions) => actions.into_iter().map(Answer::Act).map(Ok).collect(),
            Err(_) if is_leave(&line) => vec![Ok(Answer::Leave)],
            Err(cause) => vec![Err(format!("{name}, line {number}: {cause}"))],
        }
    })
}

struct Reader<G: Game>(Arc<Mutex<Script<G>>>);

impl<G: Game> Agent<G> for Reader<G> {
    fn answer(&mut self, _: &ReportOf<G>, notify: Notify) -> Entry<G> {
        let script = &mut *self.0.lock().expect("reading does not panic");
        match (script.entries.next(), script.mode) {
            (Some(Err(cause)), Mode::Hosted) => notify(format!("{cause}; you pass")),
            (Some(entry), _) => return entry,
            (None, Mode::Local(_)) => return Ok(Answer::Leave),
            (None, Mode::Hosted) if script.has_ended => {}
            (None, Mode::Hosted) => {
                script.has_ended = true;
                notify(format!("{} has ended, so you pass from now on", script.name));
            }
        }
        Ok(Answer::Pass)
    }

    fn recall(&mut self, _: &ReportOf<G>, notify: Notify) -> Result<(), String> {
        let script = &mut *self.0.lock().expect("reading does not panic");
        if script.has_past {
            if !std::mem::replace(&mut script.has_recalled, true) {
                let name = script.name;
                notify(format!(
                    "Skipping one line of {name} for each action that was played before"
                ));
            }
            script.entries.next();
        }
        Ok(())
    }
}
