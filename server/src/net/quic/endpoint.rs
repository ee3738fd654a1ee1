//! The UDP socket and quinn's limits, set for a game rather than for bulk transfer.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use gavel_protocol::{ALPN, CloseReason};
use gavel_quic::{Port, PortConfig, Socket, game_transport_config};
use quinn_proto::{
    ConnectionIdGenerator, EndpointConfig, RandomConnectionIdGenerator, ServerConfig,
    TransportConfig, VarInt, crypto::rustls::QuicServerConfig,
};
use ring::hmac;

use super::{close_code, web};
use crate::{
    Limits, StartError,
    certificate::{CurrentCertificate, crypto_provider},
};

/// Holds every client's input while a tick runs, and every snapshot that it sends.
const SOCKET_BUFFER_BYTES: usize = 4 << 20;
/// The packets that may wait for one connection's turn.
const MAILBOX_PACKETS: usize = 128;
/// What may wait of a connection's datagrams until it has a room.
const DATAGRAM_RECEIVE_BYTES: usize = 8 << 10;
/// A snapshot that has to wait is stale, so few may.
const DATAGRAM_OUTBOX_BYTES: usize = 4 << 10;
const STREAM_RECEIVE_BYTES: u32 = 16 << 10;
/// Unacknowledged stream data. It also sets how fast a joining client gets the game's data.
const STREAM_SEND_BYTES: u64 = 128 << 10;
/// Connection attempts not yet looked at, and what each may send meanwhile.
const MAX_WAITING_ATTEMPTS: usize = 512;
const WAITING_ATTEMPT_BYTES: u64 = 8 << 10;
const CONNECTION_ID_BYTES: usize = 8;
/// A reset is smaller than the packet that it answers, so it amplifies nothing.
const RESET_SPACING: Duration = Duration::from_micros(200);

/// A browser tries only a name's first address, which is its IPv6 one if it has any. So loopback,
/// and "every address", mean both families.
pub(crate) fn bind(address: SocketAddr) -> io::Result<Socket> {
    let mut socket = Socket::bind(address)?;
    let other: Option<IpAddr> = match address.ip() {
        IpAddr::V4(Ipv4Addr::LOCALHOST) => Some(Ipv6Addr::LOCALHOST.into()),
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Some(Ipv6Addr::UNSPECIFIED.into()),
        IpAddr::V6(Ipv6Addr::LOCALHOST) => Some(Ipv4Addr::LOCALHOST.into()),
        _ => None,
    };
    match other.map(|ip| (ip, socket.bind_also(ip))) {
        Some((ip, Err(error))) if error.kind() == io::ErrorKind::AddrInUse => {
            tracing::warn!(%ip, "another program has the UDP port at this address");
        }
        // Many machines have one family only.
        Some((ip, Err(error))) => tracing::debug!(%ip, %error, "not listening in this family"),
        _ => {}
    }
    if let Err(error) = socket.enlarge(SOCKET_BUFFER_BYTES) {
        tracing::warn!(%error, "cannot enlarge the UDP socket's buffers");
    }
    Ok(socket)
}

pub(crate) fn open(
    socket: Socket,
    certificate: Arc<CurrentCertificate>,
    limits: &Limits,
    reset_key: [u8; 40],
) -> Result<Arc<Port>, StartError> {
    const TASK: &str = "set up QUIC";
    let mut tls = rustls::ServerConfig::builder_with_provider(crypto_provider().into())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(StartError::system(TASK))?
        .with_no_client_auth()
        .with_cert_resolver(certificate);
    tls.alpn_protocols = vec![ALPN.to_vec(), web::ALPN.to_vec()];
    // Every client then sees, and verifies, the certificate on every connection.
    tls.send_tls13_tickets = 0;
    let tls = QuicServerConfig::try_from(tls).map_err(StartError::system(TASK))?;

    let mut config = ServerConfig::with_crypto(Arc::new(tls));
    config
        .transport_config(Arc::new(transport(limits)))
        .max_incoming(MAX_WAITING_ATTEMPTS)
        .incoming_buffer_size(WAITING_ATTEMPT_BYTES);
    let config = PortConfig {
        endpoint: resetting(reset_key),
        server: Some(config),
        mailbox: MAILBOX_PACKETS,
        close_on_drop: (close_code(CloseReason::RoomClosed), "a fault ended it"),
        interceptor: None,
    };
    Ok(Port::new(socket, config))
}

/// With the key of its last run, a server answers that run's clients with a stateless reset, so
/// they need not wait for a timeout.
fn resetting(key: [u8; 40]) -> EndpointConfig {
    let mut config = EndpointConfig::new(Arc::new(hmac::Key::new(hmac::HMAC_SHA256, &key)));
    config.cid_generator(connection_ids).min_reset_interval(RESET_SPACING);
    config
}

/// quinn does not check that the id in a retry is unused, and its default ids have only 24 random
/// bits. On a full server, some newcomers' packets would go to another's connection.
fn connection_ids() -> Box<dyn ConnectionIdGenerator> {
    Box::new(RandomConnectionIdGenerator::new(CONNECTION_ID_BYTES))
}

fn transport(limits: &Limits) -> TransportConfig {
    let mut transport = game_transport_config();
    transport
        .max_concurrent_bidi_streams(1u32.into())
        // Granted before the protocol is known. A native client's are never read.
        .max_concurrent_uni_streams(web::UNI_STREAMS.into())
        .stream_receive_window(STREAM_RECEIVE_BYTES.into())
        .receive_window(STREAM_RECEIVE_BYTES.into())
        .send_window(STREAM_SEND_BYTES)
        .datagram_receive_buffer_size(Some(DATAGRAM_RECEIVE_BYTES))
        .datagram_send_buffer_size(DATAGRAM_OUTBOX_BYTES)
        .max_idle_timeout(Some(limits.idle_timeout.try_into().unwrap_or(VarInt::MAX.into())))
        .keep_alive_interval(Some(limits.idle_timeout / 4));
    transport
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn the_ids_of_ten_thousand_connections_all_differ() {
        let (mut ids, mut seen) = (super::connection_ids(), HashSet::new());
        assert!((0..50_000).all(|_| seen.insert(ids.generate_cid())));
    }
}
