//! Which web pages may use the server.

use std::{net::IpAddr, str::FromStr};

use axum::http::{HeaderMap, Uri, header::ORIGIN};

use super::{BadEntry, parse_list};

/// The origins of the pages that may read `/info` and connect. By default, any.
///
/// It is parsed from `*`, or from origins such as `https://example.com` separated by commas. A host
/// that starts with `*.` stands for every name below it.
#[derive(Clone, Debug, Default)]
pub struct Origins(Option<Vec<Origin>>);

#[derive(Clone, Debug)]
struct Origin {
    scheme: String,
    host: String,
    port: Option<u16>,
}

#[derive(Debug, thiserror::Error)]
#[error("this page's origin is not in --allowed-origins")]
pub(crate) struct ForbiddenOrigin;

impl Origins {
    pub(crate) fn is_any(&self) -> bool {
        self.0.is_none()
    }

    /// Whether a request may go on. `own` is the host and port of the server's own page, where no
    /// port is the scheme's. Only a browser names an origin, and only a browser is held to it.
    pub(crate) fn allow(&self, request: &HeaderMap, own: Option<(&str, Option<u16>)>) -> bool {
        let (Some(listed), Some(origin)) = (&self.0, request.get(ORIGIN)) else { return true };
        origin.to_str().ok().and_then(Origin::parse).is_some_and(|origin| {
            own.is_some_and(|(host, port)| origin.is_at(host, port))
                || listed.iter().any(|it| it.covers(&origin))
        })
    }
}

impl FromStr for Origins {
    type Err = BadEntry;

    fn from_str(list: &str) -> Result<Self, BadEntry> {
        if list.trim() == "*" {
            return Ok(Self(None));
        }
        let expected = "an origin, such as https://example.com or http://localhost:5173";
        parse_list(list, expected, Origin::parse).map(|it| Self(Some(it)))
    }
}

impl Origin {
    fn parse(text: &str) -> Option<Self> {
        let uri: Uri = text.to_ascii_lowercase().parse().ok()?;
        let (scheme, host) = (uri.scheme_str()?.to_owned(), uri.host()?.to_owned());
        let has_bad_port = uri.port().is_none() && uri.authority()?.as_str() != host;
        let has_bad_star = host.strip_prefix("*.").unwrap_or(&host).contains('*');
        let port = uri.port_u16().or(default_port(&scheme));
        (uri.path_and_query()? == "/" && !has_bad_port && !has_bad_star).then_some(Self {
            scheme,
            host,
            port,
        })
    }

    fn covers(&self, other: &Self) -> bool {
        let is_host = match self.host.strip_prefix('*') {
            Some(suffix) => other.host.ends_with(suffix),
            None => self.host == other.host,
        };
        is_host && self.scheme == other.scheme && self.port == other.port
    }

    /// A page at `localhost` may reach its server at 127.0.0.1.
    fn is_at(&self, host: &str, port: Option<u16>) -> bool {
        let is_host =
            self.host.eq_ignore_ascii_case(host) || (is_loopback(&self.host) && is_loopback(host));
        is_host && self.port == port.or(default_port(&self.scheme))
    }
}

fn default_port(scheme: &str) -> Option<u16> {
    match scheme {
        "http" => Some(80),
        "https" => Some(443),
        _ => None,
    }
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|it| it.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(list: &str, origin: &str, own: Option<(&str, Option<u16>)>) -> bool {
        let request = HeaderMap::from_iter([(ORIGIN, origin.parse().unwrap())]);
        list.parse::<Origins>().unwrap().allow(&request, own)
    }

    #[test]
    fn a_listed_origin_must_match_in_scheme_host_and_port() {
        let list = "https://Game.example:443/, http://localhost:5173,https://*.portal.example";
        for origin in
            ["https://game.example", "http://localhost:5173", "https://a.b.portal.example"]
        {
            assert!(allows(list, origin, None), "{origin}");
        }
        for origin in [
            "http://game.example",
            "https://game.example:8443",
            "https://game.example.org",
            "https://myportal.example",
            "http://localhost",
            "null",
        ] {
            assert!(!allows(list, origin, None) && allows("*", origin, None), "{origin}");
        }
    }

    #[test]
    fn the_servers_own_page_and_programs_need_no_entry() {
        assert!("".parse::<Origins>().unwrap().allow(&HeaderMap::new(), None));
        assert!(allows("", "https://play.example", Some(("play.example", None))));
        assert!(allows("", "http://localhost:7780", Some(("127.0.0.1", Some(7780)))));
        assert!(!allows("", "http://localhost:5173", Some(("localhost", Some(7780)))));
        assert!(!allows("", "https://other.example", Some(("play.example", None))));
    }

    #[test]
    fn what_is_no_origin_is_refused() {
        for list in
            ["example.com", "https://a.example/game", "https://a*.example", "http://a:x", "*,*"]
        {
            assert!(list.parse::<Origins>().is_err(), "{list}");
        }
    }
}
