//! A match that needs nothing of this screen, as lines on standard output.

use std::time::Duration;

use anyhow::{Result, bail};
use frog_engine::seat::{Command, Update};
use frog_engine::{Game, ReportOf, Verdict, printable};

use super::{Remarks, Roster};
use crate::{ScreenEnd, console};

/// Prints the text that `text` makes of each update, and then the scores. All else that a person
/// should know goes to standard error.
pub fn print<G: Game>(
    line: ScreenEnd<G>,
    mut text: impl FnMut(&Update<G>) -> Option<String>,
) -> Result<()> {
    follow(line, |update, roster| text(update).or_else(|| final_scores(update, roster)))
}

/// Prints each view as the game describes it.
pub(crate) fn print_described<G: Game>(line: ScreenEnd<G>) -> Result<()> {
    follow(line, |update, roster| match (update, &roster.game) {
        (Update::Turn { report, .. }, Some(game)) => {
            Some(views(game, report, |index| roster.name(roster.seat.unwrap_or(index))))
        }
        _ => final_scores(update, roster),
    })
}

/// Prints a line for each turn, and a last one that alone has the scores.
pub(crate) fn print_json<G: Game>(line: ScreenEnd<G>) -> Result<()> {
    follow(line, |update, roster| match (update, &roster.game) {
        (Update::Turn { report, .. }, Some(game)) => Some(game.line(report)),
        (Update::Scores(scores), _) if roster.terms.is_none() => Some(scores_line(scores)),
        (Update::Verdict(verdict), _) => Some(verdict.line()),
        _ => None,
    })
}

fn follow<G: Game>(
    mut line: ScreenEnd<G>,
    mut text: impl FnMut(&Update<G>, &Roster<G>) -> Option<String>,
) -> Result<()> {
    line.commands.send(Command::Pace(Some(Duration::ZERO))).ok();
    let mut remarks = Remarks::new();
    loop {
        let update = line.updates.blocking_recv().unwrap_or_else(broken);
        remarks.tell(&update);
        if let Some(text) = text(&update, &remarks.roster) {
            console::print(&text)?;
        }
        if is_last(update, &remarks.roster)? {
            return Ok(());
        }
    }
}

/// What it means when a match closes its line before its end.
pub(super) fn broken<G: Game>() -> Update<G> {
    Update::Failed("the match broke down".into())
}

/// Whether `update` ends the match. One that has failed is an error.
pub(super) fn is_last<G: Game>(update: Update<G>, roster: &Roster<G>) -> Result<bool> {
    match update {
        Update::Failed(reason) => bail!(reason),
        Update::Scores(_) => Ok(roster.terms.is_none()),
        update => Ok(matches!(update, Update::Verdict(_))),
    }
}

/// The table of scores, if `update` has the match's last word on them.
pub(super) fn final_scores<G: Game>(update: &Update<G>, roster: &Roster<G>) -> Option<String> {
    let scores = match update {
        Update::Scores(scores) if roster.terms.is_none() => scores,
        Update::Verdict(Verdict { scores: Some(scores), .. }) => scores,
        _ => return None,
    };
    Some(scores_table::<G>(scores, |seat| roster.name(seat)))
}

/// The scores under a heading, a seat a line, and who has the best.
pub fn scores_table<G: Game>(scores: &[u32], name: impl Fn(usize) -> String) -> String {
    let name = |seat| printable(&name(seat));
    let row = |(seat, score)| format!("\n{score:>5}  {}", name(seat));
    let rows: String = scores.iter().enumerate().map(row).collect();
    let best = if G::FEWEST_POINTS_WIN { scores.iter().min() } else { scores.iter().max() };
    let leaders = (0..scores.len()).filter(|&seat| Some(&scores[seat]) == best);
    match &leaders.map(name).collect::<Vec<_>>()[..] {
        _ if scores.len() < 2 => format!("Scores{rows}"),
        [leader] => format!("Scores{rows}\n{leader} has the best score."),
        tied => format!("Scores{rows}\n{} tie.", frog_engine::listed(tied.iter().cloned())),
    }
}

/// The last line of JSON of a match that has no verdict.
pub(crate) fn scores_line(scores: &[u32]) -> String {
    serde_json::json!({ "scores": scores }).to_string()
}

/// Each view of a turn under a heading. `name` takes a view's place in the report.
pub(crate) fn views<G: Game>(
    game: &G,
    report: &ReportOf<G>,
    name: impl Fn(usize) -> String,
) -> String {
    let view = |(index, view)| {
        let text = game.describe(view, report.ledger.as_ref());
        let text: String = text.lines().map(|line| printable(line) + "\n").collect();
        format!("Turn {}, {}\n{text}", report.turn, printable(&name(index)))
    };
    report.views.iter().enumerate().map(view).collect::<Vec<_>>().join("\n")
}
