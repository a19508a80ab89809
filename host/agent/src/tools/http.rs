//! HTTP for WebFetch, hooks and MCP servers.

use std::error::Error;

/// A client for `url` that follows no redirect, since that would lead to a host that nobody approved.
pub(crate) fn client(url: &str) -> reqwest::ClientBuilder {
    // An error means that a provider has been chosen already.
    #[expect(
        deprecated,
        reason = "ring is the one provider that the workspace builds"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = reqwest::Client::builder()
        .user_agent(concat!("tenter/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none());
    // Reading the system's certificates takes longer than a local request.
    if url.starts_with("http://") {
        builder.tls_certs_only([])
    } else {
        builder
    }
}

/// The error with its causes, and without the URL, which may hold a token.
pub(crate) fn explain(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    causes
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}

/// A body of at most `most` bytes.
pub(crate) async fn text(mut response: reqwest::Response, most: usize) -> Result<String, String> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(explain)? {
        if body.len() + chunk.len() > most {
            return Err(format!("the answer is larger than {} MiB", most >> 20));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(String::from_utf8_lossy(&body).into_owned())
}
