//! Where a plugin may send HTTP requests: the entries of `http` and `credentials`.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::{Grants, Refusal, wildcard};

/// Where a request goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destination<'a> {
    /// Whether the scheme is `https`.
    pub tls: bool,
    /// As a URL parser leaves it: lower-case ASCII, and an IPv6 address in brackets.
    pub host: &'a str,
    /// The port, default or not.
    pub port: u16,
}

impl Destination<'_> {
    /// Whether it is both wanted and granted. This comes before any look-up, since a name sent to a
    /// resolver is a message too.
    pub fn check(&self, wants: &Grants, grants: &Grants) -> Result<(), Refusal> {
        if !patterns(wants).any(|wanted| wanted.admits(self)) {
            return Err(Refusal::NotWanted("http", self.to_string()));
        }
        if !patterns(grants).any(|granted| granted.grants(self)) {
            return Err(Refusal::NotGranted("http", self.to_string()));
        }
        address_of(self.host).map_or(Ok(()), |address| self.check_address(grants, address))
    }

    /// Whether it may be reached at `address`, which is what its name resolved to. One that is not
    /// public must itself be in the grant, so that whoever controls a name cannot point it inwards.
    pub fn check_address(&self, grants: &Grants, address: IpAddr) -> Result<(), Refusal> {
        let host = spell(address);
        let literal = Destination {
            host: &host,
            ..*self
        };
        let names_it = |granted: HostPattern| {
            (granted.host == host && granted.grants(&literal))
                || (granted.host == "localhost" && granted.grants(self) && address.is_loopback())
        };
        if is_public(address) || patterns(grants).any(names_it) {
            return Ok(());
        }
        Err(Refusal::NotGranted("http", literal.to_string()))
    }

    fn is_loopback(&self) -> bool {
        self.host == "localhost"
            || address_of(self.host).is_some_and(|address| address.is_loopback())
    }

    fn default_port(&self) -> u16 {
        if self.tls { 443 } else { 80 }
    }
}

/// The shortest entry that grants it.
impl fmt::Display for Destination<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.tls || self.is_loopback() {
            ""
        } else {
            "http://"
        };
        write!(f, "{scheme}{}", self.host)?;
        if self.port != self.default_port() {
            write!(f, ":{}", self.port)?;
        }
        Ok(())
    }
}

/// An entry of `http`: `[SCHEME://]HOST[:PORT]`, where the host may be `*` or start with `*.`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HostPattern {
    tls: Option<bool>,
    host: String,
    port: Option<u16>,
}

impl HostPattern {
    pub(crate) fn parse(entry: &str) -> Result<HostPattern, &'static str> {
        let entry = entry.to_ascii_lowercase();
        let (tls, rest) = match entry.split_once("://") {
            Some(("https", rest)) => (Some(true), rest),
            Some(("http", rest)) => (Some(false), rest),
            Some(_) => return Err("the scheme can only be https or http"),
            None => (None, entry.as_str()),
        };
        let rest = rest.strip_suffix('/').unwrap_or(rest);
        let (host, port) = match rest.rsplit_once(':').filter(|_| !rest.ends_with(']')) {
            Some((host, port)) => (
                host,
                Some(
                    port.parse()
                        .map_err(|_| "end it with a port from 1 to 65535, or with the host")?,
                ),
            ),
            None => (rest, None),
        };
        let name = host.strip_prefix("*.").unwrap_or(host);
        let is_name = !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
        let host = match address_of(host) {
            Some(address) => spell(address),
            None if is_name || host == "*" => host.to_owned(),
            None => {
                return Err(
                    "give a host in ASCII with no path, such as api.example.com, *.example.com or [::1]:8080",
                );
            }
        };
        Ok(HostPattern { tls, host, port })
    }

    /// Whether some destination fits both.
    pub(crate) fn overlaps(&self, other: &HostPattern) -> bool {
        (wildcard::fits(&self.host, &other.host) || wildcard::fits(&other.host, &self.host))
            && self.port.zip(other.port).is_none_or(|(a, b)| a == b)
            && self.tls.zip(other.tls).is_none_or(|(a, b)| a == b)
    }

    /// As a want: what it leaves out is the operator's to choose.
    fn admits(&self, to: &Destination<'_>) -> bool {
        wildcard::fits(&self.host, to.host)
            && self.tls.is_none_or(|tls| tls == to.tls)
            && self.port.is_none_or(|port| port == to.port)
    }

    /// As a grant: what it leaves out is TLS, except within this machine, and the default port.
    fn grants(&self, to: &Destination<'_>) -> bool {
        self.admits(to)
            && (self.tls.is_some() || to.tls || to.is_loopback())
            && (self.port.is_some() || to.port == to.default_port())
    }
}

/// An entry of `credentials`: `HOST HEADER: [TEXT]$VARIABLE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Credential<'a> {
    host: HostPattern,
    /// The header that the host sets.
    pub header: &'a str,
    /// What comes before the secret, such as `Bearer `.
    pub prefix: &'a str,
    /// The host's environment variable that holds the secret.
    pub variable: &'a str,
}

impl Credential<'_> {
    /// Reads an entry. The error says how to write one.
    pub fn parse(entry: &str) -> Result<Credential<'_>, &'static str> {
        const FORM: &str = "write it as `api.example.com Authorization: Bearer $VARIABLE`";
        let (host, rest) = entry.split_once(' ').ok_or(FORM)?;
        let (header, value) = rest.trim_start().split_once(':').ok_or(FORM)?;
        let (prefix, variable) = value.trim_start().rsplit_once('$').ok_or(FORM)?;
        let is_word = |word: &str| {
            !word.is_empty()
                && word
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        if !is_word(header) || !is_word(variable) {
            return Err(FORM);
        }
        if host.contains('*') {
            return Err("name the one host that may see the secret, with no `*`");
        }
        Ok(Credential {
            host: HostPattern::parse(host)?,
            header,
            prefix,
            variable,
        })
    }

    /// Whether it is added to requests to this destination.
    pub fn is_for(&self, to: &Destination<'_>) -> bool {
        self.host.grants(to)
    }
}

fn patterns(grants: &Grants) -> impl Iterator<Item = HostPattern> {
    grants
        .http
        .iter()
        .filter_map(|entry| HostPattern::parse(entry).ok())
}

fn address_of(host: &str) -> Option<IpAddr> {
    match host.strip_prefix('[') {
        Some(rest) => rest.strip_suffix(']')?.parse().ok().map(IpAddr::V6),
        None => host.parse().ok().map(IpAddr::V4),
    }
}

fn spell(address: IpAddr) -> String {
    match address {
        IpAddr::V4(address) => address.to_string(),
        IpAddr::V6(address) => format!("[{address}]"),
    }
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let reserved = matches!(
        address.octets(),
        [0 | 224.., ..]
            // Carriers' shared space, protocol assignments, benchmarks, and Azure's host agent.
            | [100, 64..=127, ..]
            | [192, 0, 0, _]
            | [198, 18 | 19, ..]
            | [168, 63, 129, 16]
    );
    !(reserved
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // NAT64 and 6to4 lead to the IPv4 address that they hold.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => is_public_v4(
            Ipv4Addr::from_bits((u32::from(high) << 16) | u32::from(low)),
        ),
        // Protocol assignments, Teredo among them, and documentation.
        [0x2001, 0..0x200 | 0xdb8, ..] => false,
        [first, ..] => (0x2000..0x3fff).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn to(tls: bool, host: &str, port: u16) -> Destination<'_> {
        Destination { tls, host, port }
    }

    fn http(entries: &[&str]) -> Grants {
        Grants {
            http: entries.iter().map(ToString::to_string).collect(),
            ..Grants::default()
        }
    }

    #[test]
    fn a_grant_is_one_host_over_tls_on_its_default_port_unless_it_says_more() {
        for (grant, destination, fits) in [
            ("API.example.com", to(true, "api.example.com", 443), true),
            ("api.example.com", to(false, "api.example.com", 80), false),
            ("api.example.com", to(true, "api.example.com", 22), false),
            (
                "api.example.com",
                to(true, "api.example.com.evil.test", 443),
                false,
            ),
            (
                "http://api.example.com:81/",
                to(false, "api.example.com", 81),
                true,
            ),
            ("*.example.com", to(true, "a.b.example.com", 443), true),
            ("*.example.com", to(true, "notexample.com", 443), false),
            ("localhost:3000", to(false, "localhost", 3000), true),
            ("localhost", to(false, "localhost", 3000), false),
            ("[0:0::1]:3000", to(false, "[::1]", 3000), true),
            ("*", to(true, "8.8.8.8", 443), true),
            ("*", to(true, "10.0.0.1", 443), false),
            ("*.0.0.1", to(true, "10.0.0.1", 443), false),
        ] {
            assert_eq!(
                destination.check(&http(&["*"]), &http(&[grant])).is_ok(),
                fits,
                "{grant} for {destination}"
            );
            let suggested = destination.to_string();
            assert_eq!(
                destination.check(&http(&["*"]), &http(&[&suggested])),
                Ok(())
            );
        }
    }

    #[test]
    fn a_host_must_be_wanted_too() {
        let refusal = to(true, "b.test", 443).check(&http(&["a.test"]), &http(&["*"]));
        assert_eq!(refusal, Err(Refusal::NotWanted("http", "b.test".into())));
    }

    #[test]
    fn a_name_reaches_a_private_address_only_if_the_grant_names_the_address() {
        let wiki = to(true, "wiki.test", 443);
        let private = "0.0.0.0 10.1.2.3 100.100.100.200 127.0.0.9 169.254.169.254 172.16.0.1 192.168.1.1 198.18.0.1 224.0.0.1 \
                       255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1:: 2001::1 fd00:ec2::254 fe80::1 ff02::1";
        for address in private.split(' ').map(|address| address.parse().unwrap()) {
            let refusal = wiki.check_address(&http(&["wiki.test", "*", "localhost"]), address);
            assert_eq!(refusal, Err(Refusal::NotGranted("http", spell(address))));
            assert_eq!(
                wiki.check_address(&http(&["wiki.test", &spell(address)]), address),
                Ok(())
            );
        }
        for address in [
            "8.8.8.8",
            "172.32.0.1",
            "100.128.0.1",
            "2606:4700::1",
            "64:ff9b::808:808",
        ] {
            assert_eq!(
                wiki.check_address(&http(&["wiki.test"]), address.parse().unwrap()),
                Ok(())
            );
        }
    }

    #[test]
    fn a_credential_goes_to_its_own_host_and_never_in_the_clear() {
        let credential = Credential::parse("api.test Authorization: Bearer $API_TOKEN").unwrap();
        assert_eq!(
            (credential.header, credential.prefix, credential.variable),
            ("Authorization", "Bearer ", "API_TOKEN")
        );
        assert!(credential.is_for(&to(true, "api.test", 443)));
        for other in [
            to(false, "api.test", 80),
            to(true, "api.test", 444),
            to(true, "a.api.test", 443),
        ] {
            assert!(!credential.is_for(&other), "{other}");
        }
        for entry in [
            "*.test X-Key: $KEY",
            "api.test X-Key: literal",
            "api.test $KEY",
        ] {
            assert!(Credential::parse(entry).is_err(), "{entry}");
        }
    }
}
