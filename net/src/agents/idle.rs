//! An agent whose passes look like any other action.

use std::sync::Arc;

use frog_engine::agent::{Agent, Answer, Notify, StartAgent};
use frog_engine::{Game, ReportOf};

/// The agent of `start`, which plays `idle` where it would pass.
pub(crate) fn with_idle<G: Game>(start: StartAgent<G>, idle: fn() -> G::Action) -> StartAgent<G> {
    Arc::new(move |game, seat| Ok(Box::new(WithIdle { agent: start(game, seat)?, idle })))
}

struct WithIdle<G: Game> {
    agent: Box<dyn Agent<G>>,
    idle: fn() -> G::Action,
}

impl<G: Game> Agent<G> for WithIdle<G> {
    fn answer(&mut self, report: &ReportOf<G>, notify: Notify) -> Result<Answer<G>, String> {
        Ok(match self.agent.answer(report, notify)? {
            Answer::Pass => Answer::Act((self.idle)()),
            answer => answer,
        })
    }

    fn recall(&mut self, report: &ReportOf<G>, notify: Notify) -> Result<(), String> {
        self.agent.recall(report, notify)
    }

    fn watch(&mut self, report: &ReportOf<G>) {
        self.agent.watch(report);
    }
}
