//! Runs the target that `GAVEL_FUZZ` names under libFuzzer. With `GAVEL_FUZZ_SEEDS`, it first
//! writes that target's seeds to this folder.

#![no_main]

use std::{env, fs, path::Path, sync::LazyLock};

use gavel_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("GAVEL_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|it| it.name == name).expect("GAVEL_FUZZ names a target")
});

fn write_seeds() {
    let Some(folder) = env::var_os("GAVEL_FUZZ_SEEDS") else { return };
    for (number, seed) in (TARGET.seeds)().into_iter().enumerate() {
        fs::write(Path::new(&folder).join(format!("seed-{number}")), seed).expect("a folder");
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| {
    (TARGET.run)(bytes);
});
