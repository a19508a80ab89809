//! A made-up machine for plugins to run against, so that a test touches nothing real.

use std::path::PathBuf;
use std::time::SystemTime;

use super::{ProgramExit, State};

/// Takes the place of everything that a plugin could reach. Grants and limits still apply.
///
/// It is asked anew in each call, so its answers may change between calls to one host.
pub trait StandIns: Send + Sync {
    /// A real folder that stands for `/`. The guest's `/home/dev/a` is `home/dev/a` in it.
    fn root(&self) -> PathBuf;

    /// An environment variable's value.
    fn variable(&self, name: &str) -> Option<String>;

    /// The response to a granted request. Without one, the guest gets an error.
    fn respond(&self, request: &HttpRequest) -> Option<HttpResponse>;

    /// How a granted program ends. Without an answer, the guest gets an error.
    fn run(&self, arguments: &[String], input: &str) -> Option<ProgramExit>;

    /// The time of day, which stands still during a call.
    fn now(&self) -> SystemTime;

    /// What each call's random numbers start from.
    fn seed(&self) -> u64;

    /// Where state is kept: a clone of a [`State::in_memory`].
    fn state(&self) -> State;
}

/// A plugin's HTTP request, whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HttpRequest {
    /// Such as `GET`.
    pub method: String,
    /// The whole URL.
    pub url: String,
    /// Names and values.
    pub headers: Vec<(String, String)>,
    /// The body.
    pub body: Vec<u8>,
}

/// The response to an [`HttpRequest`], whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HttpResponse {
    /// Such as 200.
    pub status: u16,
    /// Names and values.
    pub headers: Vec<(String, String)>,
    /// The body.
    pub body: Vec<u8>,
}
