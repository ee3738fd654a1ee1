//! [`Results`] with its threads, and a function for a webhook.

use std::{
    collections::HashSet,
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use super::*;
use crate::{
    metrics::Metrics,
    results::{KEPT_RESULTS, Results, outbox::Post, webhook::PostResult},
};

/// Only a hang takes so long.
const PATIENCE: Duration = Duration::from_secs(90);

fn open(data: &Path, disk: Arc<FaultyDisk>, post: Option<Post>) -> Results {
    Results::open_on(disk, data, post, 1 << 30, Metrics::new()).unwrap()
}

/// Also gives the id of each post as it begins.
fn backend(
    answer: impl Fn(&str) -> PostResult + Send + Sync + 'static,
) -> (Option<Post>, Receiver<String>) {
    let (tell, posts) = mpsc::channel();
    let post: Post = Arc::new(move |id, body| {
        let _ = tell.send(if body == json(id) { id.to_owned() } else { body.to_owned() });
        answer(id)
    });
    (Some(post), posts)
}

fn submit(results: &Results, id: &str) -> crate::results::Receipt {
    results.submit_json(id.to_owned(), json(id))
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "it never came to pass");
        thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn the_first_result_stands_whatever_becomes_of_the_file() {
    let (data, (post, posts)) = (TempDir::new().unwrap(), backend(|_| PostResult::Delivered));
    let again =
        |results: &Results| results.submit_json("ab-1".into(), json("ab-1").replace("won", "draw"));
    let results = open(data.path(), FaultyDisk::sound(), post.clone());
    drop((submit(&results, "ab-1"), again(&results)));
    wait_until(|| results.is_settled());
    assert_eq!((results.finish(false), written(data.path())), (0, lines_of(&["ab-1"])));
    fs::remove_file(data.path().join("results.jsonl")).unwrap();

    let results = open(data.path(), FaultyDisk::sound(), post);
    assert!(results.contains("ab-1") && !results.contains("ab-2") && again(&results).is_durable());
    assert_eq!((results.finish(false), written(data.path())), (0, String::new()));
    assert_eq!(Vec::from_iter(posts.try_iter()), ["ab-1"]);
}

#[test]
fn the_commit_log_is_bounded_but_keeps_what_a_journal_can_be_restored_to() {
    let data = TempDir::new().unwrap();
    let commit_log = data.path().join("ended");
    fs::create_dir(&commit_log).unwrap();
    for number in 0..2 * KEPT_RESULTS {
        let file = File::create(commit_log.join(format!("ab-{number}.json"))).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + Duration::from_secs(number as u64)).unwrap();
    }
    let prune_with = |restorable| {
        let results = open(data.path(), FaultyDisk::sound(), None);
        results.prune(|| restorable);
        results.finish(false);
        files(&commit_log, "ab-").len()
    };
    assert_eq!(prune_with(Err(ErrorKind::Other.into())), 2 * KEPT_RESULTS);
    assert_eq!(prune_with(Ok(HashSet::from(["ab-7".to_owned()]))), KEPT_RESULTS + 1);
    let results = open(data.path(), FaultyDisk::sound(), None);
    assert_eq!(["ab-7", "ab-8", "ab-1024"].map(|it| results.contains(it)), [true, false, true]);
    results.finish(false);
}

#[test]
fn dozens_that_hang_or_are_refused_delay_no_other() {
    let (data, gate) = (TempDir::new().unwrap(), Arc::new(Mutex::new(())));
    let (shut, same_gate) = (gate.lock().unwrap(), gate.clone());
    let (post, posts) = backend(move |id| match &id[..2] {
        "aa" => same_gate.lock().map(|_| PostResult::Delivered).unwrap(),
        "bb" => PostResult::Refused("status 410".into()),
        _ => PostResult::Delivered,
    });
    let results = open(data.path(), FaultyDisk::sound(), post);
    for id in ["aa", "bb"].iter().flat_map(|run| (0..24).map(move |it| format!("{run}-{it}"))) {
        submit(&results, &id);
    }
    submit(&results, "cc-1");
    let next = |_| posts.recv_timeout(PATIENCE).unwrap();
    assert_eq!(HashSet::<String>::from_iter((0..49).map(next)).len(), 49);
    assert!(!results.is_settled());
    drop(shut);
    wait_until(|| results.is_settled());
    assert_eq!((results.finish(false), posts.try_iter().count()), (0, 0));
    let count = |folder| files(&data.path().join(folder), "").len();
    assert_eq!((count("outbox"), count("outbox-refused")), (0, 24));

    // An operator sends one again.
    let (from, to) = ("outbox-refused/bb-3.json", "outbox/bb-3.json");
    fs::rename(data.path().join(from), data.path().join(to)).unwrap();
    let (post, posts) = backend(|_| PostResult::Delivered);
    let results = open(data.path(), FaultyDisk::sound(), post);
    wait_until(|| results.is_settled());
    assert_eq!((results.finish(false), Vec::from_iter(posts.try_iter())), (0, vec!["bb-3".into()]));
    assert_eq!(written(data.path()).lines().count(), 49);
}

#[test]
fn retry_after_outlasts_a_restart_but_not_the_data_folder() {
    let data = TempDir::new().unwrap();
    let (post, posts) =
        backend(|_| PostResult::Failed("status 503".into(), Some(Duration::from_secs(3000))));
    let results = open(data.path(), FaultyDisk::sound(), post.clone());
    submit(&results, "ab-1");
    posts.recv_timeout(PATIENCE).unwrap();
    let due = || data.path().join("outbox/ab-1.json").metadata().unwrap().modified().unwrap();
    wait_until(|| due().elapsed().is_err());
    assert_eq!(results.finish(false), 0);
    assert_eq!(open(data.path(), FaultyDisk::sound(), post.clone()).finish(false), 0);
    assert_eq!(posts.try_iter().count(), 0);
    assert_eq!(open(data.path(), FaultyDisk::sound(), post).finish(true), 1);
    assert_eq!(posts.try_iter().count(), 1);
}

#[test]
fn a_result_that_the_disk_never_takes_is_posted_only_at_the_end_or_else_counts_as_lost() {
    for (is_taken, lost) in [(Some(true), 0), (Some(false), 1), (None, 1)] {
        let (data, (tell, attempts)) = (TempDir::new().unwrap(), mpsc::channel());
        let disk = FaultyDisk::new(move |it| {
            let _ = matches!(it, Step::Rename(_)).then(|| tell.send(()))?;
            Some(ErrorKind::StorageFull)
        });
        let (post, posts) = backend(move |_| match is_taken {
            Some(true) => PostResult::Delivered,
            _ => PostResult::Failed("status 500".into(), None),
        });
        let results = open(data.path(), disk, post.filter(|_| is_taken.is_some()));
        let receipt = submit(&results, "ab-1");
        attempts.recv_timeout(PATIENCE).unwrap();
        assert!(!receipt.is_durable() && !results.is_settled() && posts.try_recv().is_err());
        assert_eq!(results.finish(false), lost);
        assert_eq!(posts.try_iter().count(), usize::from(is_taken.is_some()));
        let next = open(data.path(), FaultyDisk::sound(), None);
        assert_eq!((next.contains("ab-1"), next.finish(false)), (lost == 0, 0));
    }
}
