//! Which pages may use a server.

use std::{
    io::{self, Write},
    net::TcpStream,
};

use crate::support::{ANY_PORTS, Raw, Server, gavel};

/// The origin that the answer lets read it.
fn shared_with(server: &Server, request: &str, origin: &str) -> Option<String> {
    let mut stream = TcpStream::connect(server.http).unwrap();
    stream.write_all(format!("{request} HTTP/1.0\r\nOrigin: {origin}\r\n\r\n").as_bytes()).unwrap();
    let answer = io::read_to_string(stream).unwrap();
    answer
        .lines()
        .find_map(|it| it.strip_prefix("access-control-allow-origin: "))
        .map(str::to_owned)
}

#[test]
fn any_page_may_read_info_and_play_but_none_may_read_the_private_routes() {
    let (server, page) = (Server::start("--game swarm"), "https://game.example");
    for request in ["GET /info", "GET /info?room=main", "OPTIONS /info"] {
        assert_eq!(shared_with(&server, request, page).as_deref(), Some("*"), "{request}");
    }
    for request in ["GET /metrics", "GET /admin/rooms", "OPTIONS /admin/rooms", "GET /admin/"] {
        assert_eq!(shared_with(&server, request, page), None, "{request}");
    }
    assert!(Raw::upgrade(&server, &[("Origin", page)]).is_ok());
}

#[test]
fn a_list_keeps_other_pages_out() {
    let (folder, listed) = (tempfile::tempdir().unwrap(), "https://game.example");
    let settings = format!("version = 1\nallowed_origins = 'http://localhost:5173, {listed}'");
    std::fs::write(folder.path().join("gavel.toml"), settings).unwrap();
    let server = Server::start_in(folder.path(), "--game swarm --config gavel.toml");
    assert_eq!(shared_with(&server, "GET /info", listed).as_deref(), Some(listed));
    assert_eq!(shared_with(&server, "GET /info", "https://other.example"), None);

    let own = format!("http://{}", server.http);
    let refusals = [listed, &own, "https://other.example", "null"]
        .map(|origin| Raw::upgrade(&server, &[("Origin", origin)]).err());
    assert_eq!(refusals, [None, None, Some(403), Some(403)]);
    assert!(Raw::upgrade(&server, &[]).is_ok());

    let mistaken =
        gavel(folder.path(), &format!("serve {ANY_PORTS} --allowed-origins game.example"));
    assert!(mistaken.exited(2).stderr.contains("is not an origin"));
}
