//! What holds for every command: help, completions, exit statuses, colour and closed pipes.

mod completions;
mod output;
mod tour;
mod usage;
