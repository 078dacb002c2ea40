//! What a host prints. The players' match goes on even if nobody reads it.

use anyhow::{Context, Result};
use frog_engine::seat::Update;
use frog_engine::wire::Invite;
use frog_engine::{Game, SeatSet, Terms, Verdict, printable};
use serde_json::{Value, json};

use crate::console::{self, command_line, note};
use crate::page::qr_code;
use crate::screen::{Remarks, scores_table};

pub(super) struct Output<G: Game> {
    remarks: Remarks<G>,
    json: bool,
    is_closed: bool,
    verdict: Option<Verdict>,
}

impl<G: Game> Output<G> {
    pub(super) fn new(game: &G, terms: Terms, json: bool) -> Self {
        let mut remarks = Remarks::new();
        (remarks.roster.game, remarks.roster.terms) = (Some(game.clone()), Some(terms));
        Self { remarks, json, is_closed: false, verdict: None }
    }

    /// Prints the invites of the seats that have no bot, and their links if there are any.
    pub(super) fn invites(
        &mut self,
        invites: &[Invite],
        links: &[String],
        qr: bool,
        bots: &[Option<String>],
    ) {
        let seats = || invites.iter().map(Invite::to_string).zip(bots).enumerate();
        let open: Vec<_> =
            seats().filter_map(|(_, (invite, bot))| bot.is_none().then_some(invite)).collect();
        let link = |seat: usize| links.get(seat).filter(|_| bots[seat].is_none());
        let open_links: Vec<_> = (0..bots.len()).filter_map(link).collect();
        let line = |(seat, (invite, bot)): (_, (String, &Option<String>))| {
            let name = printable(&self.remarks.roster.name(seat));
            match bot {
                Some(bot) => format!("{name}: the bot {bot}, which this host runs"),
                None => {
                    let command = format!("{name}: {}", command_line(&["join", &invite]));
                    let link = link(seat).map(|link| format!("\n  or in a browser: {link}"));
                    let code =
                        links.get(seat).filter(|_| qr).map(|link| format!("\n{}", qr_code(link)));
                    command + &link.unwrap_or_default() + &code.unwrap_or_default()
                }
            }
        };
        let lines: Vec<_> = seats().map(line).collect();
        self.print(json!({ "invites": open, "links": open_links }).to_string(), lines.join("\n"));
    }

    pub(super) fn terms(&self) {
        self.remarks.roster.terms.iter().flat_map(Terms::sentences).for_each(|term| note(&term));
    }

    pub(super) fn show(&mut self, update: &Update<G>) {
        self.remarks.tell(update);
        match update {
            Update::Turn { report, .. } => {
                // The ledger is written as in the players' lines.
                let (turn, game) = (report.turn, self.remarks.roster.game.as_ref());
                let own = game.and_then(|game| game.line(report).parse::<Value>().ok());
                let ledger = own.as_ref().and_then(|line| line.get("ledger"));
                let ledger = ledger.map(|ledger| format!(",\"ledger\":{ledger}"));
                let line = format!("{{\"turn\":{turn}{}}}", ledger.unwrap_or_default());
                self.print(line, format!("Turn {turn}"));
            }
            Update::Verdict(verdict) => {
                let table = |scores: &Vec<_>| {
                    scores_table::<G>(scores, |seat| self.remarks.roster.name(seat))
                };
                self.print(
                    verdict.line(),
                    verdict.scores.as_ref().map_or("No scores".into(), table),
                );
                self.verdict = Some(verdict.clone());
            }
            _ => {}
        }
    }

    pub(super) fn names(&self, seats: SeatSet) -> String {
        self.remarks.roster.names(seats)
    }

    /// The program's outcome.
    pub(super) fn conclude(self) -> Result<()> {
        self.remarks.roster.judge(&self.verdict.context("the match has no verdict")?)
    }

    fn print(&mut self, json: String, text: String) {
        if !self.is_closed && console::print(if self.json { &json } else { &text }).is_err() {
            self.is_closed = true;
            note("Standard output was closed; the match goes on.");
        }
    }
}
