//! `frog host`: relay a match whose views the host never learns.

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fhe_core::Progress;
use frog_game::online::Stage;
use frog_game::relay::HostEvent;
use serde_json::json;

use crate::net::Address;
use crate::net::host::{self, News, Settings};
use crate::screen::lines;

/// The arguments of `frog host`.
#[derive(clap::Args)]
pub struct Args {
    /// A built-in scenario, a scenario file or a map file
    scenario: String,
    /// The address to listen on; port 0 is any free one, and the same after a restart
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0", value_parser = socket_address)]
    listen: SocketAddr,
    /// The ws:// or wss:// address for the invites, if players come through a proxy
    #[arg(long)]
    url: Option<Address>,
    /// The folder to keep the match in [default: one of your own for this scenario and address]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// The time for a move, after which a frog stays; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 60)]
    turn_seconds: u32,
    /// Print the invites, the turns and the scores as lines of JSON
    #[arg(long)]
    json: bool,
}

fn socket_address(text: &str) -> anyhow::Result<SocketAddr> {
    let mut addresses = std::net::ToSocketAddrs::to_socket_addrs(text)
        .map_err(|error| anyhow::anyhow!("{error}; give HOST:PORT, such as 0.0.0.0:7764"))?;
    addresses.next().ok_or_else(|| anyhow::anyhow!("that name has no address"))
}

/// Hosts a match until it ends.
pub fn run(args: Args) -> anyhow::Result<()> {
    let settings = Settings {
        scenario: Arc::new(super::load_scenario(&args.scenario)?),
        listen: args.listen,
        url: args.url,
        state: args.state,
        turn_time: (args.turn_seconds > 0).then(|| Duration::from_secs(args.turn_seconds.into())),
    };
    let console = Console { json: args.json, progress: lines::progress_bar() };
    host::run(&settings, move |news| console.tell(news))
}

/// Prints what a host has to tell. The players' match goes on even if nobody reads it.
struct Console {
    json: bool,
    progress: Progress,
}

impl Console {
    fn tell(&self, news: News) {
        match news {
            News::Invites(invites) => {
                let invites: Vec<_> = invites.iter().map(ToString::to_string).collect();
                let commands = invites
                    .iter()
                    .enumerate()
                    .map(|(seat, invite)| format!("Frog {seat}: frog join {invite}"));
                self.result(
                    json!({ "invites": invites }),
                    &commands.collect::<Vec<_>>().join("\n"),
                );
            }
            News::Listening(address, folder) => {
                let folder = folder.display();
                self.remark(&format!(
                    "Listening on {address}. Send each player one invite, privately."
                ));
                self.remark(&format!(
                    "The match is kept in {folder}; the same command resumes it."
                ));
            }
            News::Finished(folder) => {
                self.remark(&format!(
                    "The match in {} is over; give another --state folder for a new one.",
                    folder.display()
                ));
            }
            News::Connected(seat) => self.remark(&format!("Frog {seat} is connected")),
            News::Disconnected(seat, reason) => {
                self.remark(&format!("Frog {seat} is not connected: {reason}"))
            }
            News::Uncollected(seats, folder) => self.remark(&format!(
                "Frogs {seats:?} have not fetched their last round. The same command offers it \
                 again; remove {} to start a new match.",
                folder.display()
            )),
            News::Match(event) => self.follow(event),
        }
    }

    fn follow(&self, event: HostEvent) {
        match event {
            HostEvent::Resuming(done) => (self.progress)("Resuming", done),
            HostEvent::Entered(Stage::Ceremony { done }) => (self.progress)("Making keys", done),
            HostEvent::Entered(_) => self.clear_bar(),
            HostEvent::Late(seat) => self.remark(&format!("Frog {seat} was late, and stays")),
            HostEvent::Left(seat) => self.remark(&format!("Frog {seat} has left")),
            HostEvent::Turn(report) => {
                let mut line = json!({ "turn": report.turn });
                if let Some(ledger) = report.ledger {
                    line["ledger"] = json!(ledger);
                }
                self.result(line, &format!("Turn {}", report.turn));
            }
            HostEvent::Over(scores) => {
                self.result(json!({ "scores": scores }), &format!("Scores: {scores:?}"));
            }
            HostEvent::Send(..) | HostEvent::Expel(..) => {}
        }
    }

    fn result(&self, json: serde_json::Value, text: &str) {
        self.clear_bar();
        let line = if self.json { &json.to_string() } else { text };
        writeln!(std::io::stdout(), "{line}").ok();
    }

    fn remark(&self, text: &str) {
        self.clear_bar();
        lines::note(text);
    }

    fn clear_bar(&self) {
        (self.progress)("", 1.0);
    }
}
