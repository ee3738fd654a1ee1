//! Importing and baking a generated map, against one with ten times the rooms.

mod support;

use std::{
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use gavel_ai::NavMesh;
use peak_alloc::PeakAlloc;

use self::support::{Spent, arena, import, load, rooms};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const GRIDS: [(i32, i32); 2] = [(4, 4), (16, 10)];

/// The time that it took, and the most bytes that it held at once.
fn import_and_bake(map: &Path) -> (Duration, usize) {
    HEAP.reset_peak_usage();
    let (before, start) = (HEAP.current_usage(), Instant::now());
    let game = load(&import(map, arena()));
    let mesh = black_box(NavMesh::bake(game.rules(), |_, _| {}));
    let taken = (start.elapsed(), HEAP.peak_usage() - before);
    assert!(mesh.polygons().count() > 0, "there is a floor");
    taken
}

fn growth(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut group = criterion.benchmark_group("import_and_bake");
    group.sampling_mode(SamplingMode::Flat);
    let [(small, small_peak), (large, large_peak)] = GRIDS.map(|(columns, rows)| {
        let map = folder.path().join(format!("{columns}x{rows}.map"));
        std::fs::write(&map, rooms(columns, rows)).expect("the folder can be written");
        let (mut spent, mut peak) = (Spent::default(), 0);
        group.bench_function(format!("{}_rooms", columns * rows), |bencher| {
            bencher.iter_custom(|runs| {
                let all = (0..runs).map(|_| import_and_bake(&map));
                let time = all.inspect(|&(_, bytes)| peak = peak.max(bytes)).map(|it| it.0).sum();
                spent.add(time, runs)
            });
        });
        (spent, peak as f64 / f64::from(1 << 20))
    });
    group.finish();
    large.print_ratio(&small, "time, large / small");
    if small_peak > 0.0 && large_peak > 0.0 {
        let ratio = large_peak / small_peak;
        println!(
            "peak heap, large / small: {large_peak:.1} MiB / {small_peak:.1} MiB = {ratio:.2}"
        );
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    targets = growth
}
criterion_main!(benches);
