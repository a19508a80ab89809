//! Who may talk to the server: a program on this machine that has the token, and no web page.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, ensure};
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use subtle::ConstantTimeEq;
use tenter_runtime::{Folders, files};

const VARIABLE: &str = "TENTER_TOKEN";
/// Loopback is fast enough to try every shorter one.
const SHORTEST: usize = 16;

pub struct Token {
    secret: String,
    /// Where it came from, which unlike the secret may be printed.
    pub source: String,
}

pub struct Gate {
    token: Token,
    /// The server's own names.
    hosts: [String; 2],
}

impl Token {
    /// The token in `file`, or else in the variable, or else in the default file. A file that does
    /// not exist is made.
    pub fn find(file: Option<&Path>, folders: &Folders) -> anyhow::Result<Token> {
        let (text, source) = match env::var(VARIABLE) {
            Ok(text) if file.is_none() => (text, format!("${VARIABLE}")),
            _ => {
                let path = file.map_or_else(|| folders.state.join("serve-token"), Path::to_owned);
                let _lock = files::lock(&folders.state.join("serve-token.lock"))?;
                if !path.exists() {
                    files::write_atomically(
                        &path,
                        uuid::Uuid::new_v4().simple().to_string().as_bytes(),
                    )?;
                }
                let text = fs::read_to_string(&path)
                    .with_context(|| format!("cannot read {}", path.display()))?;
                (text, path.display().to_string())
            }
        };
        let secret = text.trim_start_matches('\u{feff}').trim().to_owned();
        ensure!(
            secret.len() >= SHORTEST && secret.bytes().all(|byte| byte.is_ascii_graphic()),
            "the token in {source} must be one word of at least {SHORTEST} ASCII characters"
        );
        Ok(Token { secret, source })
    }
}

impl Gate {
    pub fn new(token: Token, port: u16) -> Gate {
        Gate {
            token,
            hosts: ["127.0.0.1", "localhost"].map(|name| format!("{name}:{port}")),
        }
    }

    /// Whether the request names this server, and comes from no other origin. A page can reach
    /// loopback under its own name, by rebinding that, but its browser then says so.
    pub fn is_local(&self, headers: &HeaderMap) -> bool {
        let is_own = |host: &[u8]| {
            self.hosts
                .iter()
                .any(|own| own.as_bytes().eq_ignore_ascii_case(host))
        };
        let mut origins = headers.get_all(ORIGIN).iter();
        headers
            .get(HOST)
            .is_some_and(|host| is_own(host.as_bytes()))
            && origins.all(|origin| {
                origin
                    .as_bytes()
                    .strip_prefix(b"http://")
                    .is_some_and(is_own)
            })
    }

    pub fn has_token(&self, headers: &HeaderMap) -> bool {
        let credentials = headers
            .get(AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        credentials.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer")
                && token.as_bytes().ct_eq(self.token.secret.as_bytes()).into()
        })
    }
}
