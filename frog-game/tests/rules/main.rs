//! The rules, held against values that were worked out from their text and not from their code.

mod chance;
mod endings;
mod frogs;
mod ghosts;
mod monsters;
mod referee;
mod sight;
mod trial;
