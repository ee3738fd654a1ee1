//! `gavel bots --class`.

use crate::support::Server;

#[test]
fn bots_play_the_class_named_or_are_told_the_choices() {
    let server = Server::start("--game swarm");
    server.bots("--count 2 --duration 1 --class walker").wait().played(2);
    let refused = server.bots("--count 2 --duration 1 --class runner").wait();
    refused.lost("failed", 2, "\"runner\" is not one of walker");
}
