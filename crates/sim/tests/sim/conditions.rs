//! What a failed condition tells the player, and what a client learns of flags and items.

use gavel_protocol::{Blocker, Holder, ItemId, Text, Value, VariableId};
use gavel_sim::{Directive, PlayerState, RoomState, defs::ValueSource};
use gavel_testkit::{A, B};

use crate::kit::Kit;

const WORDS: &str = "flag.alarm = {}\nflag.met.personal = true\nflag.traitor.secret = true
item.coin.stack = 5";

fn blockers(requires: &str) -> Vec<Blocker> {
    let mut rig = Kit::ability(&format!("requires = {requires}"), WORDS).duel();
    rig.ask(A, rig.cast("it")).err().map_or(Vec::new(), |refusal| refusal.blockers)
}

/// The failing terms of a condition, or none if it holds.
fn terms(condition: &str) -> Option<String> {
    let blocker = blockers(&format!("{condition:?}")).pop()?;
    Some(blocker.terms.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
}

#[test]
fn a_failure_yields_every_failing_term_with_the_players_side_first() {
    for (condition, expected) in [
        ("health >= 120", "health 100, wants 120"),
        ("120 <= health", "health 100, wants 120"),
        ("health < max.health", "health 100, wants less than 100"),
        (
            "health > 120 && mana && item.coin",
            "health 100, wants more than 120; item.coin 0, wants 1",
        ),
        ("flag.alarm == 2 || tag.Invincible", "flag.alarm 0, wants 2; tag.Invincible 0, wants 1"),
        ("(mana || flag.met) && state.Crouching", "state.Crouching 0, wants 1"),
        (
            "!(phase.InGame || health == 100)",
            "phase.InGame 1, wants at most 0; health 100, wants anything but 100",
        ),
        ("health < 40%", "health 100, wants less than 40"),
        ("false", ""),
        ("!true", ""),
    ] {
        assert_eq!(terms(condition).as_deref(), Some(expected), "{condition}");
    }
}

#[test]
fn and_binds_tighter_than_or_and_not_tighter_than_both() {
    for condition in [
        "true || false && false",
        "!false && true",
        "!(false && true)",
        "!!mana",
        "flag.alarm > -1",
    ] {
        assert_eq!(terms(condition), None, "{condition}");
    }
    assert!(terms("(true || false) && false").is_some());
}

#[test]
fn each_requirement_is_a_blocker_with_its_own_keyed_words() {
    let found = blockers(
        r#"[{ condition = "item.coin", badge = "COIN" }, "true",
        { condition = "flag.met", reason = { key = "stranger", text = "Who?" } }]"#,
    );
    let words: Vec<_> = found.into_iter().map(|it| (it.badge, it.reason)).collect();
    let badge = Text::new("ability.it.requires.badge", "COIN");
    assert_eq!(words, [(Some(badge.into()), None), (None, Some(Text::new("stranger", "Who?")))]);
}

#[test]
fn a_flag_is_addressed_to_all_to_its_owner_or_to_nobody() {
    let mut rig = Kit::new(WORDS).duel();
    let [alarm, met, traitor] = [0, 1, 2].map(VariableId);
    let value = ValueSource::Fixed(Some(Value::Integer(7)));
    let set = |variable| Directive::SetVariable { player: Some(A), variable, value: value.clone() };
    let give = Directive::GiveItem { player: A, item: ItemId(0), count: 2 };
    rig.next.directives = vec![set(alarm), set(met), set(traitor), give];
    rig.run(1);
    let read = |room: &RoomState, flag, holder| room.variables().integer(flag, holder, &rig.rules);
    assert_eq!(read(rig.world.room_state(), traitor, Holder::Room), 7);
    for (player, own_values) in [(A, (7, 2)), (B, (0, 0))] {
        let (mut room, mut own) = (RoomState::default(), PlayerState::default());
        for notice in rig.world.notices().iter().filter(|it| it.audience.includes(player)) {
            room.apply_event(&notice.event);
            own.apply_event(&notice.event);
        }
        assert_eq!([alarm, traitor].map(|it| read(&room, it, Holder::Room)), [7, 0]);
        assert_eq!(Some(&own), rig.world.player_state(player));
        assert_eq!((read(&room, met, A.into()), own.count(ItemId(0))), own_values);
    }
}
