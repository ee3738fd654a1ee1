//! The tutorial, followed to the letter: its files are written, and its commands are run.

use std::fs;

use crate::support::{ANY_PORTS, Process, command, gavel};

const PAGE: &str = include_str!("../../docs/designer/tutorial.md");

/// A `toml` block begins `# PATH`, and is added to that file. A `console` block is one command
/// and all that it prints, but for the demo's, which differs from run to run.
#[test]
fn every_command_prints_what_the_page_shows() {
    let (folder, page) = (tempfile::tempdir().unwrap(), PAGE.replace("\r\n", "\n"));
    let mut commands = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, block) = block.split_once('\n').unwrap();
        let (first, rest) = block.split_once('\n').unwrap();
        if language == "toml" {
            let path = folder.path().join(first.strip_prefix("# ").unwrap());
            let so_far = fs::read_to_string(&path).unwrap_or_default();
            fs::write(path, so_far + block).unwrap();
            continue;
        }
        let args = first.strip_prefix("$ gavel ").unwrap();
        commands.push(args.split(' ').next().unwrap());
        if args.starts_with("demo") {
            let args = format!("{args} {ANY_PORTS}");
            let mut demo = Process::start(&mut command(folder.path(), &args));
            demo.await_line(|line| line.contains(" witch] used poison_cloud"));
            demo.stop_with("INT").exited(0);
        } else {
            assert_eq!(gavel(folder.path(), args).exited(0).stdout, rest, "gavel {args}");
        }
    }
    assert_eq!(commands, ["init", "check", "test", "demo"]);
}
