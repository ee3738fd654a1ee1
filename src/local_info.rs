//! Learning a server's certificate hash from its `/info`, which is safe only on this machine.

use std::{
    io::{self, Read, Write},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream},
    time::Duration,
};

use serde::Deserialize;
use tokio::time::{Instant, sleep};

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

fn fetch(http: SocketAddr) -> io::Result<Info> {
    let mut stream = TcpStream::connect_timeout(&http, ANSWER_TIMEOUT)?;
    stream.set_read_timeout(Some(ANSWER_TIMEOUT))?;
    // Version 1.0 rules out a chunked answer, and ends it with the connection.
    stream.write_all(format!("GET /info HTTP/1.0\r\nHost: {http}\r\n\r\n").as_bytes())?;
    let answer = io::read_to_string(stream.take(MAX_ANSWER_BYTES))?;
    let info = answer.split_once("\r\n\r\n").and_then(|(_, body)| serde_json::from_str(body).ok());
    info.ok_or_else(|| {
        io::Error::other("what answers there is not a Gavel server, or speaks HTTPS")
    })
}
