//! Embeds the browser client from `clients/web/dist/`, if it has been built.

use std::{
    env,
    error::Error,
    fmt::Write as _,
    fs::{self, File},
    io::Write as _,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use flate2::{Compression, write::GzEncoder};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

const BUNDLE: &str = "../clients/web/dist";

fn main() -> Result<(), Box<dyn Error>> {
    let (bundle, out) = (Path::new(BUNDLE), PathBuf::from(env::var("OUT_DIR")?));
    watch(bundle);
    let mut table = String::from("&[");
    if bundle.join("index.html").is_file() {
        let entries = WalkDir::new(bundle).follow_links(true).sort_by_file_name().into_iter();
        let shown = entries.filter_entry(|it| !it.file_name().to_string_lossy().starts_with('.'));
        for (index, entry) in shown.enumerate() {
            let entry = entry?;
            if entry.file_type().is_file() {
                writeln!(table, "{},", embed(entry.path(), index, &out)?)?;
            }
        }
    }
    Ok(fs::write(out.join("bundle.rs"), table + "]")?)
}

/// Cargo rebuilds every time while a watched path is missing, and `clients/web/` is too large and too busy
/// to watch instead. So a checkout gets an empty folder, dated before this build.
fn watch(bundle: &Path) {
    if !bundle.exists() && Path::new("../Cargo.toml").exists() {
        let _ = fs::create_dir_all(bundle)
            .and_then(|()| File::open(bundle))
            .and_then(|it| it.set_modified(SystemTime::now() - Duration::from_secs(3600)));
    }
    println!("cargo::rerun-if-changed={}", if bundle.exists() { BUNDLE } else { "build.rs" });
}

/// Writes a file's two forms to `out`, and returns the `Asset` that includes them.
fn embed(file: &Path, index: usize, out: &Path) -> Result<String, Box<dyn Error>> {
    let plain = fs::read(file)?;
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(&plain)?;
    let include = |form: &str, bytes: &[u8]| {
        fs::write(out.join(format!("{index}.{form}")), bytes)
            .map(|()| format!(r#"include_bytes!(concat!(env!("OUT_DIR"), "/{index}.{form}"))"#))
    };
    let path = file.strip_prefix(BUNDLE)?.to_string_lossy().replace('\\', "/");
    let etag = format!(r#"W/"{:016x}""#, xxh3_64(&plain));
    let (plain, gzip) = (include("plain", &plain)?, include("gzip", &gzip.finish()?)?);
    Ok(format!("Asset {{ path: {path:?}, etag: {etag:?}, plain: {plain}, gzip: {gzip} }}"))
}
