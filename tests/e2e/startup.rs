//! A server that cannot start says why, once.

use std::{
    fs,
    net::{TcpListener, UdpSocket},
};

use crate::{
    certificates::write_identity,
    support::{ANY_PORTS, gavel},
};

#[test]
fn a_port_in_use_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let (udp, tcp) = (udp.local_addr().unwrap().to_string(), tcp.local_addr().unwrap().to_string());
    for command in ["serve", "demo"] {
        gavel(folder.path(), &format!("{command} --listen {udp} --http 127.0.0.1:0"))
            .failed_with(1, &["QUIC", &udp, "already in use", "--listen"]);
        gavel(folder.path(), &format!("{command} --listen 127.0.0.1:0 --http {tcp}"))
            .failed_with(1, &["HTTP", &tcp, "already in use", "--http"]);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn each_bad_file_or_combination_has_one_message() {
    let folder = tempfile::tempdir().unwrap();
    write_identity(folder.path(), "a", "localhost");
    write_identity(folder.path(), "b", "localhost");
    for (flags, status, parts) in [
        ("--cert gone.crt --key a.key", 1, ["cannot read the certificate", "gone.crt"]),
        ("--cert a.crt --key gone.key", 1, ["cannot read the private key", "gone.key"]),
        ("--cert a.key --key a.crt", 1, ["no unencrypted PEM certificate", "a.key"]),
        ("--cert a.crt --key b.key", 1, ["b.key", "does not belong to"]),
        ("--data-dir a.crt/data", 1, ["cannot write to the data folder", "a.crt/data"]),
        ("--game arenna", 1, ["arenna", "arena"]),
        ("--map gone.toml", 1, ["cannot read", "gone.toml"]),
        ("--cert a.crt", 2, ["--key", "together"]),
        ("--tick-rate 30 --send-rate 31", 2, ["send rate", "30 Hz, not 31"]),
        ("--config gone.toml", 2, ["cannot read the settings", "gone.toml"]),
    ] {
        gavel(folder.path(), &format!("serve {ANY_PORTS} {flags}")).failed_with(status, &parts);
    }
}

#[test]
fn with_json_logs_the_message_is_json_too() {
    let folder = tempfile::tempdir().unwrap();
    let ended = gavel(folder.path(), &format!("serve {ANY_PORTS} --log-format json --game gone"));
    let line: serde_json::Value = serde_json::from_str(&ended.exited(1).stderr).unwrap();
    assert_eq!(line["level"], "ERROR");
}
