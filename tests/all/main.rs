//! End-to-end tests: the real binary, real components, and a scratch home for each test.

mod harness;

#[cfg(unix)]
mod bindings;
mod bundled;
mod case_files;
mod check;
#[cfg(unix)]
mod command_line;
#[cfg(unix)]
mod demo;
mod dispatch;
mod doctor;
mod first_party_cases;
mod hook;
mod install;
#[cfg(unix)]
mod interactive;
mod layers;
mod library_examples;
mod loading;
#[cfg(unix)]
mod manual;
mod mcp;
mod operating;
mod projects;
mod protocol;
mod reload;
#[cfg(unix)]
mod sandbox;
mod serve;
mod session;
mod shell_guard;
#[cfg(unix)]
mod tools;
