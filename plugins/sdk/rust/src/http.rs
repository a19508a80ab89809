//! Sends HTTP requests to granted hosts. The host adds credentials and follows no redirects.

use crate::Result;
use crate::bindings::http;
pub use crate::bindings::http::{Header, Request, Response};

impl Request {
    /// A request with no headers and no body.
    pub fn new(method: &str, url: impl Into<String>) -> Request {
        Request {
            method: method.to_owned(),
            url: url.into(),
            headers: Vec::new(),
            body: Vec::new(),
        }
    }

    /// Adds a header.
    #[must_use]
    pub fn header(mut self, name: &str, value: impl Into<String>) -> Request {
        self.headers.push(Header {
            name: name.to_owned(),
            value: value.into(),
        });
        self
    }

    /// Sets the body.
    #[must_use]
    pub fn body(self, body: impl Into<Vec<u8>>) -> Request {
        Request {
            body: body.into(),
            ..self
        }
    }

    /// Sends it. A response of any status is a success.
    pub fn send(&self) -> Result<Response> {
        Ok(http::send(self)?)
    }
}

impl Response {
    /// The body, as UTF-8.
    pub fn text(&self) -> Result<&str> {
        Ok(str::from_utf8(&self.body)?)
    }
}
