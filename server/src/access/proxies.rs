//! Finds a client's address behind reverse proxies.

use std::{
    net::{IpAddr, SocketAddr},
    str::FromStr,
};

use axum::http::HeaderMap;
use ipnet::IpNet;

use super::{BadEntry, parse_list};
use crate::net::Source;

const FORWARDED_FOR: &str = "x-forwarded-for";
/// What reverse proxies add to a request.
const PROXY_HEADERS: [&str; 6] =
    ["forwarded", "via", FORWARDED_FOR, "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/// The proxies whose `X-Forwarded-For` is believed. By default, none.
///
/// It is parsed from addresses and networks such as `10.0.0.0/8`, separated by commas.
#[derive(Clone, Debug, Default)]
pub struct TrustedProxies(Vec<IpNet>);

pub(crate) fn is_proxied(request: &HeaderMap) -> bool {
    PROXY_HEADERS.iter().any(|&name| request.contains_key(name))
}

impl TrustedProxies {
    /// Each proxy appends the address that it heard from, and a client may write anything before
    /// that. So the list is read from its end, for as long as trusted proxies wrote it.
    pub(crate) fn source(&self, peer: IpAddr, request: &HeaderMap) -> Source {
        let lines = request.get_all(FORWARDED_FOR).iter().rev();
        let hops = lines.flat_map(|it| it.as_bytes().rsplit(|&byte| byte == b','));
        let mut source = Source { address: peer.to_canonical(), is_proxy: is_proxied(request) };
        for hop in hops {
            if !self.0.iter().any(|it| it.contains(&source.address)) {
                break;
            }
            let Some(address) = parse_hop(hop) else { return Source { is_proxy: true, ..source } };
            source = address.to_canonical().into();
        }
        source
    }
}

/// Some proxies add the port.
fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|it: SocketAddr| it.ip())).ok()
}

impl FromStr for TrustedProxies {
    type Err = BadEntry;

    fn from_str(list: &str) -> Result<Self, BadEntry> {
        let parse = |it: &str| it.parse().or_else(|_| it.parse::<IpAddr>().map(IpNet::from)).ok();
        parse_list(list, "an address or a network, such as 10.0.0.0/8", parse).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_trusted_proxies_wrote_is_believed() {
        let proxies: TrustedProxies = "127.0.0.1, 10.0.0.0/8".parse().unwrap();
        for (peer, lines, address, is_proxy) in [
            ("127.0.0.1", &[][..], "127.0.0.1", false),
            ("::ffff:127.0.0.1", &["192.0.2.1"], "192.0.2.1", false),
            ("127.0.0.1", &["127.0.0.1, 192.0.2.1:5000, 10.1.1.1"], "192.0.2.1", false),
            ("127.0.0.1", &["192.0.2.9", "2001:db8::1"], "2001:db8::1", false),
            ("127.0.0.1", &["192.0.2.9, unknown"], "127.0.0.1", true),
            ("192.0.2.1", &["127.0.0.1"], "192.0.2.1", true),
            ("::1", &["192.0.2.1"], "::1", true),
        ] {
            let mut request = HeaderMap::new();
            lines.iter().for_each(|it| _ = request.append(FORWARDED_FOR, it.parse().unwrap()));
            let expected = Source { address: address.parse().unwrap(), is_proxy };
            assert_eq!(proxies.source(peer.parse().unwrap(), &request), expected, "{lines:?}");
        }
        assert!("proxy.example".parse::<TrustedProxies>().is_err());
    }
}
