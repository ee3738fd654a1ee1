//! The pages that teach, followed to the letter: their files are written, and their commands run.

use std::fs;

use crate::support::{ANY_PORTS, Process, command, gavel};

/// A `toml` block begins `# PATH`, and is added to that file. A `console` block is one command
/// and all that it prints, but for the demo's, which differs from run to run. An `sh` block
/// builds or plays, and is skipped. Returns the subcommands that it ran.
fn follow(page: &str) -> Vec<String> {
    let (folder, page) = (tempfile::tempdir().unwrap(), page.replace("\r\n", "\n"));
    let mut commands = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, block) = block.split_once('\n').unwrap();
        let (first, rest) = block.split_once('\n').unwrap();
        if language == "sh" {
            continue;
        }
        if language == "toml" {
            let path = folder.path().join(first.strip_prefix("# ").unwrap());
            let so_far = fs::read_to_string(&path).unwrap_or_default();
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, so_far + block).unwrap();
            continue;
        }
        let args = first.strip_prefix("$ gavel ").unwrap();
        commands.push(args.split(' ').next().unwrap().to_owned());
        if args.starts_with("demo") {
            let args = format!("{args} {ANY_PORTS}");
            let mut demo = Process::start(&mut command(folder.path(), &args));
            demo.await_line(|line| line.contains(" witch] used poison_cloud"));
            demo.stop_with("INT").exited(0);
        } else {
            assert_eq!(gavel(folder.path(), args).exited(0).stdout, rest, "gavel {args}");
        }
    }
    commands
}

#[test]
fn every_command_prints_what_the_tutorial_shows() {
    let commands = follow(include_str!("../../docs/designer/tutorial.md"));
    assert_eq!(commands, ["init", "check", "test", "demo"]);
}

#[test]
fn every_command_prints_what_getting_started_shows() {
    assert_eq!(follow(include_str!("../../docs/getting-started.md")), ["check", "test"]);
}
