//! What a browser gets from the HTTP address.

use std::{
    fs,
    io::{Read, Write},
    net::{Ipv6Addr, TcpStream, UdpSocket},
    os::unix::fs::symlink,
    path::Path,
    sync::Arc,
};

use quinn::rustls::{ClientConnection, StreamOwned};
use serde_json::{Value, json};

use crate::{
    certificates::{trusting, write_identity},
    support::{
        ANY_PORTS, PATIENCE, Process, Server, assert_has, block_on, enter, gavel, play_until,
    },
};

/// The head and the body.
fn ask(mut stream: impl Read + Write, request: &str) -> String {
    stream.write_all(format!("{request} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
    std::io::read_to_string(stream).unwrap()
}

#[test]
fn the_root_is_the_built_client_or_else_says_how_to_build_it() {
    let server = Server::start("");
    let (status, body) = server.get("/");
    assert_eq!(status, 200);
    match fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("clients/web/dist/index.html"),
    ) {
        Ok(built) => assert_eq!(body, built),
        Err(_) => assert_has(&body, "scripts/web-demo"),
    }
    let mut stream = TcpStream::connect(server.http).unwrap();
    // It is the server that ends a connection after its one request.
    stream
        .write_all(b"HEAD / HTTP/1.1\r\nHost: a.example:81\r\n\r\nGET /info HTTP/1.1\r\n\r\n")
        .unwrap();
    let head = std::io::read_to_string(stream).unwrap();
    assert_eq!(head.matches("HTTP/1.1 ").count(), 1);
    assert_has(&head, "default-src 'none'; script-src 'self' 'wasm-unsafe-eval';");
    let own = format!("https://*:{} ws://a.example:81 wss://a.example:81", server.quic.port());
    assert_has(&head, &format!("connect-src 'self' {own};"));
    let info = server.info();
    assert_eq!(info["pin"], true);
    let names = info["classes"].as_array().unwrap().iter().map(|class| &class["name"]);
    assert_eq!(json!(names.collect::<Vec<_>>()), json!(["amazonian", "cleric", "gunslinger"]));
}

#[test]
fn a_web_folder_is_served_and_nothing_outside_it() {
    let folder = tempfile::tempdir().unwrap();
    let site = folder.path().join("site");
    fs::create_dir_all(site.join("assets")).unwrap();
    fs::create_dir_all(site.join("duel")).unwrap();
    for name in ["index.html", "duel/index.html", "assets/my game.wasm", ".env", "../outside"] {
        fs::write(site.join(name), name).unwrap();
    }
    symlink("../outside", site.join("link")).unwrap();
    let server = Server::start_in(folder.path(), "--game swarm --web-dir site");
    let ask = |request| ask(TcpStream::connect(server.http).unwrap(), request);

    assert_eq!(server.get("/?quality=low"), (200, "index.html".to_owned()));
    let answer = ask("GET /assets/my%20game.wasm");
    let policy = "default-src * data: blob: ws: wss: 'unsafe-inline' 'unsafe-eval';";
    for part in ["content-type: application/wasm", "nosniff", policy] {
        assert_has(&answer, part);
    }
    assert_eq!(server.get("/duel/"), (200, "duel/index.html".to_owned()));
    assert_has(&ask("GET /duel?room=a"), "location: ./duel/?room=a\r\n");
    assert_has(&ask("POST /"), " 405 ");
    let absolute = format!("/{}", folder.path().join("outside").display());
    for path in ["/../outside", "/%2e%2e%2foutside", "/link", "/.env", "/assets", "/%00", &absolute]
    {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
}

#[test]
fn https_is_spoken_with_what_the_files_hold_now_and_a_silent_client_is_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let tls = Arc::new(trusting(&write_identity(folder.path(), "it", "localhost")));
    let flags = "--game swarm --https-cert it.crt --https-key it.key --cert it.crt --key it.key";
    let mut server = Process::start(&mut Server::command(folder.path(), flags));
    server.await_line(|line| line.contains("pinned only if it is valid for 14 days"));
    let line = server.await_line(|line| line.contains(r#""message":"listening""#));
    let fields: Value = serde_json::from_str(&line).unwrap();
    let connect = || TcpStream::connect(fields["http"].as_str().unwrap()).unwrap();

    let mut silent = connect();
    let client = ClientConnection::new(tls, "localhost".try_into().unwrap()).unwrap();
    let info = ask(StreamOwned::new(client, connect()), "GET /info");
    assert_has(&info, fields["cert_sha256"].as_str().unwrap());

    let tls = Arc::new(trusting(&write_identity(folder.path(), "it", "localhost")));
    let [renewed, _] = ["quic", "https"].map(|port| {
        let port = format!(r#""port":"{port}""#);
        server.await_line(|line| line.contains("renewed the certificate") && line.contains(&port))
    });
    let [info, metrics] = ["GET /info", "GET /metrics"].map(|request| {
        let client = ClientConnection::new(tls.clone(), "localhost".try_into().unwrap()).unwrap();
        ask(StreamOwned::new(client, connect()), request)
    });
    let renewed: Value = serde_json::from_str(&renewed).unwrap();
    assert_ne!(renewed["cert_sha256"], fields["cert_sha256"]);
    assert_has(&info, renewed["cert_sha256"].as_str().unwrap());
    for port in ["quic", "https"] {
        // The first day of 4096, which is rcgen's default.
        let series = format!(r#"_timestamp_seconds{{port="{port}",source="given"}} 67090118400"#);
        assert_has(&metrics, &series);
    }
    silent.set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
}

/// Chromium takes `localhost` for `::1`, and tries no other address.
#[test]
fn the_game_is_played_on_both_loopback_addresses() {
    if UdpSocket::bind("[::1]:0").is_err() {
        return eprintln!("this machine has no IPv6");
    }
    let server = Server::start("--game swarm");
    block_on(async {
        let by_ipv6 = server.dialer((Ipv6Addr::LOCALHOST, server.quic.port()).into());
        let mut first = enter(&by_ipv6, |_| {}).await.unwrap();
        let _second = enter(&server.dialer(server.quic), |_| {}).await.unwrap();
        play_until(&mut first, |it| it.entities().len() >= 2).await;
    });
}

#[test]
fn wrong_files_stop_the_start_and_are_named() {
    let folder = tempfile::tempdir().unwrap();
    write_identity(folder.path(), "a", "localhost");
    write_identity(folder.path(), "b", "localhost");
    for (flags, status, words) in [
        ("--https-cert a.crt", 2, "--https-cert and --https-key go together"),
        ("--https-cert a.crt --https-key b.key", 1, r#""b.key" does not belong"#),
        ("--https-cert a.key --https-key a.crt", 1, r#"certificate in "a.key""#),
        ("--web-dir a.crt", 1, r#"cannot serve the web folder "a.crt""#),
    ] {
        let ended = gavel(folder.path(), &format!("serve {ANY_PORTS} --game swarm {flags}"));
        ended.failed_with(status, &[words]);
    }
}
