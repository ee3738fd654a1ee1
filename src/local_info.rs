//! Asking a server on this machine. Only here is it safe to take its certificate's hash from `/info`.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use serde::Deserialize;
use tokio::time::{Instant, sleep};
use ureq::Agent;

/// Lets a script start the server and the bots together.
const STARTUP_GRACE: Duration = Duration::from_secs(3);
const RETRY_PAUSE: Duration = Duration::from_millis(100);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_ANSWER_BYTES: u64 = 64 << 10;

#[derive(Deserialize)]
struct Info {
    cert_sha256: String,
    quic_port: u16,
}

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

pub(crate) fn parse_hash(text: &str) -> Result<[u8; 32], String> {
    let mut hash = [0; 32];
    hex::decode_to_slice(text.replace(':', ""), &mut hash)
        .map_err(|_| "a SHA-256 hash is 64 hexadecimal digits")?;
    Ok(hash)
}

/// The hash of the server whose routes are at `http`, provided that it is the one on `quic_port`.
pub(crate) async fn cert_hash(http: SocketAddr, quic_port: u16) -> Result<[u8; 32], String> {
    let give_up = Instant::now() + STARTUP_GRACE;
    let info = loop {
        match fetch(http) {
            Err(error)
                if error.kind() == io::ErrorKind::ConnectionRefused && Instant::now() < give_up =>
            {
                sleep(RETRY_PAUSE).await;
            }
            answer => break answer,
        }
    };
    let advice = "give --http or --cert-hash";
    let info = info.map_err(|cause| {
        format!("cannot read http://{http}/info: {cause}; start `gavel serve`, or {advice}")
    })?;
    if info.quic_port != quic_port {
        let its_port = info.quic_port;
        return Err(format!(
            "the server at http://{http} plays on port {its_port}, not {quic_port}; {advice}"
        ));
    }
    parse_hash(&info.cert_sha256)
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

fn fetch(http: SocketAddr) -> io::Result<Info> {
    let not_gavel =
        || io::Error::other("what answers there is not a Gavel server, or speaks HTTPS");
    match get(http, "info") {
        Ok(body) => serde_json::from_slice(&body).map_err(|_| not_gavel()),
        Err(ureq::Error::Io(error)) if error.kind() == io::ErrorKind::ConnectionRefused => {
            Err(error)
        }
        Err(ureq::Error::Timeout(_)) => Err(io::ErrorKind::TimedOut.into()),
        Err(_) => Err(not_gavel()),
    }
}
