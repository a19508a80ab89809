//! Asks a person before the agent changes its own guards.
