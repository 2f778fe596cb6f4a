//! The conversation: where it stands, what it believes, and what it does with each move.

mod belief;
mod conversation;
mod correction;
mod exchange;
pub(crate) mod generated;
mod heard;
mod place;
mod policy;
mod retrieve;
mod revise;
mod saved;
mod stakes;
#[cfg(test)]
mod tests;
mod turn;
mod typed;
mod why;
mod wording;

pub use conversation::Conversation;
pub use exchange::Entry;
pub(crate) use place::{Passed, Place, Source};
pub(crate) use policy::Reply;
pub use retrieve::Scorers;
pub use turn::{Act, Answer, Button, Turn};
pub use why::{Chance, Scored, Why};
