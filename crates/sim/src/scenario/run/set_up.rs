//! Brings a world to a scenario's start: in play, with the cast in place.

use std::sync::Arc;

use gavel_protocol::{Command, EntityKind, MatchStage, to_metres, to_units};

use super::{Run, entities, player};
use crate::{
    Character, Directive, Join, Spawn, TickInput, World,
    defs::Prefab,
    inspection::Subject,
    scenario::{Scenario, puppet::Puppet},
};

impl<'s> Run<'s> {
    pub(super) fn set_up(scenario: &'s Scenario) -> Self {
        let mut world = World::new(Arc::clone(&scenario.game), scenario.seed);
        let (mut input, mut has_begun) = (TickInput::default(), false);
        let mut script_messages = Vec::new();
        let cast = || scenario.cast.iter().enumerate();
        for (who, role) in cast().filter(|(_, role)| role.is_player) {
            let join = Join::new(player(who), &role.name);
            input.joins.push(Join { class: Some(role.class), team: role.team, ..join });
            input.directives.extend((!has_begun).then_some(Directive::SetStage(MatchStage::Play)));
            let (feet, yaw) = (to_units(role.feet), role.yaw);
            input.directives.push(Directive::Spawn { player: player(who), feet, yaw });
            // Play begins with one player there, as beginning it evens the teams.
            if !std::mem::replace(&mut has_begun, true) {
                script_messages.extend(step_idly(&mut world, &mut input));
            }
        }
        let mut subjects = Vec::new();
        let mut before = entities(&world);
        before.retain(|it| it.player.is_none());
        for (_, role) in cast().filter(|(_, role)| !role.is_player) {
            let (class, team, feet, yaw) = (role.class, role.team, to_units(role.feet), role.yaw);
            let spawn = Spawn::new(Prefab::Character(class), to_metres(feet));
            input.directives.push(Directive::Place(Spawn { team, yaw, ..spawn }));
        }
        script_messages.extend(step_idly(&mut world, &mut input));
        // Ids rise in the order that things are made.
        let mut placed = entities(&world).into_iter().filter(|it| {
            matches!(it.kind, EntityKind::Character | EntityKind::Object)
                && it.player.is_none()
                && before.iter().all(|old| old.id != it.id)
        });
        for (who, role) in cast() {
            subjects.push(match role.is_player {
                true => Subject::Player(player(who)),
                false => Subject::Entity(placed.next().map(|it| it.id).unwrap_or_default()),
            });
        }
        let puppet = |subject: &Subject| Puppet {
            life: world.find_character(*subject).map(Character::life).unwrap_or_default(),
            ..Puppet::default()
        };
        let puppets = subjects.iter().map(puppet).collect();
        let log = Vec::new();
        Self {
            coverage: Default::default(),
            scenario,
            world,
            subjects,
            puppets,
            next: input,
            sent: Vec::new(),
            has_orders: false,
            now: 0,
            script_messages,
            log,
        }
    }
}

/// Steps with a command from every player, so that no character's clock falls behind.
fn step_idly(world: &mut World, input: &mut TickInput) -> Vec<crate::ScriptMessage> {
    let known = world.roster().map(|info| info.id);
    for player in known.chain(input.joins.iter().map(|join| join.player)) {
        // Controls for no life in particular leave a character as it stands.
        let command = Command::new(world.tick().next(), Default::default(), Default::default());
        input.commands.push((player, command));
    }
    world.step(input);
    input.clear();
    world.script_messages().to_vec()
}
