//! The generated bindings, which no author sees.

#![allow(missing_docs, clippy::undocumented_unsafe_blocks, reason = "generated")]

wit_bindgen::generate!({
    path: "../../../wit",
    world: "plugin",
    additional_derives: [PartialEq, Eq],
});

pub(crate) use tenter::plugin::{event, host, http, programs, shell, state, types};
