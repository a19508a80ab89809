//! How a request can fail, and whether to try it again.

use std::time::Duration;

use serde_json::Value;

/// A server that asks for a longer wait is treated as refusing.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// A failed request to the model.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ModelError {
    /// The server answered with an error.
    #[error("{0}")]
    Api(ApiError),
    /// The server could not be reached, or went away.
    #[error("the connection to the model failed: {0}")]
    Connection(String),
    /// What the server sent is not the Messages API.
    #[error("the server does not speak the Messages API ({0}); check ANTHROPIC_BASE_URL")]
    Protocol(String),
}

/// An error that the server reported.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ApiError {
    /// The HTTP status. An error in the middle of a stream has none.
    pub status: Option<u16>,
    /// The API's error type, such as `overloaded_error`.
    pub kind: String,
    /// The server's words.
    pub message: String,
    /// What to quote to the provider's support.
    pub request_id: Option<String>,
    pub(super) should_retry: Option<bool>,
    pub(super) retry_after: Option<Duration>,
}

impl ApiError {
    pub(super) fn new(status: Option<u16>, error: &Value) -> Self {
        let field = |name: &str| error[name].as_str().unwrap_or_default().to_owned();
        Self {
            status,
            kind: field("type"),
            message: field("message"),
            ..Self::default()
        }
    }

    fn is_transient(&self) -> bool {
        self.should_retry.unwrap_or_else(|| match self.status {
            Some(status) => matches!(status, 408 | 409 | 429 | 500..),
            None => [
                "overloaded_error",
                "api_error",
                "timeout_error",
                "rate_limit_error",
            ]
            .contains(&self.kind.as_str()),
        })
    }
}

impl std::fmt::Display for ApiError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.status {
            Some(status) => write!(f, "the model's server answered {status}: {}", self.message)?,
            None => write!(
                f,
                "the model's server broke off its reply: {}",
                self.message
            )?,
        }
        if let Some(id) = &self.request_id {
            write!(f, " (request {id})")?;
        }
        f.write_str(match self.status {
            Some(401) => "; check ANTHROPIC_API_KEY",
            Some(404) => "; check --model and ANTHROPIC_BASE_URL",
            Some(300..=399) => {
                "; redirects are not followed, so put the final address in ANTHROPIC_BASE_URL"
            }
            _ => "",
        })
    }
}

impl ModelError {
    pub(super) fn in_stream(error: &Value) -> Self {
        Self::Api(ApiError::new(None, error))
    }

    /// Libraries put the useful part of a network error, such as "connection refused", in its sources.
    pub(super) fn connection(error: &(dyn std::error::Error + 'static)) -> Self {
        let causes = std::iter::successors(Some(error), |error| error.source());
        Self::Connection(causes.last().unwrap_or(error).to_string())
    }

    /// The HTTP status, if the server sent one.
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Api(error) => error.status,
            Self::Connection(_) | Self::Protocol(_) => None,
        }
    }

    pub(crate) fn is_overload(&self) -> bool {
        matches!(self, Self::Api(error) if error.status == Some(529) || error.kind == "overloaded_error")
    }

    /// Whether the conversation cannot be sent as it is: it outgrew the window, or it holds an image
    /// that is damaged or, among so many, too large. The API has no types for these, only words.
    pub(crate) fn calls_for_summary(&self) -> bool {
        const SIGNS: [&str; 5] = [
            "prompt is too long",
            "context limit",
            "context size",
            ".image.source",
            "Could not process image",
        ];
        let Self::Api(error) = self else { return false };
        error.status == Some(413)
            || error.status == Some(400) && SIGNS.iter().any(|words| error.message.contains(words))
    }

    /// How long to wait before retry number `attempt`, counted from 1; `None` if it is no use.
    pub(crate) fn retry_delay(&self, attempt: u32) -> Option<Duration> {
        match self {
            Self::Protocol(_) => None,
            Self::Api(error) if !error.is_transient() => None,
            Self::Api(ApiError {
                retry_after: Some(wait),
                ..
            }) => Some(*wait).filter(|wait| *wait <= LONGEST_WAIT),
            Self::Api(_) | Self::Connection(_) => {
                let backoff = Duration::from_millis(250 << attempt.min(5));
                Some(backoff.mul_f64(1.0 - fastrand::f64() / 4.0))
            }
        }
    }
}
