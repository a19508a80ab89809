//! Tokens that their issuers mark with a prefix.

use crate::keys;
use crate::scan::{Found, Rule, run_end};

/// No token is shorter, but for those with a dot in their first word.
pub(crate) const SHORTEST: usize = 20;

/// The label of a JSON Web Token.
pub(crate) const JWT: &str = "jwt";

/// A label, a prefix, the alphabet of what follows, and the least length of that.
type Shape = (&'static str, &'static str, fn(u8) -> bool, usize);

#[rustfmt::skip]
pub(crate) static SHAPES: &[Shape] = &[
    ("age-key", "AGE-SECRET-KEY-1", capitals, 50),
    ("anthropic-key", "sk-ant-", url_safe, 20),
    ("atlassian-token", "ATATT3", padded, 60),
    ("aws-key-id", "AKIA", capitals, 16),
    ("aws-key-id", "ASIA", capitals, 16),
    ("databricks-token", "dapi", hex, 32),
    ("digitalocean-token", "doo_v1_", hex, 60),
    ("digitalocean-token", "dop_v1_", hex, 60),
    ("docker-token", "dckr_pat_", url_safe, 24),
    ("doppler-token", "dp.pt.", dotted, 40),
    ("doppler-token", "dp.st.", dotted, 40),
    ("figma-token", "figd_", url_safe, 36),
    ("github-token", "gho_", plain, 30),
    ("github-token", "ghp_", plain, 30),
    ("github-token", "ghr_", plain, 30),
    ("github-token", "ghs_", plain, 30),
    ("github-token", "ghu_", plain, 30),
    ("github-token", "github_pat_", url_safe, 40),
    ("gitlab-token", "gldt-", url_safe, 20),
    ("gitlab-token", "glpat-", url_safe, 20),
    ("gitlab-token", "glptt-", url_safe, 20),
    ("gitlab-token", "glrt-", url_safe, 20),
    ("google-key", "AIza", url_safe, 35),
    ("google-token", "GOCSPX-", url_safe, 24),
    ("google-token", "ya29.", dotted, 30),
    ("grafana-token", "glc_", padded, 40),
    ("grafana-token", "glsa_", url_safe, 36),
    ("groq-key", "gsk_", plain, 48),
    ("huggingface-token", "hf_", plain, 30),
    ("linear-key", "lin_api_", plain, 36),
    ("notion-token", "ntn_", plain, 40),
    ("npm-token", "npm_", plain, 30),
    ("onepassword-token", "ops_eyJ", padded, 60),
    ("openai-key", "sk-admin-", url_safe, 20),
    ("openai-key", "sk-proj-", url_safe, 20),
    ("openai-key", "sk-svcacct-", url_safe, 20),
    ("openrouter-key", "sk-or-v1-", hex, 40),
    ("api-key", "sk-", plain, 32),
    ("perplexity-key", "pplx-", plain, 40),
    ("planetscale-token", "pscale_pw_", url_safe, 30),
    ("planetscale-token", "pscale_tkn_", url_safe, 30),
    ("postman-key", "PMAK-", url_safe, 50),
    ("pulumi-token", "pul-", hex, 40),
    ("pypi-token", "pypi-AgE", url_safe, 40),
    ("replicate-token", "r8_", plain, 36),
    ("rubygems-key", "rubygems_", hex, 48),
    ("sendgrid-key", "SG.", dotted, 60),
    ("sentry-token", "sntrys_", padded, 50),
    ("sentry-token", "sntryu_", hex, 60),
    ("shopify-token", "shpat_", hex, 32),
    ("shopify-token", "shpss_", hex, 32),
    ("slack-token", "xapp-1-", url_safe, 20),
    ("slack-token", "xoxa-", url_safe, 20),
    ("slack-token", "xoxb-", url_safe, 20),
    ("slack-token", "xoxc-", url_safe, 20),
    ("slack-token", "xoxe-", url_safe, 20),
    ("slack-token", "xoxp-", url_safe, 20),
    ("slack-token", "xoxr-", url_safe, 20),
    ("slack-token", "xoxs-", url_safe, 20),
    ("stripe-key", "rk_live_", plain, 20),
    ("stripe-key", "rk_test_", plain, 20),
    ("stripe-key", "sk_live_", plain, 20),
    ("stripe-key", "sk_test_", plain, 20),
    ("stripe-key", "whsec_", padded, 30),
    ("supabase-token", "sb_secret_", url_safe, 24),
    ("supabase-token", "sbp_", hex, 40),
    ("tailscale-key", "tskey-", url_safe, 30),
    ("vault-token", "hvb.", url_safe, 24),
    ("vault-token", "hvs.", url_safe, 24),
    ("webhook", "discord.com/api/webhooks/", padded, 60),
    ("webhook", "hooks.slack.com/services/", padded, 40),
    ("xai-key", "xai-", plain, 60),
    // Key blocks in base 64, as kubeconfigs and Kubernetes secrets hold them.
    (keys::LABEL, "LS0tLS1CRUdJTiBFQyBQUklWQVRF", padded, 40),
    (keys::LABEL, "LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZBVE", padded, 40),
    (keys::LABEL, "LS0tLS1CRUdJTiBQUklWQVRF", padded, 40),
    (keys::LABEL, "LS0tLS1CRUdJTiBSU0EgUFJJVkFURS", padded, 40),
];

/// For each first byte, a bit for each second byte (modulo 64) that some prefix has. Nearly every
/// word is turned away here.
static OPENINGS: [u64; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < SHAPES.len() {
        let prefix = SHAPES[index].1.as_bytes();
        table[prefix[0] as usize] |= 1 << (prefix[1] % 64);
        index += 1;
    }
    table
};

/// The token that starts at `start`.
pub(crate) fn at(text: &[u8], start: usize) -> Option<Found> {
    let rest = &text[start..];
    let (label, length) = match *rest {
        [b'e', b'y', b'J', ..] => (JWT, jwt_length(rest)?),
        [first, second, ..] if OPENINGS[first as usize] >> (second % 64) & 1 == 1 => {
            prefixed(rest)?
        }
        _ => return None,
    };
    Some(Found {
        span: start..start + length,
        rule: Rule::Token,
        label,
    })
}

fn prefixed(rest: &[u8]) -> Option<(&'static str, usize)> {
    SHAPES.iter().find_map(|&(label, prefix, alphabet, least)| {
        let body = rest.strip_prefix(prefix.as_bytes())?;
        let body = &body[..run_end(body, 0, alphabet)];
        // A full stop after a token is the sentence's.
        let body = body.strip_suffix(b".").unwrap_or(body);
        let is_blanked = body.ends_with(b"xxxxxxxx") || body.ends_with(b"XXXXXXXX");
        (body.len() >= least && !is_blanked).then_some((label, prefix.len() + body.len()))
    })
}

/// A header, claims and a signature, with dots between them.
fn jwt_length(rest: &[u8]) -> Option<usize> {
    let header = run_end(rest, 0, url_safe);
    if !rest[header..].starts_with(b".ey") {
        return None;
    }
    let claims = run_end(rest, header + 1, url_safe);
    if rest.get(claims) != Some(&b'.') {
        return None;
    }
    let signature = run_end(rest, claims + 1, url_safe);
    (signature - claims > 16).then_some(signature)
}

fn hex(byte: u8) -> bool {
    byte.is_ascii_hexdigit()
}

fn capitals(byte: u8) -> bool {
    byte.is_ascii_uppercase() || byte.is_ascii_digit()
}

fn plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
}

fn url_safe(byte: u8) -> bool {
    plain(byte) || byte == b'_' || byte == b'-'
}

fn dotted(byte: u8) -> bool {
    url_safe(byte) || byte == b'.'
}

fn padded(byte: u8) -> bool {
    url_safe(byte) || matches!(byte, b'+' | b'/' | b'=')
}
