//! An agent session whose hooks and tools are Tenter plugins.
