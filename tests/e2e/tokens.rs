//! Who is let in, by join token.

use std::{fs, time::Duration};

use gavel_protocol::{CloseReason, stream::JoinToken};
use gavel_server::{Claims, Minter};
use tempfile::TempDir;

use crate::support::{Raw, Server, assert_has, block_on, enter, gavel, over_both};

pub const SECRET: &str = "0123456789abcdef0123456789abcdef";

pub fn token(secret: &str, edit: impl FnOnce(&mut Claims)) -> String {
    let mut claims = Claims::new("ann", "gavel", Duration::from_secs(600));
    edit(&mut claims);
    Minter::with_secret(secret).unwrap().mint(&claims).unwrap()
}

/// The room that it is put in and the name that it has there, or why it is refused.
fn present(server: &Server, token: &str, room: Option<&str>) -> Result<(String, String), String> {
    block_on(async {
        let dialer = server.own_dialer();
        let entered = enter(&dialer, |it| {
            it.token = Some(token).filter(|it| !it.is_empty()).map(JoinToken::new);
            it.room = room.map(str::to_owned);
        });
        let client = entered.await.map_err(|close| {
            assert_eq!(close.reason, CloseReason::BadToken);
            close.detail
        })?;
        let core = client.core();
        Ok((core.room().unwrap().to_owned(), core.player_info().unwrap().name.clone()))
    })
}

#[test]
fn expired_forged_and_wrong_room_tokens_are_refused_and_no_log_has_any() {
    over_both(|transport| {
        let flags = format!("--game swarm --token-secret {SECRET} --admin-token open-sesame");
        let server = Server::start(&format!("{flags} --log-level trace")).over(transport);
        assert_eq!(server.admin("POST rooms", r#"{"name": "attic", "listed": false}"#).status, 201);
        let (good, for_attic) =
            (token(SECRET, |_| {}), token(SECRET, |it| it.room = Some("attic".into())));
        let part = |token: &str, index| token.split('.').nth(index).unwrap().to_owned();
        let refused = [
            (String::new(), None, "needs one"),
            (token(SECRET, |it| it.exp = 1), None, "it has expired"),
            (token(&SECRET.to_uppercase(), |_| {}), None, "its signature is wrong"),
            (
                [part(&good, 0), part(&for_attic, 1), part(&good, 2)].join("."),
                None,
                "signature is wrong",
            ),
            // Its header is {"alg":"none"}.
            (format!("eyJhbGciOiJub25lIn0.{}.", part(&good, 1)), None, "not a signed JWT"),
            (token(SECRET, |it| it.aud = "shop".into()), None, "another audience"),
            (token(SECRET, |it| it.sub.clear()), None, "its sub must be"),
            (for_attic.clone(), Some("main"), "it is for another room"),
            (good.clone(), Some("attic"), "not listed"),
            ("x".repeat(100_000), None, "over 3072 bytes"),
        ];
        for (token, room, words) in &refused {
            assert_has(&present(&server, token, *room).unwrap_err(), words);
        }
        assert_eq!(server.metric("gavel_joins_total"), 0.0);
        assert_eq!(present(&server, &good, None), Ok(("main".into(), "guest".into())));
        assert_eq!(present(&server, &for_attic, None).unwrap().0, "attic");
        server.bots(&format!("--count 2 --duration 0.2 --token-secret {SECRET}")).wait().played(2);
        assert_eq!(server.info()["needs_token"], true);

        let log = server.process.stop_with("INT").stderr;
        assert_has(&log, "it has expired");
        assert!(!log.contains(SECRET) && !log.contains("eyJ") && !log.contains(&part(&good, 2)));
    });
}

#[test]
fn a_public_key_fixes_the_algorithm_and_gavel_token_mints_for_it() {
    for algorithm in [&rcgen::PKCS_ED25519, &rcgen::PKCS_ECDSA_P256_SHA256] {
        let (folder, key) =
            (TempDir::new().unwrap(), rcgen::KeyPair::generate_for(algorithm).unwrap());
        let as_saved = |pem: String| format!("\u{feff}{}", pem.replace('\n', "\r\n"));
        fs::write(folder.path().join("public.pem"), as_saved(key.public_key_pem())).unwrap();
        fs::write(folder.path().join("private.pem"), as_saved(key.serialize_pem())).unwrap();
        let server = Server::start_in(folder.path(), "--game swarm --token-key public.pem");
        let minted = gavel(folder.path(), "token --player p7 --name Zoë --private-key private.pem");
        assert_eq!(present(&server, &minted.exited(0).stdout, None).unwrap().1, "Zoë");

        let by_the_public_key = token(&key.public_key_pem(), |_| {});
        assert_has(
            &present(&server, &by_the_public_key, None).unwrap_err(),
            "it is not signed with E",
        );
        gavel(
            folder.path(),
            "serve --listen 127.0.0.1:0 --http 127.0.0.1:0 --token-key private.pem",
        )
        .failed_with(1, &["private.pem", "no PEM public key"]);
    }
}

#[test]
fn a_server_is_not_left_open_or_weak_by_mistake() {
    let folder = TempDir::new().unwrap();
    let serve = |flags: &str| {
        gavel(folder.path(), &format!("serve --game swarm --http 127.0.0.1:0 {flags}"))
    };
    serve("--listen 0.0.0.0:0").failed_with(2, &["beyond loopback", "--allow-anonymous"]);
    let short = serve("--listen 127.0.0.1:0 --token-secret hunter2");
    short.failed_with(2, &["at least 32 bytes"]);
    assert!(!short.stderr.contains("hunter2"));
}

#[test]
fn players_with_tokens_do_not_count_against_their_address() {
    over_both(|transport| {
        let limits =
            "--limit-loopback --max-connections-per-address 4 --max-handshakes-per-address 4";
        let server = Server::start(&format!("--game swarm --token-secret {SECRET} {limits}"))
            .over(transport);
        block_on(async {
            let (dialer, mut players) = (server.own_dialer(), Vec::new());
            for number in 0..6 {
                let token = JoinToken::new(&token(SECRET, |it| it.sub = number.to_string()));
                players.push(enter(&dialer, |it| it.token = Some(token)).await.unwrap());
            }
        });
        for _ in 0..4 {
            assert_has(&present(&server, "forged", None).unwrap_err(), "not a signed JWT");
        }
        assert!(block_on(Raw::connect(&server)).is_none());
        assert_eq!(server.metric("gavel_joins_total"), 6.0);
    });
}
