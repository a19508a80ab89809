//! Judges one hook event from another agent.
