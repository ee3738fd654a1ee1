//! The one door into a life.

use std::sync::Arc;

use gavel_protocol::{Angle, Event, Life, PlayerId};
use rand::Rng;

use super::{Audience, World};
use crate::{
    character::{Birth, Instigator},
    defs::ClassDef,
    movement::Body,
};

/// The least gap between a new body and a living one.
const ELBOW_ROOM: f32 = 0.2;
/// Spawns this much nearer to an enemy than the best may still be picked, so that the choice
/// cannot be foreseen.
const LEEWAY: f32 = 0.25;

impl World {
    /// Gives the player a new pawn, unless no spawn is free.
    pub(super) fn spawn(&mut self, player: PlayerId) -> bool {
        let game = Arc::clone(&self.game);
        let Some(record) = self.state.records.get(&player.into()) else { return false };
        let Some((class, team)) = record.info.as_ref().map(|info| (info.class, info.team)) else {
            return false;
        };
        let respawn = record.character.life() != Life(0);
        let me = Instigator { team, ..record.character.as_instigator(Some(player)) };
        let Some((body, yaw)) = self.choose_spawn(me, &game.rules.classes[class]) else {
            return false;
        };
        let birth = Birth { entity: self.new_entity(), class, team, body, yaw };
        let born = self.act(player, |character, cx| {
            character.begin_life(birth, cx);
            if let Some(protection) = game.secrets.mode.protection {
                character.apply_effect(protection, None, 0.0, cx);
            }
            (character.as_instigator(cx.player).actor, character.life())
        });
        if let (Some((who, life)), Some(record)) =
            (born, self.state.records.get_mut(&player.into()))
        {
            record.last_input = Default::default();
            record.recent_hits.clear();
            self.tell(Audience::Witnesses(who.entity), Event::Spawned { who, life, respawn });
        }
        true
    }

    /// A free spawn far from enemies.
    fn choose_spawn(&mut self, me: Instigator, class: &ClassDef) -> Option<(Body, Angle)> {
        self.survey();
        let (rules, height) = (&self.game.rules, class.height(false));
        let living = || self.scratch.silhouettes.iter().filter(|body| body.alive);
        let mut best = None;
        for spawn in &self.game.secrets.spawns {
            let is_taken = living().any(|body| {
                let (offset, reach) =
                    (body.feet - spawn.feet, body.half_width + class.half_width());
                offset.x.abs().max(offset.z.abs()) < reach + ELBOW_ROOM
                    && (-body.height - ELBOW_ROOM..height + ELBOW_ROOM).contains(&offset.y)
            });
            if is_taken {
                continue;
            }
            let enemies = living().filter(|body| !me.is_ally_of(body.who));
            let nearest = enemies.map(|body| body.feet.distance(spawn.feet)).fold(1e6, f32::min);
            let merit = nearest * (1.0 - LEEWAY * self.state.rng.random::<f32>());
            if best.is_none_or(|(best, _)| merit > best) {
                best = Some((merit, spawn));
            }
        }
        let (_, spawn) = best?;
        Some((Body::place(&rules.level, &class.physique, height, spawn.feet)?, spawn.yaw))
    }
}
