//! A hosted `classic` turn: the time from the last move to the last view, its round trips and its
//! bytes. The host and four players are separate processes on loopback, with their stores on disk.

#[path = "../tests/hosted/process.rs"]
mod process;
#[path = "../tests/hosted/proxy.rs"]
mod proxy;

use std::thread;
use std::time::{Duration, Instant};

use process::Process;
use proxy::{Proxy, Traffic};

const TURNS: usize = 40;
/// The players' time to think, in which their processes prepare the turn.
const THINKING: Duration = Duration::from_secs(1);

fn main() {
    println!("hosted classic, 4 players and the host on this machine, {TURNS} turns");
    measure("all replay", &[]);
    measure("all trust the host", &["--trust-host"]);
}

fn measure(name: &str, options: &[&str]) {
    let folder =
        tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a folder for the stores");
    let scenario = frog_game::Scenario::load("classic").expect("it is built in");
    let scenario = frog_game::Scenario { turns: TURNS as u32, ..scenario };
    std::fs::write(folder.path().join("classic.toml"), scenario.to_toml()).expect("a file");

    let start = Instant::now();
    let mut host = Process::frog(folder.path(), &["host", "classic.toml"]);
    let proxies: Vec<_> = host.invites().iter().map(|invite| Proxy::new(invite)).collect();
    let join =
        |proxy: &Proxy| Process::frog(folder.path(), &[&["join", &proxy.invite], options].concat());
    let mut players: Vec<_> = proxies.iter().map(join).collect();
    let await_views = |players: &[Process], turn: usize| {
        players.iter().for_each(|player| assert_eq!(player.line()["turn"], turn));
    };
    await_views(&players, 0);
    let first_view = start.elapsed();

    let traffic = || proxies.iter().map(Proxy::traffic).collect::<Vec<_>>();
    let at_first_view = traffic();
    let (mut times, mut round_trips) = (Vec::new(), Vec::new());
    for turn in 1..=TURNS {
        let step = ["up", "left", "down", "right"][turn / 3 % 4];
        let (last, others) = players.split_last_mut().expect("there are players");
        others.iter_mut().for_each(|player| player.say(step));
        thread::sleep(THINKING);
        let (start, before) = (Instant::now(), traffic()[3].round_trips);
        last.say(step);
        await_views(&players, turn);
        times.push(start.elapsed());
        round_trips.push(traffic()[3].round_trips - before);
    }
    let at_last_view = traffic();
    players.iter_mut().chain([&mut host]).for_each(|process| drop(process.exit(0)));

    // For the player with the most.
    let megabytes = |bytes: fn(&Traffic) -> usize| {
        let ceremony = at_first_view.iter().map(bytes).max().unwrap_or(0);
        let turns =
            at_last_view.iter().zip(&at_first_view).map(|(end, start)| bytes(end) - bytes(start));
        (ceremony as f64 / 1e6, turns.max().unwrap_or(0) as f64 / 1e6 / TURNS as f64)
    };
    let (sent, received) =
        (megabytes(|traffic| traffic.sent), megabytes(|traffic| traffic.received));
    times.sort();
    round_trips.sort();
    println!("{name}");
    println!(
        "  to the first view       {first_view:.1?}, {:.0} MB sent, {:.0} MB received",
        sent.0, received.0
    );
    println!(
        "  last move to last view  {:.0?} median, {:.0?} worst",
        times[TURNS / 2],
        times[TURNS - 1]
    );
    println!(
        "  round trips on the way  {} median, {} worst",
        round_trips[TURNS / 2],
        round_trips[TURNS - 1]
    );
    println!(
        "  a player's turn         {:.3} MB sent, {:.3} MB received, tables included",
        sent.1, received.1
    );
}
