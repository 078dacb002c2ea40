//! The Frog Game's player, for `web/src/play.html`.

use std::sync::Arc;
use std::time::Duration;

use frog_browser::Screen;
use frog_engine::Options;
use frog_engine::agent::start_bot;
use frog_engine::driver::Lineup;
use frog_engine::seat::{Command, Update};
use frog_game::bots::BotName;
use frog_game::scenario::{BUILT_INS, Keyword};
use frog_game::screen::{Frames, Model, Order};
use frog_game::{FrogGame, Scenario};

frog_browser::export!(FrogScreen);

#[derive(Default)]
struct FrogScreen {
    model: Model,
    frames: Frames,
}

impl Screen for FrogScreen {
    type Game = FrogGame;
    type Order = Order;

    fn apply(&mut self, update: Update<FrogGame>, now: Duration) {
        self.model.apply(update, now);
        // The player runs only while its page is open.
        self.model.attend(true, now);
    }

    fn order(&mut self, order: Order, now: Duration) {
        self.model.order(order, now);
    }

    fn poll(&mut self, now: Duration) -> Option<Command<FrogGame>> {
        self.model.poll(now)
    }

    fn wake_at(&self) -> Option<Duration> {
        self.model.wake_at()
    }

    fn frame(&mut self, now: Duration) -> String {
        self.frames.next(&self.model, now)
    }

    fn demo() -> Option<Lineup<FrogGame>> {
        let [demo, ..] = BUILT_INS;
        let scenario = Scenario::parse(demo.text, demo.name, None).expect("built-ins are valid");
        let seed = rand::random();
        let rival = |frog| (frog > 0).then(|| start_bot(BotName::rival(frog).word(), seed));
        let agents = (0..scenario.frogs.len()).map(rival).collect();
        let game = Arc::new(scenario).into();
        Some(Lineup { game, options: Options::default(), agents, records: true })
    }
}
