//! Two players take `coop` from its spawns to its end. They shoot any enemy that they see.

use gavel_client_sim::{ClientCore, Story};
use gavel_protocol::{BlockerKind, MatchStage, Refusal, TeamId, Winner};
use gavel_sim::defs::Verb;
use gavel_testkit::room_flag;

use crate::support::{Player, Server, block_on_steps};

fn story(core: &ClientCore) -> &Story {
    core.story().unwrap()
}

fn is_in(stage: MatchStage, core: &ClientCore) -> bool {
    core.match_status().is_some_and(|it| it.stage == stage)
}

fn is_on_the_tower(core: &ClientCore) -> bool {
    core.character().unwrap().position().y > 6.15
}

async fn start(player: &mut Player) {
    let is_playing = |it: &ClientCore| it.predicted().is_some_and(|me| me.is_alive());
    player.until("play", |it| is_in(MatchStage::Play, it) && is_playing(it)).await;
}

async fn reply(player: &mut Player, choice: &str) -> Result<(), Refusal> {
    player.until(choice, |it| story(it).reply(choice).is_some()).await;
    player.ask(story(player.core()).reply(choice).unwrap()).await
}

async fn solve(player: &mut Player, prop: &str, places: &[usize]) {
    player.ask_of(Verb::UsePuzzle, prop).await.unwrap();
    player.until("the puzzle", |it| story(it).puzzle.is_some()).await;
    player.ask(story(player.core()).guess(places).unwrap()).await.unwrap();
    player.until("its end", |it| story(it).puzzle.is_none()).await;
}

async fn skip_cutscene(player: &mut Player) {
    player.until("a cutscene", |it| story(it).cutscene.is_some()).await;
    player.ask(Verb::SkipCutscene.intent()).await.unwrap();
    player.until("its end", |it| story(it).cutscene.is_none()).await;
}

async fn beat_the_watch(player: &mut Player) {
    player
        .until("the wave's end", |it| {
            room_flag(it.room_state().unwrap(), it.rules().unwrap(), "watch_beaten") == Some(1)
        })
        .await;
}

async fn see_the_win(player: &mut Player) {
    player.until("the results", |it| is_in(MatchStage::Results, it)).await;
    assert_eq!(player.core().match_status().unwrap().winner, Some(Winner::Team(TeamId(0))));
    assert!(player.enemy_deaths() >= 6, "the whole wave fell");
    let stats = player.core().stats();
    assert_eq!((stats.decode_errors, stats.state_mismatches), (0, 0));
}

/// Talks to the guard, fetches the key, and rings the bell.
async fn ann(mut ann: Player) {
    start(&mut ann).await;
    ann.walk(&[[2.0, -7.5]]).await;
    ann.ask_of(Verb::StartDialogue, "guard").await.unwrap();
    let locked = reply(&mut ann, "shove").await.unwrap_err().blockers.remove(0);
    let term = &locked.terms[0];
    assert_eq!(
        (locked.badge.unwrap().to_string(), term.have, term.want),
        ("STRENGTH".into(), 6.0, 8.0)
    );
    reply(&mut ann, "watchword").await.unwrap();
    skip_cutscene(&mut ann).await;

    ann.walk(&[[0.0, -8.0], [0.0, -13.0], [13.0, -17.0], [13.0, -28.0]]).await;
    solve(&mut ann, "strongbox", &[4, 1, 3]).await;
    ann.walk(&[[12.0, -18.0], [8.0, -18.0], [8.0, -31.0], [2.8, -36.3]]).await;
    ann.hear("on the lift").await;
    ann.ask_of(Verb::Interact, "winch").await.unwrap();
    ann.walk(&[[0.5, -36.5]]).await;
    beat_the_watch(&mut ann).await;
    ann.ask_of(Verb::Interact, "lift").await.unwrap();
    ann.until("the top", is_on_the_tower).await;
    ann.walk(&[[0.0, -42.5]]).await;
    ann.ask_of(Verb::Hold, "bell").await.unwrap();
    skip_cutscene(&mut ann).await;
    see_the_win(&mut ann).await;
}

/// Learns the watchword, hides, and waits on the lift.
async fn bob(mut bob: Player) {
    start(&mut bob).await;
    bob.walk(&[[-3.0, -3.0], [-10.0, -7.5]]).await;
    solve(&mut bob, "dial", &[1, 0, 3]).await;
    skip_cutscene(&mut bob).await;

    bob.walk(&[[0.0, -8.0], [0.0, -13.0], [-3.2, -17.5]]).await;
    bob.ask_of(Verb::Hide, "west_locker").await.unwrap();
    bob.ask(Verb::Unhide.intent()).await.unwrap();
    bob.walk(&[[-0.5, -36.5]]).await;
    let padlocked = bob.ask_of(Verb::Interact, "lift").await.unwrap_err();
    assert_eq!(padlocked.blockers[0].kind, BlockerKind::Condition);
    bob.say("on the lift");
    beat_the_watch(&mut bob).await;
    bob.until("the top", is_on_the_tower).await;
    skip_cutscene(&mut bob).await;
    see_the_win(&mut bob).await;
}

#[test]
fn two_players_play_coop_to_its_end() {
    let server = Server::start("--game coop");
    block_on_steps(async {
        let players = tokio::join!(Player::join(&server, "ann"), Player::join(&server, "bob"));
        tokio::join!(ann(players.0), bob(players.1));
    });
}
