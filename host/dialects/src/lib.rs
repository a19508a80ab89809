//! Each agent's hook JSON, to and from events and verdicts. Pure: no I/O.
//!
//! Any bytes make a [`Request`]. It gives the [`Moment`](tenter_policy::Moment) to judge, and turns
//! the judgement, or the reason why there is none, into the [`Reply`] that its [`Agent`] obeys.

mod agent;
mod answer;
pub mod outbound;
mod output;
mod payload;
mod request;
pub mod wiring;

pub use agent::{Agent, UnknownAgent};
pub use answer::Reply;
pub use payload::{Flaw, MAX_PAYLOAD_BYTES, well_formed};
pub use request::{Hints, Request};
