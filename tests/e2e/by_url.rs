//! Native clients that know only a server's HTTP address.

use std::{net::UdpSocket, path::Path, time::Duration};

use gavel_client_sim::{
    ClientConfig, ClientCore,
    link::Impairment,
    quic::{Dialer, Transport},
};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    certificates::write_identity,
    support::{
        Mock, Process, Relay, Server, assert_has, block_on, command, enter, gavel, play_until,
    },
};

fn resuming(config: &mut ClientConfig) {
    config.resume_for = Duration::from_secs(60);
}

#[test]
fn each_transport_is_taken_as_asked_and_the_url_may_name_a_room() {
    let server = Server::start("--game swarm --admin-token open-sesame");
    assert_eq!(server.admin("POST rooms", r#"{"name": "attic", "listed": false}"#).status, 201);
    let url = format!("localhost:{}?room=attic", server.http.port());
    block_on(async {
        for (transport, named, room) in
            [(Transport::Quic, None, "attic"), (Transport::WebSocket, Some("main"), "main")]
        {
            let dialer = Dialer::for_url(&url, transport).unwrap();
            let client = enter(&dialer, |it| it.room = named.map(str::to_owned)).await.unwrap();
            assert_eq!((client.transport(), client.core().room()), (Some(transport), Some(room)));
        }
    });
}

#[test]
fn bots_take_a_websocket_where_udp_is_silent() {
    let (server, folder) = (Server::start("--game swarm"), TempDir::new().unwrap());
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let [real, fake] = [server.quic, silent.local_addr().unwrap()]
        .map(|it| format!("\"quic_port\":{},", it.port()));
    let relay = Relay::start(server.http, move |bytes| {
        if let Some(at) = bytes.windows(real.len()).position(|it| it == real.as_bytes()) {
            bytes[at..][..real.len()].copy_from_slice(fake.as_bytes());
        }
    });
    let bots = |url: &str, flags| {
        gavel(folder.path(), &format!("bots --json --count 2 --duration 0.2 --url {url} {flags}"))
    };
    assert_eq!(bots(&relay.url, "").played(2)["transports"], json!({ "quic": 0, "websocket": 2 }));
    silent.set_nonblocking(true).unwrap();
    assert!(silent.recv(&mut [0; 2048]).is_ok(), "QUIC was tried first");

    let direct = bots(&server.http.to_string(), "--latency 10").played(2);
    assert_eq!(direct["transports"], json!({ "quic": 2, "websocket": 0 }));
    assert_has(&bots(&relay.url, "--transport websocket --loss 1").exited(2).stderr, "act on UDP");
    gavel(folder.path(), "bots --transport websocket").failed_with(2, &["needs --url"]);
}

#[test]
fn a_player_whose_udp_dies_resumes_over_a_websocket() {
    let server = Server::start("--game swarm");
    block_on(async {
        let dialer = Dialer::for_url(&server.http.to_string(), Transport::Auto).unwrap();
        let (dialer, link) = dialer.on_impaired_socket(1).unwrap();
        // On a machine that stalls for QUIC's head start, a WebSocket wins.
        let mut client = loop {
            let client = enter(&dialer, resuming).await.unwrap();
            if client.transport() == Some(Transport::Quic) {
                break client;
            }
        };
        let (player, dead) =
            (client.core().player(), Impairment { blackout: true, ..Impairment::default() });
        link.impair(dead, dead);
        play_until(&mut client, |it| it.stats().resumes == 1).await;
        assert_eq!(
            (client.transport(), client.core().player()),
            (Some(Transport::WebSocket), player)
        );
    });
}

#[test]
fn a_client_resumes_on_another_udp_port_with_another_certificate() {
    let folder = TempDir::new().unwrap();
    let server = Server::start_in(folder.path(), "--game swarm --drain-timeout 0");
    block_on(async {
        let dialer = Dialer::for_url(&server.http.to_string(), Transport::Quic).unwrap();
        let mut client = enter(&dialer, resuming).await.unwrap();
        server.process.stop_with("TERM").exited(0);
        let _old_port = UdpSocket::bind(server.quic);
        std::fs::remove_file(folder.path().join("gavel-data/self-signed-v1.pem")).unwrap();
        let serve = format!(
            "serve --listen 127.0.0.1:0 --http {} --log-format json --game swarm",
            server.http
        );
        let next = Server::from_command(&mut command(folder.path(), &serve));
        assert!(next.hash != server.hash && next.quic != server.quic);
        play_until(&mut client, |it| it.stats().resumes == 1).await;
    });
}

#[test]
fn https_carries_info_and_the_websocket_for_those_who_trust_it() {
    let folder = TempDir::new().unwrap();
    for name in ["it", "other"] {
        write_identity(folder.path(), name, "localhost");
    }
    let flags = "--game swarm --https-cert it.crt --https-key it.key";
    let mut server = Process::start(&mut Server::command(folder.path(), flags));
    let line = server.await_line(|line| line.contains(r#""message":"listening""#));
    let fields: Value = serde_json::from_str(&line).unwrap();
    let url = fields["http"].as_str().unwrap().replace("127.0.0.1", "https://localhost");
    let bot = |transport, roots| {
        let bots =
            format!("bots --json --count 1 --duration 0.2 --url {url} --transport {transport}");
        Process::start(command(folder.path(), &bots).env("SSL_CERT_FILE", Path::new(roots))).wait()
    };
    for transport in ["quic", "websocket"] {
        assert_eq!(bot(transport, "it.crt").played(1)["transports"][transport], 1);
    }
    bot("auto", "other.crt").lost("failed", 1, "is not trusted");
}

#[test]
fn each_failure_has_a_key_and_a_sentence_that_translators_are_given() {
    let mock = Mock::start(|request, _| {
        Some(match &*request.route {
            "GET /old/info" => (200, r#"{"protocol": 1}"#.to_owned()),
            "GET /shop/info" => (200, "<html>".to_owned()),
            "GET /busy/info" => (429, String::new()),
            "GET /endless/info" => (200, " ".repeat(1 << 20)),
            _ => (502, String::new()),
        })
    });
    let texts = gavel(TempDir::new().unwrap().path(), "texts swarm --json").exited(0).json();
    for (path, key, words) in [
        ("old", "version_mismatch", "the server version 1"),
        ("shop", "no_answer", "not a Gavel server"),
        ("busy", "refused", "too many"),
        ("endless", "no_answer", "limit"),
        ("down", "no_answer", "502"),
    ] {
        let dialer = Dialer::for_url(&format!("127.0.0.1:{}/{path}", mock.port), Transport::Auto);
        let core = ClientCore::new(ClientConfig::new("a"));
        let error = block_on(dialer.unwrap().connect(core)).err().unwrap();
        assert_has(&error.to_string(), words);
        assert_eq!((error.key(), error.sentence().key), (key, format!("close.{key}")));
        assert_eq!(texts[error.sentence().key], error.sentence().text);
    }
}
