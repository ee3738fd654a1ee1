//! The checks pass what is legal, and fail what is not.

use std::sync::Arc;

use gavel_ai::NavMesh;
use gavel_sim::{Modes, Source, defs::Verb};
use gavel_testkit::{A, B, Rig, chaos::Simulator, invariants::WorldInvariants, secs};

/// Each player keeps over a hundred balls bouncing, which is more than a snapshot holds.
const FOUNTAINS: &str = "version = 1
name = 'fountains'
mode = { kind = 'deathmatch', class = 'juggler', respawn_forced = 1 }
projectile.ball = { speed = 12, gravity = 9, bounce = 0.9, lifetime = 2, strikes = [], step = [] }

[ability.fountain]
trigger = 'passive'
channel = 60
interval = 0.5
step = [{ target = 'projectile', projectile = 'ball', count = 32, spread = 60 }]

[class.juggler]
abilities = ['fountain']
attributes = { health = 9, max_health = 9, mana = 0, max_mana = 0, stamina = 9, max_stamina = 9 }";
const YARD: &str = "version = 1
bounds = { min = [-30, -1, -30], max = [30, 20, 30] }
box = [{ min = [-30, -1, -30], max = [30, 0, 30] }, { min = [-3, 0, -1], max = [3, 4, 1] }]
spawn = [{ at = [-5, 0, 5] }, { at = [5, 0, 5] }, { at = [-5, 0, -5] }, { at = [5, 0, -5] }]";

#[test]
fn the_simulator_passes_a_game_that_keeps_hundreds_of_projectiles_in_the_air() {
    let source = Source::embedded("swarm").unwrap().with_file("game.toml", FOUNTAINS);
    let simulator = Simulator {
        games: &[source.with_file("level.toml", YARD)],
        modes: &Modes::default(),
        nav: &|rules| Arc::new(NavMesh::bake(rules, |_, _| {})),
        duration: secs(2),
    };
    // In some runs the match is over by the end, or the budget is ample.
    let has_saturated = (1..10).any(|seed| {
        let run = simulator.run(0, seed);
        assert_eq!(run.failure, None, "seed {seed}");
        run.checked.iter().any(|(what, _)| what == "saturated_clients_at_the_end")
    });
    assert!(has_saturated);
}

#[test]
fn an_answer_to_no_intent_and_a_death_with_no_event_break_the_invariants() {
    let objection = |spoil: fn(&mut Rig)| {
        let mut rig = Rig::new(&Source::embedded("swarm").unwrap(), 1, &[A, B]);
        let mut invariants = WorldInvariants::of(&rig.world);
        rig.give(A, Verb::Jump.intent());
        rig.run(1);
        invariants.check(&rig.world, &rig.last).unwrap();
        spoil(&mut rig);
        invariants.check(&rig.world, &rig.last).unwrap_err()
    };
    let unasked = objection(|rig| {
        rig.give(B, Verb::Jump.intent());
        rig.run(1);
        rig.last.commands.clear();
    });
    assert!(unasked.contains("an answer was not due"), "{unasked}");
    let unheard = objection(|rig| {
        rig.kill(B);
        rig.run(1);
    });
    assert!(unheard.contains("its health belies whether it has died"), "{unheard}");
}
