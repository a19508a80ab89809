//! Stops shell commands that destroy work, data or infrastructure.
