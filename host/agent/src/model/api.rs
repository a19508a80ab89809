//! The Messages API over HTTP.

use std::convert::Infallible;
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use futures::{StreamExt, TryStreamExt};
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use sse_stream::SseStream;
use url::Url;

use super::{ApiError, EventData, ModelError};
use crate::StartError;
use crate::env::Env;
use crate::tools::http;

const DEFAULT_BASE_URL: &str = "https://api.anthropic.com";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

/// Whoever sets one of these expects their code to go to that provider, and nowhere else.
const OTHER_PROVIDERS: [&str; 5] = [
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_VERTEX",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_ANTHROPIC_AWS",
    "CLAUDE_CODE_USE_MANTLE",
];

pub(crate) struct Api {
    http: reqwest::Client,
    url: Url,
}

impl Api {
    pub fn from_env(env: &Env, betas: &[String]) -> Result<Self, StartError> {
        if let Some(name) = OTHER_PROVIDERS.into_iter().find(|name| env.is_on(name)) {
            return Err(StartError::OtherProvider(name));
        }
        let url = messages_url(env)?;
        let headers = headers(env, betas)?;
        let http = http::client(url.as_str(), |client| {
            client
                .default_headers(headers)
                .connect_timeout(CONNECT_TIMEOUT)
                .read_timeout(LONGEST_SILENCE)
        });
        let http = http.map_err(|problem| StartError::Model(ModelError::Connection(problem)))?;
        Ok(Self { http, url })
    }

    pub async fn open(&self, body: [Bytes; 5]) -> Result<EventData, ModelError> {
        let length: usize = body.iter().map(Bytes::len).sum();
        let pieces = futures::stream::iter(body.map(Ok::<_, Infallible>));
        let request = self
            .http
            .post(self.url.clone())
            .header(header::CONTENT_LENGTH, length);
        let response = request
            .body(reqwest::Body::wrap_stream(pieces))
            .send()
            .await
            .map_err(|error| match ModelError::connection(&error) {
                ModelError::Connection(cause) => ModelError::Connection(format!(
                    "{}: {cause}",
                    self.url.origin().ascii_serialization()
                )),
                other => other,
            })?;
        if !response.status().is_success() {
            return Err(ModelError::Api(read_error(response).await));
        }
        let content_type = text_of(response.headers(), "content-type").unwrap_or("no content type");
        if !content_type.starts_with("text/event-stream") {
            return Err(ModelError::Protocol(format!(
                "it sent {content_type}, not an event stream"
            )));
        }
        let events = SseStream::from_bytes_stream(response.bytes_stream());
        let data = events.try_filter_map(|event| std::future::ready(Ok(event.data)));
        Ok(data.map_err(|error| ModelError::connection(&error)).boxed())
    }
}

fn messages_url(env: &Env) -> Result<Url, StartError> {
    let base = env
        .get("ANTHROPIC_BASE_URL")
        .unwrap_or_else(|| DEFAULT_BASE_URL.to_owned());
    let url = Url::parse(&format!("{}/v1/messages", base.trim_end_matches('/'))).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| StartError::Variable {
            name: "ANTHROPIC_BASE_URL".into(),
            problem: format!(
                "is not an http or https address; it should look like {DEFAULT_BASE_URL}"
            ),
        })
}

fn headers(env: &Env, betas: &[String]) -> Result<HeaderMap, StartError> {
    let mut headers = HeaderMap::new();
    headers.insert(
        header::CONTENT_TYPE,
        HeaderValue::from_static("application/json"),
    );
    headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
    let mut add = |source: &str, name: &str, value: &str| {
        let (Ok(name), Ok(mut value)) = (
            HeaderName::try_from(name.trim()),
            HeaderValue::try_from(value.trim()),
        ) else {
            let problem =
                "cannot be sent as an HTTP header; look for a stray character in it".into();
            return Err(StartError::Variable {
                name: source.to_owned(),
                problem,
            });
        };
        value.set_sensitive(true);
        headers.insert(name, value);
        Ok(())
    };
    match (
        env.get("ANTHROPIC_AUTH_TOKEN"),
        env.get("ANTHROPIC_API_KEY"),
    ) {
        (Some(token), _) => add(
            "ANTHROPIC_AUTH_TOKEN",
            "authorization",
            &format!("Bearer {token}"),
        )?,
        (None, Some(key)) => add("ANTHROPIC_API_KEY", "x-api-key", &key)?,
        (None, None) => return Err(StartError::NoKey),
    }
    if !betas.is_empty() {
        add("--betas", "anthropic-beta", &betas.join(","))?;
    }
    for line in env
        .get("ANTHROPIC_CUSTOM_HEADERS")
        .unwrap_or_default()
        .lines()
        .filter(|line| !line.trim().is_empty())
    {
        let (name, value) = line.split_once(':').unwrap_or_default();
        add("ANTHROPIC_CUSTOM_HEADERS", name, value)?;
    }
    Ok(headers)
}

async fn read_error(mut response: reqwest::Response) -> ApiError {
    const ENOUGH: usize = 16 << 10;
    let mut body = Vec::new();
    while body.len() < ENOUGH
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    let json: Value = serde_json::from_slice(&body).unwrap_or_default();
    let mut error = ApiError::new(Some(response.status().as_u16()), &json["error"]);
    if error.message.is_empty() {
        error.message = response
            .status()
            .canonical_reason()
            .unwrap_or("no reason given")
            .to_owned();
    }
    let headers = response.headers();
    error.request_id = text_of(headers, "request-id").map(str::to_owned);
    error.should_retry = text_of(headers, "x-should-retry").and_then(|value| value.parse().ok());
    error.retry_after = retry_after(headers);
    error
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let number = |name: &str, unit: f64| {
        let count: f64 = text_of(headers, name)?.parse().ok()?;
        Duration::try_from_secs_f64(count * unit).ok()
    };
    number("retry-after-ms", 0.001)
        .or_else(|| number("retry-after", 1.0))
        .or_else(|| {
            let date = httpdate::parse_http_date(text_of(headers, "retry-after")?).ok()?;
            date.duration_since(SystemTime::now()).ok()
        })
}

fn text_of<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}
