//! When each hook is called, and what its answer does.

use gavel_protocol::{BlockerKind, Event, MatchStage, Op, TeamId, Term, Winner, stream::Message};
use gavel_sim::{EndCause, defs::Verb};
use gavel_testkit::{A, B, C};

use crate::kit::*;

#[test]
fn a_match_tells_its_mode_of_each_step_in_order() {
    let mut rig = play(
        "function mode.on_match_start() print('start', #game.living()) end
        function mode.on_join(player) print('join', player.id, player.alive) end
        function mode.on_spawn(player) print('spawn', player.id, player.alive) end
        function mode.on_leave(player) print('leave', player.id, player.alive, #game.players()) end
        function mode.on_death(death) print('death', death.victim.id, death.cause) game.end_match('blue') end
        function mode.on_match_end(winner) print('end', winner) game.award('blue', 7) end",
    );
    let joins = ["start 0", "join 1 false", "join 2 false", "join 3 false"];
    assert_eq!(
        printed(&mut rig),
        [&joins[..], &["spawn 1 true", "spawn 2 true", "spawn 3 true"]].concat()
    );
    rig.leave(C);
    rig.run(1);
    rig.kill(A);
    rig.run(1);
    assert_eq!(printed(&mut rig), ["leave 3 true 2", "death 1 directive", "end blue"]);
    let result = rig.world.result().unwrap();
    assert_eq!(
        (result.cause, result.teams[1].won, result.teams[1].points),
        (EndCause::Objective, true, 7)
    );
}

#[test]
fn damage_can_be_changed_or_stopped_and_a_death_averted() {
    let mut rig = play(
        "function mode.on_damage(hit) return if hit.victim.team == 'blue' then 0 else hit.amount * 2 end
        function mode.on_dying(hit) hit.victim:set_pool('health', 5) return 0 end",
    );
    let (full, health) = (rig.health(A), rig.rules.attributes().id("health").unwrap());
    [A, B].into_iter().for_each(|it| rig.set(it, health, full - 10.0));
    rig.run(1);
    assert_eq!([A, B].map(|it| rig.health(it).round()), [full - 20.0, full]);
    rig.set(A, health, 0.0);
    rig.run(1);
    assert_eq!((rig.health(A).round(), rig.deaths().len()), (5.0, 0));
    assert!(printed(&mut rig).is_empty());
}

#[test]
fn a_hook_that_removes_bodies_does_not_break_the_blast_that_called_it() {
    let mut rig = play_with(
        "function mode.on_match_start()
            for x = 1, 6 do game.spawn('crate', vector.create(x / 4, 0, 0)) end
            game.spawn_area('blast', vector.zero, { owner = game.players()[1] })
        end
        function mode.on_damage(hit)
            for _, it in game.find({ name = 'crate' }) do it:remove() end
            print('hit')
        end",
        "[area.blast]\nradius = 5\nduration = 1\nperiod = 0.1\noutcomes = [{ damage = 1 }]",
    );
    rig.run(30);
    assert_eq!(printed(&mut rig), ["hit"]);
}

#[test]
fn a_refusal_has_its_reason_and_terms_and_takes_back_the_hooks_changes() {
    let mut rig = play(
        "function mode.on_choose_class(player, class)
            game.vars.count += 1
            return game.refuse_unless('no', 'money', player.vars.money, '>=', 100)
        end
        function mode.on_message(player, action, body) return body ~= 'rude' end",
    );
    let cleric = rig.rules.classes().id("cleric").unwrap();
    let refusal = rig.ask(A, Verb::ChooseClass.intent().with_subject(cleric.0)).unwrap_err();
    let blocker = &refusal.blockers[0];
    assert_eq!(
        (blocker.kind, &*blocker.reason.as_ref().unwrap().text),
        (BlockerKind::Mode, "Not now.")
    );
    assert_eq!(blocker.terms, [Term::new("money", 0.0, Op::AtLeast, 100.0)]);
    assert_eq!(rig.flag("count"), 0);

    for body in ["rude", "kind"] {
        rig.next
            .messages
            .push((A, Message { action: Verb::Chat.name().into(), body: body.into() }));
    }
    rig.run(1);
    assert_eq!(rig.count(|it| matches!(it, Event::Message { body, .. } if body == b"kind")), 1);
    assert_eq!(rig.count(|it| matches!(it, Event::Message { .. })), 1);
}

#[test]
fn a_mode_says_who_spawns_and_where() {
    let mut rig = play(
        "function mode.may_respawn(player) return player.id ~= 2 or game.time > 1 end
        function mode.choose_spawn(player) return game.place('middle') end",
    );
    assert!(!rig.of(B).is_alive());
    // A refusal stands for half a second.
    rig.run(95);
    let places = [A, B, C].map(|it| rig.of(it).position());
    assert!(places.iter().all(|it| it.length() < 2.0), "{places:?}");
    assert!(places[0].distance(places[2]) > 0.5 && rig.of(B).is_alive());
    assert!(printed(&mut rig).is_empty());
}

#[test]
fn zones_and_entities_notice_who_comes_and_goes() {
    let mut rig = play(
        "function mode.on_match_start() game.spawn('crate', vector.create(5, 0, 5)) end
        function mode.on_enter(player, zone) print('enter', player.id, zone.name, #zone:players()) end
        function mode.on_exit(player, zone) print('exit', player.id, zone.name) end
        function mode.on_touch(player, entity) print('touch', player.id, entity.name) end",
    );
    for (player, x, z) in [(A, 0.0, 18.0), (B, 1.0, 21.0), (A, 12.0, -22.0), (C, 5.0, 6.0)] {
        rig.put(player, x, z, 0.0);
        rig.run(3);
    }
    rig.leave(B);
    rig.run(1);
    assert_eq!(
        printed(&mut rig),
        [
            "enter 1 ring 1",
            "enter 2 ring 2",
            "exit 1 ring",
            "enter 1 yard 1",
            "touch 3 crate",
            "exit 2 ring"
        ]
    );
}

#[test]
fn collecting_can_be_refused() {
    let mut rig = play("function mode.on_collect(player, thing) return player.team == 'blue' end");
    rig.lay_weapon("shotgun", 0.0, 0.0);
    for (player, takes) in [(A, false), (B, true)] {
        rig.put(player, 0.0, 0.5, 0.0);
        rig.run(20);
        let had = rig.ask(player, Verb::PickUp.intent()).is_ok()
            || rig.carried(player).contains(&"shotgun");
        assert_eq!(had, takes);
        rig.put(player, 9.0, 9.0, 0.0);
    }
}

#[test]
fn timers_repeat_are_replaced_and_are_kept_apart_by_subject() {
    let mut rig = play(
        "function mode.on_join(player) game.after('own', 5, player) game.after('own', player.id / 10, player) end
        function mode.on_match_start() game.every('beat', 0.25) end
        function mode.on_timer(name, player)
            print(name, player and player.id, math.round(game.time * 20) * 5)
            if game.time > 0.4 then game.cancel('beat') end
        end",
    );
    rig.run(400);
    assert_eq!(
        printed(&mut rig),
        ["own 1 10", "own 2 20", "beat nil 25", "own 3 30", "beat nil 50"]
    );
}

#[test]
fn an_entity_has_a_script_of_its_own_and_an_outcome_calls_one() {
    let more = "[entity.mine]\nhealth = 1\nscript = 'lib/mine.luau'\non_destroyed = [{ call = 'burst', script = 'lib/mine.luau' }]";
    let mine = "local words, mine = require('./words'), {}
        function mine.on_create(it) print(words.made, it.name) game.after('fuse', 0.1, it) end
        function mine.on_timer(_, it) it:damage(5) end
        function mine.on_destroy(it) print('destroyed', it.position.x) end
        function mine.burst(target) print('burst', target.name) end
        return mine";
    let source = source(
        "function mode.on_match_start() game.spawn('mine', vector.create(3, 0, 0)) end",
        more,
    );
    let source = source
        .with_file("lib/mine.luau", mine)
        .with_file("lib/words.luau", "return { made = 'made' }");
    let mut rig = start(&source);
    rig.run(20);
    assert_eq!(printed(&mut rig), ["made mine", "destroyed 3", "burst mine"]);
}

#[test]
fn a_built_in_mode_can_have_a_script_too() {
    let mut rig = play_with(
        "function mode.on_death(death) print(death.victim.points) end",
        "kind = 'team_deathmatch'",
    );
    rig.set(A, gavel_sim::defs::HEALTH, 0.0);
    rig.run(1);
    assert_eq!(printed(&mut rig), ["-1"]);
}

#[test]
fn at_the_time_limit_a_mode_gives_overtime_or_names_the_winner() {
    let mut rig = play_with(
        "function mode.on_time_limit()
            if game.round.overtime then game.end_match('red') else game.overtime(1) end
        end",
        "time_limit = 1",
    );
    rig.run(100);
    assert_eq!((rig.stage(), rig.world.round().overtime), (MatchStage::Play, true));
    rig.run(30);
    assert_eq!(rig.world.status().winner, Some(Winner::Team(TeamId(0))));
    assert_eq!(rig.world.result().unwrap().cause, EndCause::Time);
}

#[test]
fn a_tie_at_the_limit_goes_to_sudden_death() {
    let mut rig = play_with(
        "function mode.on_death() game.award('blue', 1) end",
        "time_limit = 1\novertime = 10",
    );
    rig.run(120);
    assert_eq!(rig.stage(), MatchStage::Play);
    rig.kill(A);
    rig.run(2);
    assert_eq!(rig.world.status().winner, Some(Winner::Team(TeamId(1))));
}

#[test]
fn a_hook_that_could_not_work_is_refused_as_the_game_loads() {
    for (hooks, words) in [
        ("mode.on_spawn = 5", "must be a function"),
        ("\nfunction mode:on_join(player) end", "and not `:`"),
        ("setmetatable(mode, { __index = {} })", "not inherited"),
    ] {
        let faults = faults(&source(hooks, ""));
        assert!(faults.iter().any(|it| it.message.contains(words)), "{hooks}: {faults:?}");
    }
}

#[test]
fn pairs_goes_through_the_state_and_concat_takes_a_range() {
    let mut rig = once(
        "state.a = 1
        for key, value in pairs(state) do if key == 'a' then print(key, value) end end
        print(table.concat({ 'a', 'b', 'c' }, ',', 2, 3))",
    );
    assert_eq!(printed(&mut rig), ["a 1", "b,c"]);
}
