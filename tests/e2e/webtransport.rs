//! Clients that come as a browser does.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use gavel_client_sim::{ClientConfig, ClientCore, ClientStatus};
use gavel_protocol::CloseReason;
use quinn::{
    Connection, ConnectionError, Endpoint, RecvStream, SendStream, crypto::rustls::QuicClientConfig,
};
use web_transport_proto::{
    Capsule, ConnectError, ConnectRequest, ConnectResponse, Frame, Http3CapsuleReader, Settings,
    VarInt, http::StatusCode,
};

use crate::{
    certificates::{trusting, write_identity},
    support::{Server, assert_has, block_on},
};

/// A server, and what it takes to reach it over HTTP/3.
fn serve(flags: &str) -> (Server, quinn::ClientConfig) {
    let folder = tempfile::tempdir().unwrap();
    let mut tls = trusting(&write_identity(folder.path(), "it", "localhost"));
    tls.alpn_protocols = vec![b"h3".to_vec()];
    let flags = format!("--game swarm --cert it.crt --key it.key {flags}");
    let config = quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).unwrap()));
    (Server::start_in(folder.path(), &flags), config)
}

async fn connect(
    server: &Server,
    config: &quinn::ClientConfig,
) -> Result<Connection, ConnectionError> {
    let endpoint = Endpoint::client("127.0.0.1:0".parse().unwrap()).unwrap();
    endpoint.connect_with(config.clone(), server.quic, "localhost").unwrap().await
}

struct Browser {
    connection: Connection,
    request: SendStream,
    response: RecvStream,
    _control: SendStream,
}

impl Browser {
    async fn ask(
        server: &Server,
        config: &quinn::ClientConfig,
        path: &str,
    ) -> Result<Self, ConnectError> {
        Self::ask_from("https://game.example", server, config, path).await
    }

    async fn ask_from(
        origin: &str,
        server: &Server,
        config: &quinn::ClientConfig,
        path: &str,
    ) -> Result<Self, ConnectError> {
        let connection = connect(server, config).await.unwrap();
        let (mut control, mut settings) =
            (connection.open_uni().await.unwrap(), Settings::default());
        settings.enable_webtransport(1);
        settings.write(&mut control).await.unwrap();
        let (mut request, mut response) = connection.open_bi().await.unwrap();
        let url: url::Url = format!("https://localhost{path}").parse().unwrap();
        let mut asked = ConnectRequest::new(url);
        asked.headers.insert("origin", origin.parse().unwrap());
        asked.write(&mut request).await?;
        ConnectResponse::read(&mut response).await?;
        Ok(Self { connection, request, response, _control: control })
    }

    /// Plays until it sees this many entities. The stream is returned so that it stays open.
    async fn play_until_it_sees(&self, entities: usize) -> (SendStream, RecvStream) {
        let (mut send, mut recv) = self.connection.open_bi().await.unwrap();
        send.write_all(&[0x40, 0x41, 0]).await.unwrap();
        let (mut core, origin) = (ClientCore::new(ClientConfig::new("browser")), Instant::now());
        while *core.status() != ClientStatus::Playing || core.entities().len() < entities {
            while let Some(bytes) = core.poll_stream() {
                send.write_all(&bytes).await.unwrap();
            }
            while let Some(bytes) = core.poll_datagram(origin.elapsed()) {
                self.connection.send_datagram([&[0], &bytes[..]].concat().into()).unwrap();
            }
            tokio::select! {
                chunk = recv.read_chunk(usize::MAX, true) => {
                    core.handle_stream(&chunk.unwrap().unwrap().bytes, origin.elapsed());
                }
                datagram = self.connection.read_datagram() => {
                    let datagram = datagram.unwrap();
                    core.handle_datagram(datagram.strip_prefix(&[0]).unwrap(), origin.elapsed());
                }
                () = tokio::time::sleep(Duration::from_millis(10)) => {}
            }
        }
        (send, recv)
    }

    async fn send_capsule_bytes(&mut self, bytes: &[u8]) {
        let mut frame = Vec::new();
        Frame::DATA.encode(&mut frame);
        VarInt::from_u32(bytes.len() as u32).encode(&mut frame);
        self.request.write_all(&[&frame, bytes].concat()).await.unwrap();
    }

    async fn is_closed_with(&mut self, expected: CloseReason) -> String {
        let capsule = Http3CapsuleReader::new(&mut self.response).read().await.unwrap();
        let Some(Capsule::CloseWebTransportSession { code, reason }) = capsule else {
            panic!("{capsule:?}");
        };
        assert_eq!(CloseReason::from_code(code), expected, "{reason}");
        reason
    }
}

#[test]
fn a_browser_plays_beside_a_native_bot_and_is_told_of_a_shutdown() {
    let (server, config) = serve("--restore false --drain-timeout 1");
    let _bot = server.staying_bots(1);
    block_on(async {
        let mut browser = Browser::ask(&server, &config, "/play").await.unwrap();
        let _stream = browser.play_until_it_sees(2).await;
        server.await_metric("gavel_players", |players| players == 2.0);
        assert_eq!(server.metric("gavel_malformed_total"), 0.0);
        server.process.signal("TERM");
        browser.is_closed_with(CloseReason::Shutdown).await;
    });
}

#[test]
fn a_browser_says_why_it_left() {
    let (mut server, config) = serve("");
    block_on(async {
        let mut browser = Browser::ask(&server, &config, "/play").await.unwrap();
        let _stream = browser.play_until_it_sees(1).await;
        let mut capsule = Vec::new();
        Capsule::CloseWebTransportSession { code: 0, reason: "tea\ntime".into() }
            .encode(&mut capsule);
        browser.send_capsule_bytes(&capsule).await;
        browser.connection.closed().await;
    });
    let line = server.process.await_line(|line| line.contains("disconnected"));
    assert_has(&line, r#""reason":"left","detail":"tea"#);
    server.await_metric("gavel_connections", |count| count == 0.0);
}

#[test]
fn a_wrong_path_a_wrong_stream_and_endless_capsules_are_refused() {
    let (server, config) = serve("--handshake-timeout 600");
    block_on(async {
        let refusal = Browser::ask(&server, &config, "/other").await.err();
        assert!(matches!(refusal, Some(ConnectError::WrongStatus(Some(StatusCode::NOT_FOUND)))));

        let mut browser = Browser::ask(&server, &config, "/play").await.unwrap();
        let (mut send, _recv) = browser.connection.open_bi().await.unwrap();
        send.write_all(&[0x40, 0x41, 4]).await.unwrap();
        assert_has(&browser.is_closed_with(CloseReason::Malformed).await, "not the session's");

        // A close too short for its code, after which the library would buffer for ever.
        let mut browser = Browser::ask(&server, &config, "/play").await.unwrap();
        browser.send_capsule_bytes(&[0x68, 0x43, 0]).await;
        browser.send_capsule_bytes(&[0; 8 << 10]).await;
        assert!(matches!(browser.connection.closed().await, ConnectionError::ApplicationClosed(_)));
    });
    server.await_metric(r#"gavel_handshakes_total{result="failed"}"#, |count| count >= 2.0);
}

#[test]
fn a_browser_that_idles_in_its_handshake_is_closed() {
    let (server, config) = serve("--handshake-timeout 2");
    block_on(async {
        let silent = connect(&server, &config).await.unwrap();
        let mut streamless = Browser::ask(&server, &config, "/play").await.unwrap();
        assert_eq!(
            streamless.is_closed_with(CloseReason::HelloTimeout).await,
            "no stream was opened"
        );
        assert_has(&silent.closed().await.to_string(), "no stream was opened");
    });
    server.await_metric(r#"gavel_handshakes_total{result="timed_out"}"#, |count| count == 2.0);
    server.await_metric("gavel_connections", |count| count == 0.0);
}

#[test]
fn browsers_and_native_clients_count_towards_one_limit() {
    let (server, config) = serve("--max-connections 1");
    let _bot = server.staying_bots(1);
    assert_has(&block_on(connect(&server, &config)).unwrap_err().to_string(), "refused");
}

#[test]
fn only_the_servers_own_page_and_listed_ones_get_a_session() {
    let (server, config) = serve("--allowed-origins https://game.example");
    block_on(async {
        let ask = async |origin: &str| Browser::ask_from(origin, &server, &config, "/play").await;
        assert!(ask("https://game.example").await.is_ok());
        assert!(ask(&format!("http://localhost:{}", server.http.port())).await.is_ok());
        let refusal = ask("https://other.example").await.err().unwrap();
        assert_has(&format!("{refusal:?}"), "403");
    });
    server.await_metric(r#"gavel_handshakes_total{result="forbidden"}"#, |count| count == 1.0);
}
