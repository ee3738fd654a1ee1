//! Choosing a gating table.

use std::fs;

use crate::support::{ANY_PORTS, Server, gavel};

#[test]
fn a_room_plays_by_the_table_from_its_flag_variable_or_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.toml"), "version = 1\ntable = 'easy'").unwrap();
    for (flags, variable, table) in [
        ("", None, "default"),
        ("--config s.toml", None, "easy"),
        ("--config s.toml", Some(("GAVEL_TABLE", "hardcore")), "hardcore"),
        ("--table easy", Some(("GAVEL_TABLE", "hardcore")), "easy"),
    ] {
        let server = Server::from_command(Server::command(folder.path(), flags).envs(variable));
        assert_eq!(server.info()["table"], table);
    }
}

#[test]
fn explain_asks_the_table_named_and_a_wrong_name_is_bad_usage() {
    let folder = tempfile::tempdir().unwrap();
    for (table, sprint, jump) in
        [("default", false, true), ("easy", true, true), ("hardcore", false, false)]
    {
        for (action, permitted) in [("Sprint", sprint), ("Jump", jump)] {
            let args =
                format!("explain Action.Move.{action} --state Injured --table {table} --json");
            assert_eq!(gavel(folder.path(), &args).json()["permitted"], permitted, "{args}");
        }
    }
    for command in
        ["explain Action.Move.Jump", &format!("serve {ANY_PORTS}"), &format!("demo {ANY_PORTS}")]
    {
        gavel(folder.path(), &format!("{command} --table hardcor"))
            .failed_with(2, &["did you mean \"hardcore\""]);
    }
}
