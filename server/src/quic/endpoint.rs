//! The UDP socket and quinn's limits, set for a game rather than for bulk transfer.

use std::{
    io,
    net::{SocketAddr, UdpSocket},
    sync::Arc,
    time::Duration,
};

use gavel_protocol::{ALPN, congestion::LossTolerant};
use quinn::{
    AckFrequencyConfig, Endpoint, EndpointConfig, TransportConfig, VarInt,
    crypto::rustls::QuicServerConfig,
};
use quinn_proto::HashedConnectionIdGenerator;
use ring::hmac;

use super::{roaming::Roaming, web};
use crate::{
    Limits, StartError,
    certificate::{CurrentCertificate, crypto_provider},
};

/// Holds every client's input while a tick runs. The system may grant less.
const SOCKET_RECEIVE_BYTES: usize = 4 << 20;
/// What one read of the socket may bring a connection, before its inbox takes it.
const DATAGRAM_RECEIVE_BYTES: usize = 8 << 10;
/// A snapshot that has to wait is stale, so few may.
const DATAGRAM_OUTBOX_BYTES: usize = 4 << 10;
const STREAM_RECEIVE_BYTES: u32 = 16 << 10;
/// Unacknowledged stream data. It also sets how fast a joining client gets the game's data.
const STREAM_SEND_BYTES: u64 = 128 << 10;
/// Connection attempts not yet looked at, and what each may send meanwhile.
const MAX_WAITING_ATTEMPTS: usize = 512;
const WAITING_ATTEMPT_BYTES: u64 = 8 << 10;
const INITIAL_RTT: Duration = Duration::from_millis(100);
/// Both ends send every tick, so an acknowledgement that waits a little needs no packet of its own.
const PACKETS_PER_FORCED_ACK: u32 = 8;

/// A reset is smaller than the packet that it answers, so it amplifies nothing.
const RESET_SPACING: Duration = Duration::from_micros(200);

pub(crate) fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind(address)?;
    if let Err(error) = socket2::SockRef::from(&socket).set_recv_buffer_size(SOCKET_RECEIVE_BYTES) {
        tracing::warn!(%error, "cannot enlarge the UDP receive buffer");
    }
    Ok(socket)
}

/// Starts the endpoint on the current runtime.
pub(crate) fn open(
    socket: UdpSocket,
    certificate: Arc<CurrentCertificate>,
    limits: &Limits,
    reset_key: [u8; 40],
) -> Result<(Endpoint, Arc<Roaming>), StartError> {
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

    let mut config = quinn::ServerConfig::with_crypto(Arc::new(tls));
    config
        .transport_config(Arc::new(transport(limits)))
        .max_incoming(MAX_WAITING_ATTEMPTS)
        .incoming_buffer_size(WAITING_ATTEMPT_BYTES);
    let roaming = Arc::new(Roaming::default());
    let endpoint = Endpoint::new(resetting(reset_key), Some(config), socket, roaming.clone());
    Ok((endpoint.map_err(StartError::system(TASK))?, roaming))
}

/// With the keys of its last run, a server answers that run's clients with a stateless reset, so
/// they need not wait for a timeout. quinn ignores a connection id that its key did not make.
fn resetting(key: [u8; 40]) -> EndpointConfig {
    let (for_resets, for_ids) = key.split_at(32);
    let for_ids = u64::from_le_bytes(std::array::from_fn(|index| for_ids[index]));
    let mut config = EndpointConfig::new(Arc::new(hmac::Key::new(hmac::HMAC_SHA256, for_resets)));
    config
        .cid_generator(move || Box::new(HashedConnectionIdGenerator::from_key(for_ids)))
        .min_reset_interval(RESET_SPACING);
    config
}

fn transport(limits: &Limits) -> TransportConfig {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(PACKETS_PER_FORCED_ACK.into());
    let mut transport = TransportConfig::default();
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
        .keep_alive_interval(Some(limits.idle_timeout / 4))
        .initial_rtt(INITIAL_RTT)
        .congestion_controller_factory(Arc::new(LossTolerant::default()))
        .ack_frequency_config(Some(acks));
    transport
}
