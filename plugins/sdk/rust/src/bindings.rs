//! The generated bindings, which no author sees. Together their two worlds are `plugin`.

#![allow(missing_docs, clippy::undocumented_unsafe_blocks, reason = "generated")]

wit_bindgen::generate!({
    path: "../../../wit",
    inline: "package tenter:guard;
        world guard {
            import tenter:plugin/event@0.1.0;
            import tenter:plugin/shell@0.1.0;
            import tenter:plugin/host@0.1.0;
            import tenter:plugin/state@0.1.0;
            import tenter:plugin/programs@0.1.0;
            import tenter:plugin/http@0.1.0;
            export tenter:plugin/describe@0.1.0;
            export tenter:plugin/pre-tool-use@0.1.0;
            export tenter:plugin/post-tool-use@0.1.0;
        }",
    generate_all,
    additional_derives: [PartialEq, Eq],
    pub_export_macro: true,
});

pub(crate) use tenter::plugin::{event, host, http, programs, shell, state, types};

/// What only [`plugin!`](crate::plugin) exports.
pub mod rest {
    wit_bindgen::generate!({
        path: "../../../wit",
        inline: "package tenter:rest;
            world rest {
                export tenter:plugin/init@0.1.0;
                export tenter:plugin/stop@0.1.0;
                export tenter:plugin/subagent-stop@0.1.0;
                export tenter:plugin/prompt-submit@0.1.0;
                export tenter:plugin/session-start@0.1.0;
                export tenter:plugin/session-end@0.1.0;
                export tenter:plugin/tools@0.1.0;
            }",
        with: { "tenter:plugin/types@0.1.0": crate::bindings::types },
        generate_all,
        pub_export_macro: true,
    });
}
