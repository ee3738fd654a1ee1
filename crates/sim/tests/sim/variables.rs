//! Variables and game events, as a mode uses them and as a reload carries them.

use gavel_protocol::{
    BlockerKind::*, EntityId, Event, GameEventId, Holder, MatchStage, PlayerId, TeamId, TextId,
    Tick, Value, VariableId,
};
use gavel_sim::{Audience, Directive, Match};
use gavel_testkit::{A, B, C, Rig};
use glam::{IVec3, Vec3};

use crate::{
    kit::Kit,
    reload::reload,
    scripted::{call, refusal, spawn, variable},
};

const ONE: Option<Value> = Some(Value::Integer(1));

fn trio(text: &str) -> Rig {
    Kit::new(text).scripted().trio()
}

/// Those that are not at their defaults.
fn stored(rig: &Rig) -> Vec<&str> {
    let all = rig.world.room_state().variables().iter();
    all.map(|(_, it, _)| rig.rules.variables().name(it)).collect()
}

fn set(game: &mut Match, name: &str, holder: impl Into<Holder>, value: Option<Value>) {
    game.set_variable(variable(game, name), holder, value).unwrap();
}

#[test]
fn each_type_takes_its_own_values_and_no_other() {
    let types = [
        ("flag", Value::Flag(true), Some(Value::Flag(false))),
        ("integer", Value::Integer(-3), Some(Value::Integer(0))),
        ("number", Value::Number(0.5), Some(Value::Number(0.0))),
        ("text", Value::Text(TextId(0)), None),
        ("position", Value::Position(IVec3::MAX), None),
        ("player", Value::Player(B), None),
        ("entity", Value::Entity(EntityId(5)), None),
        ("team", Value::Team(TeamId(1)), None),
        ("deadline", Value::Deadline(Tick(9)), None),
    ];
    let declared = types.map(|(it, ..)| format!("variable.{it}.type = '{it}'\n")).concat();
    call(&mut trio(&format!("text.hello = 'Hello'\n{declared}")), move |game| {
        for (name, own, default) in types {
            let it = variable(game, name);
            for (_, value, _) in types {
                assert_eq!(game.set_variable(it, Holder::Room, Some(value)).is_ok(), value == own);
            }
            assert_eq!(game.variable(it, Holder::Room), Some(own));
            set(game, name, Holder::Room, None);
            assert_eq!(game.variable(it, Holder::Room), default);
        }
        for (name, value, kind) in [
            ("number", Value::Number(f32::NAN), Target),
            ("text", Value::Text(TextId(1)), Unknown),
            ("team", Value::Team(TeamId(2)), Unknown),
        ] {
            assert_eq!(
                refusal(game.set_variable(variable(game, name), Holder::Room, Some(value))),
                kind
            );
        }
        assert_eq!(refusal(game.set_variable(VariableId(99), Holder::Room, None)), Unknown);
        game.set_flag(variable(game, "integer"), None, i32::MAX);
        assert_eq!(game.flag(variable(game, "integer"), Some(A)), 1 << 24);
    });
}

#[test]
fn each_is_held_only_by_its_kind_of_holder_and_only_by_one_that_is_there() {
    let kinds = ["room", "team", "player", "entity"];
    let declared = kinds.map(|it| format!("variable.{it} = {{ type = 'integer', on = '{it}' }}\n"));
    let mut rig = trio(&declared.concat());
    let holders = [Holder::Room, TeamId(1).into(), A.into(), rig.entity(A).into()];
    let absent = [TeamId(9).into(), PlayerId(9).into(), EntityId(999).into()];
    call(&mut rig, move |game| {
        for (name, own) in kinds.into_iter().zip(holders) {
            for holder in holders.into_iter().chain(absent) {
                assert_eq!(
                    game.set_variable(variable(game, name), holder, ONE).is_ok(),
                    holder == own
                );
            }
            set(game, name, own, ONE);
        }
    });
    assert_eq!(stored(&rig), kinds);
    assert_eq!(rig.count(|it| matches!(it, Event::VariableChanged { .. })), 4);
}

#[test]
fn each_lasts_for_its_lifetime_and_no_longer_than_its_holder() {
    let kit = Kit::new(
        "[variable]
        life = { type = 'integer', on = 'player', lifetime = 'life' }
        round = { type = 'integer', on = 'player', lifetime = 'round' }
        match = { type = 'integer', on = 'player' }
        pawn = { type = 'integer', on = 'entity' }",
    );
    let mut rig = kit.scripted().set("mode", "rounds = { pause = 0, respawn = true }").trio();
    let pawn = rig.entity(A);
    call(&mut rig, move |game| {
        ["life", "round", "match"].into_iter().for_each(|it| set(game, it, A, ONE));
        set(game, "pawn", pawn, ONE);
        game.kill(A).unwrap();
    });
    assert_eq!(stored(&rig), ["life", "round", "match", "pawn"]);
    call(&mut rig, |game| game.respawn_at(A, Vec3::ZERO, Default::default()).unwrap());
    assert_eq!(stored(&rig), ["round", "match"]);
    rig.leave(A);
    call(&mut rig, |game| game.end_round(gavel_protocol::Winner::Draw).unwrap());
    rig.run(2);
    assert_eq!(stored(&rig), ["match"]);
    rig.next.directives.push(Directive::SetStage(MatchStage::Play));
    rig.run(1);
    assert_eq!(stored(&rig), [""; 0]);
}

#[test]
fn a_room_holds_a_bounded_number_of_values() {
    let declared =
        (0..256).map(|it| format!("variable.v{it} = {{ type = 'integer', on = 'entity' }}\n"));
    let mut rig = trio(&format!("entity.it = {{}}\n{}", declared.collect::<String>()));
    call(&mut rig, |game| {
        let all = [(); 257].map(|()| spawn(game, "it", [9.0; 3]));
        for &holder in &all[1..] {
            (0..256).for_each(|it| game.set_variable(VariableId(it), holder, ONE).unwrap());
        }
        assert_eq!(refusal(game.set_variable(VariableId(0), all[0], ONE)), NotOwned);
        set(game, "v0", all[1], Some(Value::Integer(2)));
        game.remove(all[1]).unwrap();
        set(game, "v0", all[0], ONE);
    });
}

#[test]
fn an_action_changes_the_variables_of_a_player_who_has_no_pawn() {
    let vote = "variable.voted = { type = 'flag', on = 'player' }
        rule = [{ action = 'Action.Vote' }]
        action = [{ name = 'Action.Vote', outcomes = [{ var = 'voted' }] }]";
    let mut rig = Kit::new(vote).set("mode", "lobby = 60\nphases.lobby = 'InGame'").duel();
    rig.must(A, rig.action("Action.Vote"));
    assert_eq!((rig.stage(), stored(&rig)), (MatchStage::Lobby, vec!["voted"]));
}

#[test]
fn an_event_is_addressed_by_whom_it_is_about() {
    let audiences = ["all", "visible", "team", "owner", "server"];
    let declared =
        audiences.map(|it| format!("event.{it} = {{ audience = '{it}', fields.n = 'integer' }}\n"));
    let mut rig = trio(&declared.concat());
    let pawn = rig.entity(C);
    for about in [Holder::Player(C), pawn.into()] {
        call(&mut rig, move |game| {
            (0..5).for_each(|it| game.emit(GameEventId(it), about, &[ONE]).unwrap());
            let unfit = [&[Some(Value::Flag(true))][..], &[ONE, ONE]];
            assert_eq!(unfit.map(|it| refusal(game.emit(GameEventId(0), about, it))), [Target; 2]);
            assert_eq!(refusal(game.emit(GameEventId(5), about, &[])), Unknown);
        });
        let expected = [
            Audience::Everyone,
            Audience::Witnesses(pawn),
            Audience::Team(TeamId(0)),
            Audience::Only([Some(C), None]),
            Audience::Only([None; 2]),
        ];
        assert_eq!(rig.world.notices().iter().map(|it| it.audience).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_reload_carries_values_by_name_and_forgets_those_that_no_longer_fit() {
    let mut rig = trio(
        "text = { hello = 'Hello', bye = 'Bye' }
        entity.it = {}
        event.ping = {}
        [variable]
        kept.type = 'text'
        text_gone.type = 'text'
        renamed.type = 'integer'
        retyped.type = 'integer'
        moved.type = 'integer'
        holder_gone = { type = 'integer', on = 'entity' }",
    );
    call(&mut rig, |game| {
        set(game, "kept", Holder::Room, Some(Value::Text(TextId(1))));
        set(game, "text_gone", Holder::Room, Some(Value::Text(TextId(0))));
        ["renamed", "retyped", "moved"].into_iter().for_each(|it| set(game, it, Holder::Room, ONE));
        let it = spawn(game, "it", [9.0; 3]);
        set(game, "holder_gone", it, ONE);
    });
    let edited = "text.bye = 'Bye'
        event.pong = {}
        [variable]
        holder_gone = { type = 'integer', on = 'entity' }
        moved = { type = 'integer', on = 'player' }
        retyped.type = 'number'
        named_anew.type = 'integer'
        text_gone.type = 'text'
        kept.type = 'text'";
    reload(&mut rig, &Kit::new(edited).scripted().source());
    assert_eq!(stored(&rig), ["kept"]);
    let kept = call(&mut rig, |game| game.variable(variable(game, "kept"), Holder::Room));
    assert_eq!(kept, Some(Value::Text(TextId(0))));
}
