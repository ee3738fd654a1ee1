//! Asking a server on this machine.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use ureq::Agent;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_ANSWER_BYTES: u64 = 64 << 10;

pub(crate) fn is_loopback(address: SocketAddr) -> bool {
    address.ip().to_canonical().is_loopback()
}

/// Where this machine reaches a socket that is bound to `address`.
pub(crate) fn reachable(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}

pub(crate) fn agent() -> Agent {
    let config =
        Agent::config_builder().proxy(None).max_redirects(0).timeout_global(Some(ANSWER_TIMEOUT));
    config.build().new_agent()
}

/// The body of a route's answer, if its status is a success.
pub(crate) fn get(http: SocketAddr, route: &str) -> Result<Vec<u8>, ureq::Error> {
    let mut answer = agent().get(format!("http://{http}/{route}")).call()?;
    answer.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()
}
