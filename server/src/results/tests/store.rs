//! The store, with a fault at each of its steps.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tempfile::TempDir;

use super::*;
use crate::results::{Receipt, Submitted, commit_log::SPARE_BYTES, store::Store};

const IDS: [&str; 2] = ["ab-1", "ab-2"];

/// A store as one run of the server has it.
struct Run {
    store: Store,
    known: Vec<String>,
    queued: Vec<String>,
}

impl Run {
    fn start(data: &Path, disk: Arc<FaultyDisk>, max_bytes: u64) -> Self {
        let (store, known) = Store::open(disk, data, max_bytes).unwrap();
        store.commit_log.create(&[]).unwrap();
        Self { store, known, queued: Vec::new() }
    }

    /// On a sound disk, with its spares made.
    fn ready(data: &Path, max_bytes: u64) -> (Self, Arc<FaultyDisk>) {
        let disk = FaultyDisk::sound();
        let mut run = Self::start(data, disk.clone(), max_bytes);
        run.settle();
        (run, disk)
    }

    fn add(&mut self, id: &str, json: String) -> Receipt {
        let result = Submitted::new(id.to_owned(), json);
        self.store.add(result.clone(), true);
        result.receipt.clone()
    }

    fn work(&mut self) -> io::Result<()> {
        self.store.work(&mut |id| self.queued.push(id.to_owned()))
    }

    #[track_caller]
    fn settle(&mut self) {
        let is_settled = |_| self.work().is_ok() && self.store.unfinished().next().is_none();
        assert!((0..100).any(is_settled), "{:?}", self.work());
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Rotation {
    None,
    Move,
    MoveAway,
    Copytruncate,
    CopytruncateAway,
}

impl Rotation {
    const ALL: [Self; 5] =
        [Self::None, Self::Move, Self::MoveAway, Self::Copytruncate, Self::CopytruncateAway];

    /// To the server, a file that is moved away is one that is deleted.
    fn apply(self, data: &Path) {
        let is_away = matches!(self, Self::MoveAway | Self::CopytruncateAway);
        let to = data.join(if is_away { "away/results" } else { "results.jsonl.1" });
        let file = data.join("results.jsonl");
        fs::create_dir_all(data.join("away")).unwrap();
        match self {
            _ if !file.exists() => {}
            Self::None => {}
            Self::Move | Self::MoveAway => fs::rename(file, to).unwrap(),
            _ => fs::copy(&file, to).and_then(|_| fs::write(file, "")).unwrap(),
        }
    }
}

/// How often each of [`IDS`] is a whole line, wherever it was rotated to.
fn counts(data: &Path) -> [usize; 2] {
    let paths = [files(data, "results"), files(&data.join("away"), "")].concat();
    let texts: Vec<_> = paths.iter().map(|it| fs::read(it).unwrap()).collect();
    let lines = || texts.iter().flat_map(|it| it.split(|&byte| byte == b'\n'));
    IDS.map(|id| lines().filter(|it| *it == json(id).as_bytes()).count())
}

#[track_caller]
fn assert_whole(data: &Path, case: &str) {
    let text = fs::read_to_string(data.join("results.jsonl")).unwrap_or_default();
    let is_known = |line: &str| IDS.iter().any(|id| line == json(id) + "\n");
    assert!(text.split_inclusive('\n').all(is_known), "{case}: {text:?}");
    let waiting =
        files(&data.join("outbox"), "").into_iter().map(|it| fs::read_to_string(it).unwrap());
    assert_eq!(Vec::from_iter(waiting), IDS.map(json), "{case}");
}

/// Runs `case` with each number of steps, until it says that there were not so many.
fn at_every_step(mut case: impl FnMut(usize) -> bool) {
    let steps = (0..).take_while(|&at| case(at)).count();
    assert!(steps > 30, "{steps}");
}

#[test]
fn a_step_that_fails_is_done_again_and_nothing_is_done_twice() {
    for (kind, times) in [(ErrorKind::StorageFull, 1), (ErrorKind::Other, 2), (ErrorKind::Other, 9)]
    {
        at_every_step(|at| {
            let (data, has_failed) = (TempDir::new().unwrap(), Arc::new(AtomicBool::new(false)));
            let (mut run, disk) = Run::ready(data.path(), 1 << 30);
            let (mut steps, flag) = (0.., has_failed.clone());
            disk.follow(move |_| {
                let fails = (at..at + times).contains(&steps.next()?);
                flag.fetch_or(fails, Relaxed);
                fails.then_some(kind)
            });
            let receipts = IDS.map(|id| run.add(id, json(id)));
            run.settle();
            let case = format!("{times} of {kind} from step {at}");
            run.queued.sort();
            assert!(receipts.iter().all(Receipt::is_durable) && run.queued == IDS, "{case}");
            assert_eq!(counts(data.path()), [1, 1], "{case}");
            assert_whole(data.path(), &case);
            has_failed.load(Relaxed)
        });
    }
}

#[test]
fn a_crash_at_any_step_and_a_rotation_before_the_next_start_leave_each_result_once() {
    for rotation in Rotation::ALL {
        at_every_step(|at| {
            let (data, fatal) = (TempDir::new().unwrap(), Arc::new(Mutex::new(None)));
            let (mut run, disk) = Run::ready(data.path(), 1 << 30);
            let (mut steps, noted) = (0.., fatal.clone());
            disk.follow(move |step| {
                (steps.next()? >= at).then_some(())?;
                let is_note = matches!(step, Step::Rename(to) if to.ends_with("ab-1.written-b007") || to.ends_with("ab-2.written-b007"));
                noted.lock().unwrap().get_or_insert(is_note);
                Some(ErrorKind::Other)
            });
            let receipts = IDS.map(|id| run.add(id, json(id)));
            let _ = run.work();
            rotation.apply(data.path());

            let case = format!("{rotation:?} after step {at}");
            let mut next = Run::start(data.path(), FaultyDisk::sound(), 1 << 30);
            for (id, receipt) in IDS.into_iter().zip(receipts) {
                if !next.known.iter().any(|it| it == id) {
                    assert!(
                        !receipt.is_durable() && run.queued.iter().all(|it| it != id),
                        "{case}"
                    );
                    next.add(id, json(id));
                }
            }
            next.settle();
            assert_whole(data.path(), &case);
            let fatal = *fatal.lock().unwrap();
            // Nothing that the server can reach then shows whether the line was written.
            if fatal == Some(true) && rotation == Rotation::CopytruncateAway {
                assert!(matches!(counts(data.path()), [2, 1] | [1, 2]), "{case}");
            } else {
                assert_eq!(counts(data.path()), [1, 1], "{case}");
            }
            fatal.is_some()
        });
    }
}

#[test]
fn a_rotation_at_any_step_leaves_each_result_once() {
    for rotation in [Rotation::MoveAway, Rotation::CopytruncateAway] {
        at_every_step(|at| {
            let data = TempDir::new().unwrap();
            let (mut run, disk) = Run::ready(data.path(), 1 << 30);
            let (mut steps, path) = (0.., data.path().to_owned());
            disk.follow(move |_| {
                (steps.next()? == at).then(|| rotation.apply(&path));
                None
            });
            let _receipts = IDS.map(|id| run.add(id, json(id)));
            run.settle();
            assert_eq!(counts(data.path()), [1, 1], "{rotation:?} at step {at}");
            data.path().join("away").exists()
        });
    }
}

#[test]
fn nobody_hears_of_a_result_until_its_file_and_its_folder_are_synced() {
    for unsynced in ["ab-1.unwritten.unqueued", "ended"] {
        let data = TempDir::new().unwrap();
        let (mut run, disk) = Run::ready(data.path(), 1 << 30);
        disk.follow(move |it| {
            matches!(it, Step::Sync(it) if it.ends_with(unsynced)).then_some(ErrorKind::Other)
        });
        let receipt = run.add("ab-1", json("ab-1"));
        assert!(run.work().is_err() && run.work().is_err() && !receipt.is_durable());
        assert!(written(data.path()).is_empty() && !data.path().join("outbox").exists());
    }
}

#[test]
fn on_a_full_disk_results_are_committed_and_queued_and_their_lines_follow() {
    let data = TempDir::new().unwrap();
    let (mut run, disk) = Run::ready(data.path(), 1 << 30);
    disk.follow(|it| {
        matches!(it, Step::Write { grows: 1.., .. }).then_some(ErrorKind::StorageFull)
    });
    let receipts = IDS.map(|id| run.add(id, json(id)));
    assert!(run.work().is_err() && receipts.iter().all(Receipt::is_durable));
    assert!(run.queued == IDS && written(data.path()).is_empty());
    disk.follow(|_| None);
    run.settle();
    assert_eq!(written(data.path()), lines_of(&IDS));
    let spares = files(&data.path().join("ended"), "spare");
    assert!(spares.iter().all(|it| it.metadata().unwrap().len() == SPARE_BYTES as u64));
}

#[test]
fn the_file_and_the_outbox_do_not_wait_for_each_other() {
    for broken in ["outbox", "results.jsonl"] {
        let data = TempDir::new().unwrap();
        let (path, (mut run, _)) = (data.path().join(broken), Run::ready(data.path(), 1 << 30));
        let is_outbox = broken == "outbox";
        if is_outbox { fs::write(&path, "") } else { fs::create_dir(&path) }.unwrap();
        let _receipts = IDS.map(|id| run.add(id, json(id)));
        assert!(run.work().is_err());
        assert!(if is_outbox { written(data.path()) == lines_of(&IDS) } else { run.queued == IDS });
        fs::remove_file(&path).or_else(|_| fs::remove_dir(&path)).unwrap();
        Run::start(data.path(), FaultyDisk::sound(), 1 << 30).settle();
        assert_eq!(counts(data.path()), [1, 1]);
        assert_whole(data.path(), broken);
    }
}

#[test]
fn a_power_cut_costs_no_committed_result_and_makes_none_of_half_a_file() {
    let whole = lines_of(&IDS).into_bytes();
    for (length, zeros) in [(0, 0), (0, 90), (5, 0), (whole.len() - 9, 9), (whole.len(), 0)] {
        let data = TempDir::new().unwrap();
        let (mut run, disk) = Run::ready(data.path(), 1 << 30);
        let mut is_off = false;
        disk.follow(move |it| {
            is_off |= matches!(it, Step::Sync(it) if it.ends_with("results.jsonl"));
            is_off.then_some(ErrorKind::Other)
        });
        let _receipts = IDS.map(|id| run.add(id, json(id)));
        assert!(run.work().is_err());
        let left = [&whole[..length], &vec![0; zeros]].concat();
        fs::write(data.path().join("results.jsonl"), left).unwrap();
        let half = [&json("ab-3").as_bytes()[..30], &[0xff; 9], br#""}]}"#].concat();
        fs::write(data.path().join("ended/ab-3.unwritten"), half).unwrap();

        let disk = Arc::new(FaultyDisk { plan: Mutex::new(Box::new(|_| None)), boot_id: "0ff" });
        let mut next = Run::start(data.path(), disk, 1 << 30);
        next.settle();
        assert_eq!((counts(data.path()), next.known.len()), ([1, 1], 2), "{length}");
        assert_whole(data.path(), &format!("{length} bytes"));
    }
}

#[test]
fn a_torn_last_line_is_mended_at_the_start() {
    let (whole, first) = (lines_of(&IDS), lines_of(&IDS[..1]));
    for torn in [
        whole.trim_end().to_owned(),
        whole[..first.len() + 30].to_owned(),
        format!("{whole}{}", &first[..30]),
        format!("{whole}{{\"version\":1,\"id\":\"unknown-1\",\"ro"),
        format!("{whole}\0\0\0"),
    ] {
        let data = TempDir::new().unwrap();
        let (mut run, _) = Run::ready(data.path(), 1 << 30);
        let _receipts = IDS.map(|id| run.add(id, json(id)));
        run.settle();
        fs::write(data.path().join("results.jsonl"), &torn).unwrap();
        let (next, _) = Run::ready(data.path(), 1 << 30);
        assert_eq!((written(data.path()), next.queued.len()), (whole.clone(), 0), "{torn:?}");
    }
}

#[test]
fn the_file_is_rotated_at_its_share_of_the_limit_and_only_the_oldest_are_deleted() {
    let (data, line) = (TempDir::new().unwrap(), json("ab-10").len() as u64 + 1);
    let (mut run, _) = Run::ready(data.path(), 8 * 2 * line);
    fs::write(data.path().join("results-2026.jsonl"), "").unwrap();
    let ids = Vec::from_iter((10..40).map(|it| format!("ab-{it}")));
    ids.iter().for_each(|id| drop(run.add(id, json(id))));
    run.settle();
    assert_eq!(written(data.path()), lines_of(&Vec::from_iter(ids[14..].iter().map(|it| &**it))));
    assert_eq!(files(data.path(), "results").len(), 8 + 1);
}

#[test]
fn a_limit_on_file_size_rotates_the_file_and_a_result_beyond_it_holds_up_no_other() {
    let (data, limit) = (TempDir::new().unwrap(), json("ab-1").len() as u64 * 3 / 2);
    let disk = FaultyDisk::new(move |it| {
        matches!(it, Step::Write { length, .. } if length > limit)
            .then_some(ErrorKind::FileTooLarge)
    });
    let mut run = Run::start(data.path(), disk, 1 << 30);
    let huge = run.add("ab-0", json("ab-0").replace("won", &"o".repeat(999)));
    let _receipts = IDS.map(|id| run.add(id, json(id)));
    assert!((0..3).all(|_| run.work().is_err()) && !huge.is_durable());
    assert_eq!((written(data.path()), files(data.path(), "results").len()), (lines_of(&IDS), 2));
}
