//! Remembers what a call was last refused. A guest sees only an error code, or loses the message on
//! its way out, so the host adds the mend when the call fails.

use std::sync::{Arc, Mutex};

use tenter_policy::{Refusal, text};

use crate::sandbox::Charter;
use crate::support::lock;

const MAX_DEED_BYTES: usize = 300;
const MAX_MESSAGE_BYTES: usize = 5_000;

#[derive(Clone)]
pub(crate) struct Refusals {
    charter: Arc<Charter>,
    last: Arc<Mutex<Option<String>>>,
}

impl Refusals {
    pub(crate) fn new(charter: Arc<Charter>) -> Refusals {
        Refusals {
            charter,
            last: Arc::default(),
        }
    }

    /// Notes that the plugin may not do `deed`, and returns the sentence that says so.
    pub(super) fn note(&self, mut deed: String, refusal: &Refusal) -> String {
        let Charter {
            manifest, terms, ..
        } = &*self.charter;
        text::shorten(&mut deed, MAX_DEED_BYTES);
        let mut message = format!(
            "It may not {deed}: {}",
            refusal.explain(&manifest.name, terms.standing)
        );
        text::shorten(&mut message, MAX_MESSAGE_BYTES);
        *lock(&self.last) = Some(message.clone());
        message
    }

    pub(crate) fn last(&self) -> Option<String> {
        lock(&self.last).clone()
    }
}
