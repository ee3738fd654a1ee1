//! Who respawns when, and where.

use gavel_protocol::{
    Actor, Angle, Blocker, BlockerKind, Cause, ClassId, Event, PlayerId, TeamId, Tick, WeaponId,
};
use glam::Vec3;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{Audience, Listener, World, lives::SpawnSpec};
use crate::{Answer, Hook, character::wait_blocker, defs::ClassDef, movement::Body};

/// The least gap between a new body and a living one.
const ELBOW_ROOM: f32 = 0.2;
/// Spawns this much nearer to an enemy than the best may still be picked, so that the choice
/// cannot be foreseen.
const LEEWAY: f32 = 0.25;
/// These two bound a tick's work when a large match begins.
const MAX_SPAWNS_PER_TICK: usize = 128;
/// In a mode with one life, most players wait for most of the match.
const ASKS_PER_SECOND: u32 = 2;
const MAX_SPAWNS_COMPARED: usize = 32;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Waiting {
    player: PlayerId,
    died_at: Option<Tick>,
    /// None once the delay is over.
    allowed_at: Option<Tick>,
    forced_at: Option<Tick>,
    /// It spawns as soon as it may, and a place is free.
    due: bool,
    /// A script has refused it, and is not asked again before this, unless the player asks.
    refused_until: Option<Tick>,
}

impl Waiting {
    pub fn is_for(&self, player: PlayerId) -> bool {
        self.player == player
    }

    fn is_free(&self) -> bool {
        self.allowed_at.is_none() && self.refused_until.is_none()
    }
}

impl World {
    /// Has a player spawn as soon as it can, though no sooner than a death's delay allows.
    pub(super) fn queue_for_spawn(&mut self, player: PlayerId) {
        match self.state.waiting.iter_mut().find(|waiting| waiting.player == player) {
            Some(waiting) => waiting.due = true,
            None => {
                let waiting = Waiting {
                    player,
                    died_at: None,
                    allowed_at: None,
                    forced_at: None,
                    due: true,
                    refused_until: None,
                };
                self.state.waiting.push(waiting);
            }
        }
    }

    /// Starts the wait that follows a death, and returns when the player may ask to respawn.
    pub(super) fn queue_after_death(&mut self, player: PlayerId) -> Tick {
        let (rules, now) = (&self.game.secrets.mode, self.state.tick);
        let allowed_at = now.after(rules.respawn_delay);
        let forced_at = rules.respawn_forced.map(|ticks| now.after(ticks));
        self.state.waiting.push(Waiting {
            player,
            died_at: Some(now),
            allowed_at: Some(allowed_at),
            forced_at,
            due: false,
            refused_until: None,
        });
        allowed_at
    }

    pub(super) fn leave_queue(&mut self, player: PlayerId) -> Option<Waiting> {
        self.state.waiting.extract_if(.., |waiting| waiting.player == player).last()
    }

    /// Why the round or the mode keeps a player waiting.
    fn respawn_obstacle(&mut self, player: PlayerId) -> Option<Blocker> {
        let waiting = self.state.waiting.iter().find(|it| it.is_for(player))?;
        self.round_obstacle(waiting.died_at).or_else(|| {
            match self.with_mode(|mode, game| mode.may_respawn(game, player)) {
                Some(false) => Some(Blocker::new(BlockerKind::Mode, &self.game.secrets.mode.kind)),
                _ => self.script_obstacle(player),
            }
        })
    }

    fn script_obstacle(&mut self, player: PlayerId) -> Option<Blocker> {
        let refusal = self.ask(Listener::Mode, &Hook::MayRespawn(player)).verdict().err()?;
        let again = self.state.tick.after(self.game.rules.tick_rate().hz() / ASKS_PER_SECOND);
        let waiting = self.state.waiting.iter_mut().filter(|it| it.is_for(player));
        waiting.for_each(|it| it.refused_until = Some(again));
        Some(refusal)
    }

    /// Whether it is dead, and waits for nothing but its own request.
    pub(super) fn may_ask_to_respawn(&mut self, player: PlayerId) -> bool {
        self.state.waiting.iter().any(|it| it.is_for(player) && !it.due && it.is_free())
            && self.respawn_obstacle(player).is_none()
    }

    pub(super) fn request_respawn(&mut self, player: PlayerId) -> Result<(), Blocker> {
        let is_playing = self.is_playing(player);
        is_playing.then(|| self.respawn_obstacle(player)).flatten().map_or(Ok(()), Err)?;
        let waiting = self.state.waiting.iter_mut().find(|it| it.player == player && is_playing);
        let waiting = waiting
            .ok_or_else(|| Blocker::new(BlockerKind::NoEffect, "the living, or a spectator"))?;
        match waiting.allowed_at.map_or(0, |at| self.state.tick.until(at)) {
            0 if waiting.due => Err(Blocker::new(BlockerKind::Busy, "waiting for a free spawn")),
            0 => {
                waiting.due = true;
                Ok(())
            }
            ticks => Err(wait_blocker("respawn", ticks, &self.game.rules)),
        }
    }

    pub(super) fn respawn_due(&mut self) {
        let now = self.state.tick;
        let mut due = Vec::new();
        for it in &mut self.state.waiting {
            it.allowed_at.take_if(|at| now.has_reached(*at));
            it.due |= it.forced_at.take_if(|at| now.has_reached(*at)).is_some();
            it.refused_until.take_if(|at| now.has_reached(*at));
            due.extend((it.due && it.is_free()).then_some(it.player));
        }
        due.retain(|&player| self.is_playing(player) && self.respawn_obstacle(player).is_none());

        let (mut spawned, mut full_for) = (0, Vec::new());
        for player in due {
            self.rebalance(player);
            let team = self.info(player).and_then(|info| info.team);
            if spawned < MAX_SPAWNS_PER_TICK && !full_for.contains(&team) {
                if self.spawn(player) { spawned += 1 } else { full_for.push(team) }
            }
        }
        // The passives of the last to spawn are about to look for targets, itself among them.
        if spawned > 0 {
            self.refresh_hitboxes();
        }
    }

    /// Gives the player a new pawn, unless no spawn is free.
    fn spawn(&mut self, player: PlayerId) -> bool {
        let answer = self.ask(Listener::Mode, &Hook::ChooseSpawn(player));
        let (game, record) = (self.game.clone(), self.state.records.get(&player.into()));
        // A hook may have given it a life.
        let record = record.filter(|_| self.state.waiting.iter().any(|it| it.is_for(player)));
        let Some((record, info)) = record.and_then(|it| Some((it, it.info.as_ref()?))) else {
            return true;
        };
        // Leaving and coming back neither heals nor changes class, as a death would.
        let (former, team) = (record.character.class(), info.team);
        let may_be_former = former == info.class || game.rules.classes[former].playable;
        let pools = record.left_with.clone().filter(|_| may_be_former);
        let class = if pools.is_some() { former } else { info.class };
        let kept = record.kept_weapons.clone();
        self.refresh_hitboxes();
        let chosen = match answer {
            Answer::Place(feet, yaw) => self.spawn_near(class, team, feet, yaw),
            _ => None,
        };
        let Some(spec) = chosen.or_else(|| self.choose_spawn(class, team)) else { return false };
        self.spawn_in(player, spec);
        kept.into_iter().for_each(|weapons| self.carry_over(player, &weapons));
        if let Some(pools) = pools {
            self.with_character(player, |character, cx| {
                character.resume_with(&pools, cx.rules);
                character.refresh(cx);
            });
        } else if let Some(protection) = game.secrets.mode.protection {
            self.with_character(player, |character, cx| {
                let scope = character.scope(Default::default(), cx);
                let application =
                    crate::character::Application::new(&cx.rules.effects[protection], None, &scope);
                character.apply_effect(protection, application, cx)
            });
        }
        true
    }

    /// Has a new pawn carry these weapons, and no others.
    fn carry_over(&mut self, player: PlayerId, kept: &[WeaponId]) {
        self.change_record(player, |it| it.kept_weapons = None);
        let issued = self.character(player).into_iter().flat_map(|it| it.weapons());
        let issued: Vec<WeaponId> = issued.map(|it| it.def()).collect();
        let mut api = self.api(Cause::Mode);
        for &weapon in issued.iter().filter(|it| !kept.contains(it)) {
            api.take_weapon(player, weapon).ok();
        }
        for &weapon in kept.iter().filter(|it| !issued.contains(it)) {
            api.give_weapon(player, weapon).ok();
        }
    }

    /// That place, or a free one beside it, as a mode may send many to one.
    fn spawn_near(
        &self,
        class: ClassId,
        team: Option<TeamId>,
        feet: Vec3,
        yaw: Angle,
    ) -> Option<SpawnSpec> {
        let def = &self.game.rules.classes[class];
        let (gap, waist) =
            (2.0 * (def.half_width() + ELBOW_ROOM), Vec3::Y * def.height(false) / 2.0);
        let grid = [0.0, 1.0, -1.0]
            .into_iter()
            .flat_map(|x| [0.0, 1.0, -1.0].map(|z| Vec3::new(x, 0.0, z)));
        grid.map(|step| feet + step * gap)
            .filter(|&at| !self.is_occupied(at, def))
            .filter(|&at| at == feet || self.space().ray(feet + waist, at + waist).is_none())
            .find_map(|at| self.spawn_spec(class, team, at, yaw))
    }

    pub(super) fn spawn_in(&mut self, player: PlayerId, spec: SpawnSpec) {
        let respawn = self.character(player).is_some_and(|it| it.entity().is_some());
        if let Some((who, life)) = self.spawn_pawn(player, spec) {
            self.emit(Audience::Witnesses(who.entity), Event::Spawned { who, life, respawn });
            self.notify(Listener::Mode, Hook::Spawn(player));
        }
    }

    /// A new life where the last one ended. Not on the tick of the death, or dying and reviving
    /// could set each other off without end.
    pub(super) fn revive(&mut self, corpse: Actor, by: Option<Actor>, health: f32) {
        let (now, game) = (self.state.tick, self.game.clone());
        let is_cold = |it: &Waiting| Some(it.player) == corpse.player && it.died_at != Some(now);
        let Some(player) = self.state.waiting.iter().find(|it| is_cold(it)).map(|it| it.player)
        else {
            return;
        };
        let Some(dead) = self.character(player).filter(|it| it.entity() == Some(corpse.entity))
        else {
            return;
        };
        let (class, team, yaw, posture) = (dead.class(), dead.team(), dead.yaw(), dead.posture());
        let def = &game.rules.classes[class];
        let body =
            Body::place(self.space(), &def.move_params, def.height_in(posture), dead.position());
        if let Some(body) = body.filter(|_| self.info(player).is_some_and(|info| info.team == team))
            && let Some((who, life)) = self.spawn_pawn(player, SpawnSpec { class, team, body, yaw })
        {
            self.with_character(player, |character, cx| character.rise(health, posture, cx));
            self.emit(Audience::Witnesses(who.entity), Event::Revived { who, life, by });
        }
    }

    /// Whether a living body is where one of `class` would stand.
    pub(crate) fn is_occupied(&self, feet: Vec3, class: &ClassDef) -> bool {
        self.scratch.hitboxes.iter().filter(|body| body.alive).any(|body| {
            let offset = body.feet - feet;
            offset.x.abs() < body.half_width + class.half_width() + ELBOW_ROOM
                && offset.z.abs() < body.half_depth + class.half_width() + ELBOW_ROOM
                && (-body.height - ELBOW_ROOM..class.height(false) + ELBOW_ROOM).contains(&offset.y)
        })
    }

    /// A free spawn far from enemies.
    pub(super) fn choose_spawn(&mut self, id: ClassId, team: Option<TeamId>) -> Option<SpawnSpec> {
        let game = self.game.clone();
        let (class, side) = (&game.rules.classes[id], team.map(|it| self.side_of(it)));
        let spawns = &game.secrets.places.spawns;
        let (before, after) =
            spawns.split_at(self.state.rng.random_range(0..spawns.len() as u32) as usize);
        let own =
            after.iter().chain(before).filter(|spawn| spawn.team.is_none() || spawn.team == side);
        let free: Vec<_> =
            own.filter(|it| !self.is_occupied(it.feet, class)).take(MAX_SPAWNS_COMPARED).collect();
        let enemies = || {
            let fighters = self.scratch.hitboxes.iter().filter(|body| body.alive && !body.object);
            fighters.filter(|body| team.is_none() || body.who.team != team)
        };
        let merits = free.into_iter().map(|spawn| {
            let nearest = enemies().map(|body| body.feet.distance(spawn.feet)).fold(1e6, f32::min);
            (nearest * (1.0 - LEEWAY * self.state.rng.random::<f32>()), spawn)
        });
        let mut ranked: Vec<_> = merits.collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A prop may be standing on the best.
        ranked.into_iter().rev().find_map(|(_, it)| self.spawn_spec(id, team, it.feet, it.yaw))
    }
}
