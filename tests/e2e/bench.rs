//! `gavel bench`. No figure that depends on the machine's speed is judged.

use std::fs;

use crate::support::{Process, assert_has, command, gavel};

const BRIEF: &str = "bench --duration 1 --warm-up 0";

#[test]
fn it_measures_rooms_and_a_peer_beside_them() {
    let folder = tempfile::tempdir().unwrap();
    let peer = r#"echo warming up; echo "{\"cpu_ms_per_tick\": $1.$2}""#;
    fs::write(folder.path().join("peer"), peer).unwrap();
    let mut command = command(folder.path(), &format!("{BRIEF} --players 3 --rooms 1,2 --json"));
    let ended = Process::start(command.args(["--peer", "mock=/bin/sh peer"])).wait();
    assert_has(&ended.exited(0).stderr, "payload kB/s");

    let report = ended.json();
    let [one, peer, two] = &report["rows"].as_array().unwrap()[..] else { panic!("{report}") };
    for (row, rooms) in [(one, 1), (two, 2)] {
        let number = |key: &str| row[key].as_f64().unwrap_or_else(|| panic!("no {key}: {row}"));
        assert_eq!((&row["rooms"], &row["bots_passed"]), (&rooms.into(), &true.into()));
        assert!(0.0 < number("payload_bytes_per_client_s"), "{row}");
        assert!(number("payload_bytes_per_client_s") < number("udp_bytes_per_client_s"), "{row}");
        assert!(0.0 < number("tick_p50_ms") && number("tick_p50_ms") <= number("tick_p99_ms"));
        assert_eq!(row["joined"], 3 * rooms);
        assert!(number("resident_mib") > 1.0, "{row}");
    }
    assert_eq!((&peer["program"], &peer["cpu_ms_per_tick"]), (&"mock".into(), &3.1.into()));
    let ratio = one["cpu_ms_per_tick"].as_f64().unwrap() / 3.1;
    assert!((peer["gavel_cpu_ratio"].as_f64().unwrap() - ratio).abs() < 1e-9);
}

#[test]
fn a_server_that_does_not_start_is_quoted() {
    let folder = tempfile::tempdir().unwrap();
    let ended = gavel(folder.path(), &format!("{BRIEF} -- --send-rate 99"));
    assert_has(&ended.exited(2).stderr, "the send rate must be");
}
