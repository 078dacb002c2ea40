//! Hosted matches on a home line. The host and four players are separate processes with their
//! stores on disk, and each player goes through a proxy on loopback that delays and limits it.
//!
//! `cargo bench --bench hosted -- [--quick] [first-view] [classic] [zone] [slowest]`

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/hosted/process.rs"]
mod process;
#[path = "../tests/hosted/proxy.rs"]
mod proxy;

use std::time::{Duration, Instant};

use frog_game::Scenario;
use process::Process;
use proxy::{Conditions, DOWN, Proxy, UP};
use tempfile::TempDir;

const HOME: Conditions = Conditions {
    delay: Duration::from_millis(40),
    rates: [Some(10e6), Some(50e6)],
    cut_after: None,
};

const SMALL_BOARD: &str = "ledger = 'sealed'\nsize = [8, 8]\n\
    frog = [{ at = [0, 0] }, { at = [7, 0] }, { at = [0, 7] }, { at = [7, 7] }]\n\
    item = [{ at = [3, 3], points = 1 }, { at = [4, 4], points = 1 }]";

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let share = if arguments.iter().any(|word| word == "--quick") { 10 } else { 1 };
    let filters: Vec<_> = arguments.iter().filter(|word| !word.starts_with('-')).collect();
    println!("Four players, each at 10 Mbit/s up, 50 down and 40 ms each way");
    let rows: [(_, fn(usize)); 4] =
        [("first-view", first_view), ("classic", classic), ("zone", zone), ("slowest", slowest)];
    for (name, measure) in rows {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(*filter)) {
            measure(share);
        }
    }
}

fn row(name: &str, value: String) {
    println!("{name:<64} {value}");
}

fn first_view(_: usize) {
    let game = Match::start(built_in("classic"), HOME);
    row("First view of classic", format!("{:.1?}", game.start.elapsed()));
    let [up, down] = [UP, DOWN].map(|way| game.most_bytes(way) as f64 / 1e6);
    row("Until then, each player, up; down", format!("{up:.1}; {down:.1} MB"));
}

/// Round trips are the growth of a turn's time with the line's delay. Both delays are long, so
/// that as much computing hides behind the one as behind the other.
fn classic(share: usize) {
    let mut game = Match::start(built_in("classic"), Conditions::default());
    game.sustain("classic", 30 / share);
    let [short, long] = [200, 400].map(|millis| {
        game.set(Conditions { delay: Duration::from_millis(millis), ..HOME });
        let times = game.play(2.max(8 / share));
        times.iter().sum::<Duration>().as_secs_f64() / times.len() as f64
    });
    row("Round trips in a sustained turn of classic", format!("{:.1}", (long - short) / 0.4));
}

fn zone(share: usize) {
    Match::start(built_in("zone"), Conditions::default()).sustain("zone", 2.max(10 / share));
}

fn slowest(share: usize) {
    let scenario = Scenario::parse(SMALL_BOARD, "the small board", None).expect("it is valid");
    let mut game = Match::start(scenario, Conditions::default());
    game.set(Conditions { rates: [Some(2e6), HOME.rates[DOWN]], ..HOME });
    let times = game.play(200 / share);
    let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
    row(
        &format!("Slowest of {} turns against the median, at 2 Mbit/s up", times.len()),
        format!("{:.1} times ({worst:.0?}; {median:.0?})", worst.div_duration_f64(median)),
    );
}

fn built_in(name: &str) -> Scenario {
    Scenario::load(name).expect("it is built in")
}

/// Its processes are killed when it is dropped.
struct Match {
    players: Vec<Process>,
    proxies: Vec<Proxy>,
    start: Instant,
    turn: usize,
    _host: Process,
    _folder: TempDir,
}

impl Match {
    /// Plays up to the first views.
    fn start(scenario: Scenario, conditions: Conditions) -> Self {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a folder");
        let scenario = Scenario { turns: 1000, ..scenario };
        std::fs::write(folder.path().join("match.toml"), scenario.to_toml()).expect("a file");
        let host = Process::frog(folder.path(), &["host", "match.toml"]);
        let proxies: Vec<_> = host.invites().iter().map(|invite| Proxy::new(invite)).collect();
        proxies.iter().for_each(|proxy| proxy.set(conditions));
        let start = Instant::now();
        let join = |proxy: &Proxy| Process::frog(folder.path(), &["join", &proxy.invite]);
        let players = proxies.iter().map(join).collect();
        let game = Self { players, proxies, start, turn: 0, _host: host, _folder: folder };
        game.await_views();
        game
    }

    fn set(&self, conditions: Conditions) {
        self.proxies.iter().for_each(|proxy| proxy.set(conditions));
    }

    fn await_views(&self) {
        self.players.iter().for_each(|player| assert_eq!(player.line()["turn"], self.turn));
    }

    /// The bytes so far of the player with the most.
    fn most_bytes(&self, way: usize) -> usize {
        self.proxies.iter().map(|proxy| proxy.bytes()[way]).max().unwrap_or(0)
    }

    /// Plays without a pause to think, and gives the turns' times, sorted.
    fn play(&mut self, turns: usize) -> Vec<Duration> {
        let mut times = Vec::new();
        for _ in 0..turns {
            self.turn += 1;
            let (start, step) = (Instant::now(), ["left", "right"][self.turn % 2]);
            self.players.iter_mut().for_each(|player| player.say(step));
            self.await_views();
            times.push(start.elapsed());
        }
        times.sort();
        times
    }

    /// Prints what a turn takes on the home line, once the stock of tables has settled.
    fn sustain(&mut self, name: &str, turns: usize) {
        self.set(HOME);
        self.play(2);
        let before = [UP, DOWN].map(|way| self.most_bytes(way));
        let times = self.play(turns);
        let [up, down] = [UP, DOWN].map(|way| (self.most_bytes(way) - before[way]) / turns / 1000);
        row(&format!("A turn of {name}, each player, up; down"), format!("{up}; {down} kB"));
        row(&format!("A turn of {name}, median of {turns}"), format!("{:.0?}", times[turns / 2]));
    }
}
