//! Adds the operator's credentials to a request, and keeps an echo of them from the plugin.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use http::header::{self, HeaderMap, HeaderName, HeaderValue};
use tenter_policy::{Credential, Destination, Grants};

use super::{Fault, HttpResponse};

/// Every spelling of the secrets that a request carries.
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn attach(
        grants: &Grants,
        to: &Destination<'_>,
        headers: &mut HeaderMap,
    ) -> Result<Secrets, Fault> {
        let mut secrets = Vec::new();
        let credentials = grants
            .credentials
            .iter()
            .filter_map(|entry| Credential::parse(entry).ok());
        for Credential {
            header,
            prefix,
            variable,
            ..
        } in credentials.filter(|credential| credential.is_for(to))
        {
            let unusable = || {
                Fault::Failed(format!(
                    "the credential for {to} needs one line in ${variable}; set it where the agent starts"
                ))
            };
            let secret = std::env::var(variable).unwrap_or_default();
            let secret = Some(secret.trim())
                .filter(|secret| !secret.is_empty())
                .ok_or_else(unusable)?;
            let mut value =
                HeaderValue::try_from(format!("{prefix}{secret}")).map_err(|_| unusable())?;
            value.set_sensitive(true);
            headers.insert(HeaderName::try_from(header).map_err(|_| unusable())?, value);
            secrets.extend(spellings(secret));
        }
        if !secrets.is_empty() {
            // An echo that comes compressed, or a few bytes at a time, could not be found.
            headers.insert(
                header::ACCEPT_ENCODING,
                HeaderValue::from_static("identity"),
            );
            headers.remove(header::RANGE);
            headers.remove(header::TE);
        }
        Ok(Secrets(secrets))
    }

    /// Overwrites each echo with as many `*`, so that lengths stay true.
    pub(super) fn hide_in(&self, response: &mut HttpResponse) -> Result<(), Fault> {
        let is_encoded =
            |(name, value): &(String, String)| name == "content-encoding" && value != "identity";
        if !self.0.is_empty() && response.headers.iter().any(is_encoded) {
            return Err(Fault::Failed("the server compressed its response unasked, so it cannot be checked for the credential".to_owned()));
        }
        for secret in &self.0 {
            let lower_case = secret.to_ascii_lowercase();
            response
                .headers
                .retain(|(name, _)| !name.contains(&lower_case));
            for (_, value) in &mut response.headers {
                *value = value.replace(secret, &"*".repeat(secret.len()));
            }
            let places: Vec<usize> = memchr::memmem::find_iter(&response.body, secret).collect();
            for place in places {
                response.body[place..place + secret.len()].fill(b'*');
            }
        }
        Ok(())
    }
}

/// The secret as servers usually echo it: as it is, in JSON, in a URL and in Base64.
fn spellings(secret: &str) -> Vec<String> {
    let json = secret.replace('\\', "\\\\").replace('"', "\\\"");
    let in_url = |byte: u8| match byte {
        b'-' | b'.' | b'_' | b'~' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    let mut all = vec![
        secret.to_owned(),
        json.replace('/', "\\/"),
        json,
        secret.bytes().map(in_url).collect(),
    ];
    // Base64 spells it in three ways, by where it starts in a group of three bytes.
    for rest in (0..3)
        .filter_map(|skip| secret.as_bytes().get(skip..))
        .filter(|rest| rest.len() >= 6)
    {
        let groups = &rest[..rest.len() / 3 * 3];
        all.extend([
            STANDARD_NO_PAD.encode(groups),
            URL_SAFE_NO_PAD.encode(groups),
        ]);
    }
    all.sort();
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_encoded_echo_is_hidden_too() {
        let secret = "made/up+token=0123456789";
        let encoded =
            ["", "x", "xy"].map(|before| STANDARD_NO_PAD.encode(format!("{before}{secret}")));
        for echo in [
            r"made\/up+token=0123456789",
            "made%2Fup%2Btoken%3D0123456789",
            &encoded[0],
            &encoded[1],
            &encoded[2],
        ] {
            let mut response = HttpResponse {
                body: format!("<{echo}>").into(),
                ..HttpResponse::default()
            };
            Secrets(spellings(secret)).hide_in(&mut response).unwrap();
            let shown = String::from_utf8(response.body).unwrap().replace('*', "");
            assert!(shown.starts_with('<') && shown.len() <= 10, "{shown}");
        }
    }
}
