//! Match results reach the file and the webhook.

use std::{
    fs,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU16, Ordering::Relaxed},
    },
};

use ring::hmac;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Mock, Server, eventually, journals, write_brief};

const SECRET: &str = "a-webhook-secret-of-some-length";

#[test]
fn a_signed_result_is_posted_with_one_id_until_it_is_taken_even_across_a_crash() {
    let (folder, status) = (TempDir::new().unwrap(), Arc::new(AtomicU16::new(500)));
    let answer = status.clone();
    let backend = Mock::start(move |_, _| Some((answer.load(Relaxed), String::new())));
    write_brief(folder.path(), "kind = 'deathmatch'\ntime_limit = 0.5\nresults = 600");
    let url = format!("http://127.0.0.1:{}/hook?key=in-the-url", backend.port);
    let flags = format!("--game brief --data-dir . --webhook-url {url} --webhook-secret {SECRET}");
    let server = Server::start_in(folder.path(), &flags);
    let _bots = server.staying_bots(1);
    backend.await_requests("POST /hook?key=in-the-url", 2);

    let mut server = server.restart("KILL", folder.path(), &flags);
    server.process.await_line(|it| it.contains("status 500"));
    status.store(204, Relaxed);
    server.await_metric(r#"gavel_webhook_posts_total{result="delivered"}"#, |count| count == 1.0);
    let log = server.process.stop_with("INT").stderr;
    assert!(!log.contains(SECRET) && !log.contains("in-the-url"));

    let file = fs::read_to_string(folder.path().join("results.jsonl")).unwrap();
    let result: Value = serde_json::from_str(&file).unwrap();
    assert_eq!((&result["game"], &result["players"][0]["bot"]), (&"brief".into(), &false.into()));
    let key = hmac::Key::new(hmac::HMAC_SHA256, SECRET.as_bytes());
    for post in backend.requests() {
        assert_eq!(
            (&*post.body, &result["id"]),
            (file.trim(), &post.headers["idempotency-key"].as_str().into())
        );
        let (time, signature) = post.headers["gavel-signature"][2..].split_once(",v1=").unwrap();
        let signed = format!("{time}.{}", post.body);
        hmac::verify(&key, signed.as_bytes(), &hex::decode(signature).unwrap()).unwrap();
    }
    assert_eq!(fs::read_dir(folder.path().join("outbox")).unwrap().count(), 0);
}

#[test]
fn a_result_that_is_refused_holds_up_no_other() {
    let folder = TempDir::new().unwrap();
    let first = OnceLock::new();
    let backend = Mock::start(move |it, _| {
        Some((if *first.get_or_init(|| it.body.clone()) == it.body { 500 } else { 200 }, "".into()))
    });
    write_brief(folder.path(), "kind = 'deathmatch'\ntime_limit = 0.2\nresults = 0.2");
    let hook = format!("--webhook-url http://127.0.0.1:{} --webhook-secret {SECRET}", backend.port);
    let server = Server::start_in(folder.path(), &format!("--game brief {hook}"));
    let _bots = server.staying_bots(1);
    server.await_metric(r#"gavel_webhook_posts_total{result="delivered"}"#, |count| count >= 3.0);
    let refused = backend.requests().remove(0).body;
    let is_retried = || backend.requests().iter().filter(|it| it.body == refused).count() > 1;
    assert!(eventually(|| is_retried().then_some(())).is_some());
}

#[test]
fn a_drain_waits_for_the_webhook_and_what_that_refuses_for_good_is_set_aside() {
    let (folder, status) = (TempDir::new().unwrap(), Arc::new(AtomicU16::new(503)));
    let answer = status.clone();
    let backend = Mock::start(move |_, _| Some((answer.load(Relaxed), String::new())));
    write_brief(folder.path(), "kind = 'deathmatch'\ntime_limit = 0.5\nresults = 0.2");
    let hook = format!("--webhook-url http://127.0.0.1:{} --webhook-secret {SECRET}", backend.port);
    let flags = format!("--game brief --data-dir . --drain-timeout 3600 {hook}");
    let mut server = Server::start_in(folder.path(), &flags);
    let _bots = server.staying_bots(1);
    server.await_metric("gavel_webhook_waiting", |count| count >= 1.0);

    server.process.signal("TERM");
    server.process.await_line(|it| it.contains("closed a room"));
    backend.await_requests("POST /", backend.requests().len() + 1);
    status.store(410, Relaxed);
    assert!(server.process.wait().exited(0).stderr.contains("refused a result for good"));
    let count = |name| fs::read_dir(folder.path().join(name)).unwrap().count();
    let file = fs::read_to_string(folder.path().join("results.jsonl")).unwrap();
    assert_eq!((count("outbox"), count("outbox-refused")), (0, file.lines().count()));
}

#[test]
fn matches_after_a_restore_to_an_older_state_have_results_of_their_own() {
    let (folder, flags) = (TempDir::new().unwrap(), "--game brief --data-dir .");
    write_brief(folder.path(), "kind = 'deathmatch'\ntime_limit = 0.3\nresults = 0.2");
    let server = Server::start_in(folder.path(), flags);
    let _bots = server.staying_bots(1);
    let old = eventually(|| fs::read(journals(folder.path(), "finished").last()?).ok()).unwrap();
    let ended = server.metric("gavel_matches_total");
    server.await_metric("gavel_matches_total", |count| count >= ended + 3.0);
    server.process.signal("STOP");
    // As a power cut might leave it: an earlier match, without its last records.
    journals(folder.path(), "running").iter().for_each(|it| fs::remove_file(it).unwrap());
    fs::write(folder.path().join("journals/running/old.gavel"), &old[..old.len() - 40]).unwrap();
    let results = || fs::read_to_string(folder.path().join("results.jsonl")).unwrap();
    let before = results().lines().count();

    let server = server.restart("KILL", folder.path(), flags);
    server.await_metric("gavel_matches_total", |count| count >= 2.0);
    server.process.stop_with("INT").exited(0);
    let number = |line: &str| serde_json::from_str::<Value>(line).unwrap()["number"].as_u64();
    let numbers: Vec<_> = results().lines().map(number).collect();
    assert!(numbers[before] <= numbers[before - 1] && numbers[before] > Some(1), "{numbers:?}");
}
