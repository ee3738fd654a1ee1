//! Hurting, healing and equipping characters, and choosing for players.

use gavel_protocol::{
    AbilityId, Angle, AttributeId, Blocker, BlockerKind, ClassId, EffectId, EntityId, ItemId,
    PlayerId, StateId, TeamId, WeaponId, to_metres,
};
use glam::Vec3;

use crate::{
    Character, Match,
    character::Instigator,
    defs::{Amount, Damage, HEALTH, Outcome},
    features::hooks,
    inspection::Subject,
    world::{hits::Hit, plain::Plain},
};

/// A larger amount counts as this, so that no multiplier can make it infinite.
const MAX_MAGNITUDE: f32 = 1e12;

impl Match<'_> {
    /// Damage of no type, which armour, shields and the rules of friendly fire lessen. A plain
    /// entity that has health takes it too.
    pub fn damage(
        &mut self,
        target: impl Into<Subject>,
        amount: f32,
        by: Option<PlayerId>,
    ) -> Result<(), Blocker> {
        let damage = Damage { amount: magnitude(amount)?, ..Damage::default() };
        self.apply(target.into(), &Outcome::Damage(damage), by)
    }

    pub fn heal(
        &mut self,
        target: impl Into<Subject>,
        amount: f32,
        by: Option<PlayerId>,
    ) -> Result<(), Blocker> {
        self.apply(
            target.into(),
            &Outcome::Restore { pool: HEALTH, amount: magnitude(amount)? },
            by,
        )
    }

    /// Restores, drains or damages it until the pool holds `value`.
    pub fn set_pool(
        &mut self,
        target: impl Into<Subject>,
        pool: AttributeId,
        value: f32,
    ) -> Result<(), Blocker> {
        if self.rules().attributes.find(pool)?.pool.is_none() {
            return Err(Blocker::new(BlockerKind::Target, "a pool, and no stat"));
        }
        self.apply(target.into(), &Outcome::Set { pool, value: magnitude(value)? }, None)
    }

    /// Takes all of a character's health, whatever protects it.
    pub fn kill(&mut self, target: impl Into<Subject>) -> Result<(), Blocker> {
        self.world.kill(self.living(target.into())?, self.cause);
        Ok(())
    }

    /// Gives a dead character a new life where it lies, with this share of its health.
    pub fn revive(&mut self, target: impl Into<Subject>, health: f32) -> Result<(), Blocker> {
        let target = target.into();
        if self.living(target).is_ok() || self.pawn(target).is_err() {
            return Err(Blocker::new(BlockerKind::Target, "a dead character"));
        }
        let health = magnitude(health)?.typical().clamp(0.01, 1.0).into();
        self.apply_to_character(target, &Outcome::Revive { health })
    }

    /// Whether a dead player is to be revived on the next tick.
    pub fn is_reviving(&self, player: PlayerId) -> bool {
        self.world.state.revivals.iter().any(|it| it.corpse.actor.player == Some(player))
    }

    /// Applies an effect to a living character. An instant one can heal or hurt.
    pub fn apply_effect(&mut self, target: impl Into<Subject>, effect: EffectId) {
        if self.rules().effects.get(effect).is_some() {
            self.apply(target.into(), &Outcome::Apply(effect), None).ok();
        }
    }

    pub fn remove_effect(&mut self, target: impl Into<Subject>, effect: EffectId) {
        self.apply(target.into(), &Outcome::Remove(effect), None).ok();
    }

    /// Puts a character in a state, until that state's exit.
    pub fn enter_state(
        &mut self,
        target: impl Into<Subject>,
        state: StateId,
    ) -> Result<(), Blocker> {
        self.rules().states.find(state)?;
        self.apply_to_character(target.into(), &Outcome::Enter(state))
    }

    /// Gives a new, full weapon as if the character had reached for it.
    pub fn give_weapon(
        &mut self,
        target: impl Into<Subject>,
        weapon: WeaponId,
    ) -> Result<(), Blocker> {
        hooks::give_weapon(self.world, self.living(target.into())?.actor, weapon)
    }

    /// The weapon leaves the match.
    pub fn take_weapon(
        &mut self,
        target: impl Into<Subject>,
        weapon: WeaponId,
    ) -> Result<(), Blocker> {
        let who = self.pawn(target.into())?.actor;
        let taken = self.world.with_character(who, |character, cx| character.give_up(weapon, cx));
        let missing = || Blocker::new(BlockerKind::NotOwned, self.rules().weapons.name(weapon));
        let taken = taken.flatten().ok_or_else(missing)?;
        hooks::weapon_discarded(self.world, taken);
        Ok(())
    }

    /// What does not fit falls to the ground.
    pub fn give_item(
        &mut self,
        target: impl Into<Subject>,
        item: ItemId,
        count: u16,
    ) -> Result<(), Blocker> {
        self.rules().items.find(item)?;
        self.apply_to_character(
            target.into(),
            &Outcome::Give { item, count: f32::from(count).into() },
        )
    }

    /// Takes up to `count`.
    pub fn take_item(
        &mut self,
        target: impl Into<Subject>,
        item: ItemId,
        count: u16,
    ) -> Result<(), Blocker> {
        self.rules().items.find(item)?;
        self.apply_to_character(
            target.into(),
            &Outcome::Take { item, count: f32::from(count).into() },
        )
    }

    /// For the rest of this life.
    pub fn give_ability(
        &mut self,
        target: impl Into<Subject>,
        ability: AbilityId,
    ) -> Result<(), Blocker> {
        self.set_ability(target.into(), ability, true)
    }

    /// For the rest of this life. If it is under way, it ends.
    pub fn take_ability(
        &mut self,
        target: impl Into<Subject>,
        ability: AbilityId,
    ) -> Result<(), Blocker> {
        self.set_ability(target.into(), ability, false)
    }

    fn set_ability(
        &mut self,
        target: Subject,
        ability: AbilityId,
        has: bool,
    ) -> Result<(), Blocker> {
        let who = self.living(target)?.actor;
        self.world
            .with_character(who, |character, cx| character.set_ability(ability, has, cx))
            .unwrap_or(Ok(()))
    }

    /// From the player's next life. It may be a class that players cannot choose, which lasts
    /// until the match is over.
    pub fn set_class(&mut self, player: PlayerId, class: ClassId) -> Result<(), Blocker> {
        self.instigator(player)?;
        if self.rules().classes.find(class)?.object {
            return Err(Blocker::new(BlockerKind::Class, "one that is no object"));
        }
        self.world.update_player(player, |info| info.class = class);
        Ok(())
    }

    /// A living pawn is taken out of the world, with no death, and spawns on the new team.
    /// Balancing never moves this player again in the match.
    pub fn set_team(&mut self, player: PlayerId, team: TeamId) -> Result<(), Blocker> {
        self.instigator(player)?;
        if !self.rules().is_for_players(team) || !self.world.is_playing(player) {
            return Err(Blocker::new(BlockerKind::Target, "a players' team, and one who plays"));
        }
        self.world.change_record(player, |it| it.keeps_team = true);
        if self.world.info(player).is_some_and(|it| it.team != Some(team)) {
            self.world.state.mode_moves_players = true;
            self.world.update_player(player, |info| info.team = Some(team));
            if self.living(player.into()).is_ok() {
                self.world.start_over(player);
                self.world.refresh_hitboxes();
            }
        }
        Ok(())
    }

    /// Gives a player a new life there at once, with no death before it and no protection.
    pub fn respawn_at(&mut self, player: PlayerId, feet: Vec3, yaw: Angle) -> Result<(), Blocker> {
        let info = self.world.info(player).filter(|info| !info.spectator);
        let info = info.ok_or_else(|| Blocker::new(BlockerKind::Target, "one who plays"))?;
        // Without a bound, dying and respawning could set each other off for ever within a tick.
        let deaths = self.world.scratch.died.iter().filter(|it| it.player == Some(player)).count();
        if deaths > 1 || self.world.record(player).is_some_and(|it| it.fatal.is_some()) {
            return Err(Blocker::new(BlockerKind::Busy, "dying"));
        }
        let spec = self.world.spawn_spec(info.class, info.team, feet, yaw);
        let spec = spec.ok_or_else(|| Blocker::new(BlockerKind::Footing, "room at that place"))?;
        self.world.despawn_pawn(player);
        self.world.spawn_in(player, spec);
        self.world.refresh_hitboxes();
        Ok(())
    }

    /// The same, at one of the level's spawns.
    pub fn respawn(&mut self, player: PlayerId) -> Result<(), Blocker> {
        let info = self.world.info(player).filter(|info| !info.spectator);
        let info = info.ok_or_else(|| Blocker::new(BlockerKind::Target, "one who plays"))?;
        let spec = self.world.choose_spawn(info.class, info.team);
        let spec =
            spec.ok_or_else(|| Blocker::new(BlockerKind::Busy, "waiting for a free spawn"))?;
        self.respawn_at(player, to_metres(spec.body.position), spec.yaw)
    }

    /// Does an outcome to the target, as a step of an ability would.
    fn apply(
        &mut self,
        target: Subject,
        outcome: &Outcome,
        by: Option<PlayerId>,
    ) -> Result<(), Blocker> {
        let by = by.map(|it| self.instigator(it)).transpose()?;
        self.world.apply_hit(
            &Hit::direct(self.target(target)?, by, self.cause, 1),
            std::slice::from_ref(outcome),
        );
        Ok(())
    }

    fn apply_to_character(&mut self, target: Subject, outcome: &Outcome) -> Result<(), Blocker> {
        self.pawn(target)?;
        self.apply(target, outcome, None)
    }

    fn target(&self, target: Subject) -> Result<Instigator, Blocker> {
        let entity = match target {
            Subject::Player(player) => self.world.character(player).and_then(Character::entity),
            Subject::Entity(entity) => Some(entity),
        };
        let can_be_hit = |it: &EntityId| {
            self.character(*it).is_some()
                || self.world.entity_table().get_as::<Plain>(*it).is_some()
        };
        let target = entity.filter(can_be_hit).and_then(|it| self.world.as_target(it));
        target.ok_or_else(|| Blocker::new(BlockerKind::Target, "a character or a plain entity"))
    }

    /// A character's body, living or dead.
    pub(super) fn pawn(&self, target: Subject) -> Result<Instigator, Blocker> {
        let pawn = self.target(target).ok().filter(|it| self.character(it.actor.entity).is_some());
        pawn.ok_or_else(|| Blocker::new(BlockerKind::Target, "a character"))
    }

    fn living(&self, target: Subject) -> Result<Instigator, Blocker> {
        let is_alive = |it: &Instigator| {
            self.character(it.actor.entity).is_some_and(|it| it.has_health(self.rules()))
        };
        let living = self.target(target).ok().filter(is_alive);
        living.ok_or_else(|| Blocker::new(BlockerKind::Target, "a living character"))
    }

    /// A player in the room, with or without a pawn.
    pub(super) fn instigator(&self, player: PlayerId) -> Result<Instigator, Blocker> {
        let found = self.world.as_party(player);
        found.ok_or_else(|| Blocker::new(BlockerKind::Unknown, format!("player {player}")))
    }
}

fn magnitude(amount: f32) -> Result<Amount, Blocker> {
    let capped = amount.min(MAX_MAGNITUDE).into();
    let valid = (amount.is_finite() && amount >= 0.0).then_some(capped);
    valid.ok_or_else(|| Blocker::new(BlockerKind::Target, "an amount of 0 or more"))
}
