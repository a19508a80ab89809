//! The plugins that ship inside Tenter, for [`Options::bundle`](tenter_runtime::Options::bundle).

use tenter_runtime::{Bundle, BundledPlugin};

/// The bundled plugins, with their grants and defaults.
pub static BUNDLE: Bundle = Bundle {
    plugins: include!(concat!(env!("OUT_DIR"), "/plugins.rs")),
    config: include_str!("../../../plugins/bundled.toml"),
};
