//! What a newcomer runs first.

use std::fs;

use crate::support::{ANY_PORTS, Process, assert_has, command, gavel};

#[test]
fn the_demo_scrolls_a_feed_takes_more_bots_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let mut demo = Process::start(&mut command(folder.path(), &format!("demo {ANY_PORTS}")));
    let advice = demo.await_line(|line| line.contains("gavel bots"));
    let (_, advised) = advice.split_once("gavel ").unwrap();
    gavel(folder.path(), &format!("{advised} --count 1 --duration 1 --json")).played(1);
    for news in [" killed bot-", " respawned", " picked up "] {
        demo.await_line(|line| line.contains(news));
    }

    let ended = demo.stop_with("INT");
    assert_has(&ended.exited(0).stdout, "http://127.0.0.1:");
    assert!(!ended.stdout.contains("someone"), "{}", ended.stdout);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
