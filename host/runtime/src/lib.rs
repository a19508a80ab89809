//! Loads, sandboxes, reloads and dispatches to Tenter plugins.
