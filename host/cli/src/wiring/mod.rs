//! Tenter's place in other agents' settings: writing its entries, and finding what disarms them.

pub mod document;
pub mod entries;
pub mod findings;
pub mod inspect;
pub mod layers;
mod places;
mod switches;
mod validity;

pub use places::{Scope, Target};
