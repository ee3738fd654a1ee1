use std::{
    fs::{self, File},
    sync::mpsc,
    time::{Duration, SystemTime},
};

use gavel_journal::{GameData, RoomSpec, verify};
use gavel_protocol::PlayerId;
use gavel_protocol::TickRate;
use gavel_sim::{Join, Modes, Reload, TickInput, World};
use tempfile::TempDir;

use super::*;
use crate::{
    core::CoreConfig,
    metrics::Metrics,
    tests::{NullTransport, swarm},
};

/// A room of a person and a bot, and its journal.
struct Bench {
    folder: TempDir,
    io_worker: IoWorker,
    core: ServerCore,
    journal: Journal,
}

impl Bench {
    fn new(max_bytes: u64) -> Self {
        let (folder, (source, game)) = (TempDir::new().unwrap(), swarm(60));
        let data = Arc::new(GameData::new(Reload::new(&source, game.clone()), &game));
        let config = CoreConfig { fill: 2, ..CoreConfig::default() };
        let (mut world, mut input) = (World::new(game, 1), TickInput::default());
        input.joins.push(Join::new(PlayerId(9), "person"));
        world.step(&input);
        let core =
            ServerCore::new(world, config).unwrap().with_recovery_state(Default::default(), false);
        let journals = Journals {
            store: Arc::new(JournalStore::open(folder.path().into(), max_bytes).unwrap()),
            io_worker: IoWorker::start("test").unwrap(),
            metrics: Metrics::new(),
        };
        let header = Header::new(RoomSpec::new("main", "swarm"), 0, TickRate::DEFAULT);
        let journal = journals.begin(
            header,
            Recorder::new(data, core.world(), vec![], core.recovery().clone()),
            None,
        );
        Self { folder, io_worker: journals.io_worker, core, journal }
    }

    fn play(&mut self, seconds: u32, waits_for_disk: bool) {
        for _ in 0..seconds * 60 {
            self.core.tick(Duration::ZERO, &mut NullTransport);
            self.journal.record(&self.core);
            assert!(!waits_for_disk || self.io_worker.flush(Duration::from_secs(60)));
        }
    }

    /// Gives each file's ticks and gaps.
    fn finish(mut self) -> Vec<(u64, u64)> {
        self.journal.checkpoint(&self.core);
        self.journal.close(Some(End::Closed), None);
        assert!(self.io_worker.flush(Duration::from_secs(60)));
        let files = fs::read_dir(self.folder.path().join("finished")).unwrap();
        let files = files.map(|it| File::open(it.unwrap().path()).unwrap());
        files
            .map(|it| verify(it, &Modes::default()).unwrap())
            .map(|it| (it.ticks, it.gaps))
            .collect()
    }
}

#[test]
fn a_stalled_disk_raises_the_alarm_and_leaves_a_gap_but_never_holds_up_the_room() {
    let mut bench = Bench::new(1 << 30);
    let (release, stall) = mpsc::channel::<()>();
    bench.play(1, true);
    bench.io_worker.submit(move || _ = stall.recv());
    bench.play(14, false);
    assert!(bench.journal.shared.alarm.is_raised());
    assert_eq!(bench.journal.shared.backlog.load(Relaxed), MAX_BACKLOG);
    drop(release);
    bench.play(7, true);
    assert!(!bench.journal.shared.alarm.is_raised());
    // One second, the ten that waited, and the two after the next checkpoint.
    assert_eq!(bench.finish(), [(13 * 60, 1)]);
}

#[test]
fn the_alarm_of_a_room_that_is_empty_ends_too() {
    let mut bench = Bench::new(1 << 30);
    bench.core =
        ServerCore::new(World::new(bench.core.world().game().clone(), 1), CoreConfig::default())
            .unwrap();
    bench.play(1, true);
    bench.journal.shared.alarm.raise(&"the disk was full");
    bench.play(10, true);
    assert!(!bench.journal.shared.alarm.is_raised());
}

#[test]
fn a_long_match_goes_on_in_new_files_that_each_verify_alone() {
    let mut bench = Bench::new(1 << 30);
    bench.play(1, true);
    let store = JournalStore::open(bench.folder.path().into(), 0).unwrap();
    assert_eq!(
        (store.prune(), store.running().unwrap().len()),
        (1, 1),
        "a running one is never deleted"
    );
    assert_eq!(bench.finish(), [(60, 0)]);

    let mut bench = Bench::new(2);
    bench.play(25, true);
    let files = bench.finish();
    assert!(files.contains(&(5 * 60, 0)) && files.iter().all(|it| it.0 <= 600), "{files:?}");
}

#[test]
fn the_oldest_journals_go_first_and_no_other_file_is_touched() {
    let folder = TempDir::new().unwrap();
    let names = [
        "finished/b.gavel",
        "finished/notes",
        "set-aside/a.gavel",
        "running/c.gavel",
        "finished/d.gavel",
    ];
    for (age, name) in (0..).zip(names) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let file = File::create(path).unwrap();
        file.set_len(100).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(age)).unwrap();
    }
    JournalStore::open(folder.path().into(), 250).unwrap().prune();
    let kept = || names.map(|it| folder.path().join(it).exists());
    assert_eq!(kept(), [false, true, true, true, true]);

    // What is set aside makes way only for more of its kind.
    File::create(folder.path().join("set-aside/e.gavel")).unwrap().set_len(256 << 20).unwrap();
    JournalStore::open(folder.path().into(), 250).unwrap().prune();
    assert_eq!(kept(), [false, true, false, true, true]);
    assert!(folder.path().join("set-aside/e.gavel").exists());
}

#[test]
fn a_journal_that_is_deleted_is_written_again_whole_and_one_that_is_truncated_begins_anew() {
    let running =
        |bench: &Bench| JournalStore::open(bench.folder.path().into(), 0).unwrap().running();
    let mut bench = Bench::new(1 << 30);
    bench.play(1, true);
    let before = running(&bench).unwrap();
    fs::remove_dir_all(bench.folder.path()).unwrap();
    bench.play(1, true);
    assert_eq!(running(&bench).unwrap(), before);
    assert_eq!(bench.finish(), [(120, 0)]);

    let mut bench = Bench::new(1 << 30);
    bench.play(1, true);
    let file = running(&bench).unwrap().remove(0);
    File::create(&file).unwrap();
    fs::remove_file(file).unwrap();
    bench.play(1, true);
    assert!(bench.journal.shared.alarm.is_raised());
    bench.play(9, true);
    assert!(!bench.journal.shared.alarm.is_raised());
    assert_eq!(bench.finish(), [(60, 1)]);
}

#[test]
fn the_matches_that_a_running_journal_can_be_restored_to_are_known() {
    let mut bench = Bench::new(1 << 30);
    for id in ["ab-1", "cd-1"] {
        let mut recovery = bench.core.recovery().clone();
        recovery.match_id = id.to_owned();
        bench.core = bench.core.with_recovery_state(recovery, false);
        bench.play(1, true);
    }
    let ids = JournalStore::match_ids(bench.folder.path()).unwrap();
    assert!(ids.contains("ab-1") && ids.contains("cd-1"), "{ids:?}");
    let running = JournalStore::open(bench.folder.path().into(), 0).unwrap().running().unwrap();
    assert_eq!(JournalStore::room_of(&running[0]), Some("main"));
}
