//! Bans remove, keep out, and persist.

use std::fs;

use gavel_client_sim::ClientStatus;
use gavel_protocol::{Close, CloseReason, stream::JoinToken};
use tempfile::TempDir;

use crate::{
    support::{ANY_PORTS, Server, block_on, enter, gavel, over_both, play_until},
    tokens::{SECRET, token},
};

const FLAGS: &str = "--game swarm --admin-token open-sesame";

fn refusal(server: &Server, player: &str) -> Option<Close> {
    let token = JoinToken::new(&token(SECRET, |it| it.sub = player.into()));
    block_on(async { enter(&server.own_dialer(), |it| it.token = Some(token)).await.err() })
}

#[test]
fn a_banned_player_is_removed_and_stays_out_after_a_crash_until_the_ban_is_lifted() {
    over_both(|transport| {
        let (folder, flags) = (TempDir::new().unwrap(), format!("{FLAGS} --token-secret {SECRET}"));
        let server = Server::start_in(folder.path(), &flags).over(transport);
        let banned = Close::new(CloseReason::Banned, "Be nice.");
        block_on(async {
            let (dialer, token) = (server.own_dialer(), JoinToken::new(&token(SECRET, |_| {})));
            let mut client = enter(&dialer, |it| it.token = Some(token)).await.unwrap();
            let route = format!("POST rooms/main/players/{}/ban", client.core().player().unwrap());
            let answer = server.admin(&route, r#"{"reason": "Be nice."}"#).body;
            assert_eq!((&answer["ban"]["player"], &answer["removed"]), (&"ann".into(), &1.into()));
            play_until(&mut client, |it| *it.status() == ClientStatus::Closed(banned.clone()))
                .await;
        });
        let server = server.restart("KILL", folder.path(), &flags);
        assert_eq!((refusal(&server, "ann"), refusal(&server, "bob")), (Some(banned), None));
        assert_eq!(server.admin("DELETE bans/1", "").status, 200);
        assert_eq!(
            (server.admin("DELETE bans/1", "").status, refusal(&server, "ann")),
            (404, None)
        );
    });
}

#[test]
fn a_ban_of_an_address_holds_until_its_time_is_up() {
    over_both(|transport| {
        let server = Server::start(FLAGS).over(transport);
        let ban = |seconds| {
            server
                .admin("POST bans", &format!(r#"{{"address": "127.0.0.1", "seconds": {seconds}}}"#))
        };
        assert_eq!(ban(3600).status, 201);
        assert_eq!(refusal(&server, "ann").unwrap().reason, CloseReason::Banned);
        assert_eq!((ban(0).status, refusal(&server, "ann")), (201, None));
        assert_eq!(server.admin("POST bans", r#"{"address": "nowhere"}"#).status, 400);
    });
}

#[test]
fn a_list_that_cannot_be_read_stops_the_start_and_is_left_alone() {
    for (text, words) in [("{\"version\": 1, ", "EOF"), ("{\"version\": 2}", "version 2")] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("bans.json"), text).unwrap();
        gavel(folder.path(), &format!("serve {ANY_PORTS} {FLAGS} --data-dir ."))
            .failed_with(1, &["bans.json", words]);
        assert_eq!(fs::read_to_string(folder.path().join("bans.json")).unwrap(), text);
    }
}
