//! Each agent's hook JSON, to and from events and verdicts.
