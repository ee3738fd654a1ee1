//! Declares deaths, and decides who is credited with each.

use gavel_protocol::{Actor, Cause, EntityId, Event, PlayerId};

use super::{Audience, Listener, World, records::Owner};
use crate::{Death, Hook, character::Instigator, defs::Trigger, features::hooks};

impl World {
    /// Its owner, if it has one, on the team that it was made for.
    fn answerable_for(&self, it: Instigator) -> Instigator {
        let Some(player) = it.owner else { return it };
        let entity = self.character(player).and_then(|it| it.entity()).unwrap_or(EntityId::NOBODY);
        Instigator { actor: Actor { entity, player: Some(player) }, team: it.team, owner: None }
    }

    pub(super) fn anyone_is_dying(&self) -> bool {
        self.state.records.values().any(|record| record.fatal.is_some())
    }

    /// Each life ends once, credited to the hit that took its last health.
    pub(super) fn declare_deaths(&mut self) {
        let dying = self.records().filter(|(_, it)| it.fatal.is_some());
        let dying: Vec<Owner> = dying.map(|(owner, _)| owner).collect();
        dying.iter().for_each(|&owner| self.declare_death(owner));
        if !dying.is_empty() {
            self.refresh_hitboxes();
        }
    }

    fn declare_death(&mut self, owner: Owner) {
        // The mode may have removed this pawn, on hearing of an earlier death.
        let Some(record) = self.state.records.get_mut(&owner) else { return };
        let Some(source) = record.fatal.take() else { return };
        let (victim, class) =
            (record.character.as_instigator(owner.player()), record.character.class());
        let mut attackers: Vec<Instigator> = record.attackers.drain(..).map(|(by, _)| by).collect();
        attackers.iter_mut().for_each(|it| *it = self.answerable_for(*it));
        let culprit = source.by.map(|by| self.answerable_for(self.breaker_of(by).unwrap_or(by)));
        // Whoever drove the victim to a fall, a hazard or its own grenade gets the kill.
        let helpers = attackers.iter().rev().copied();
        let pusher = helpers.map(|it| self.breaker_of(it).unwrap_or(it)).find(|it| !it.is(victim));
        let killer = culprit.filter(|by| !by.is(victim)).or(pusher).or(culprit);
        attackers.retain(|helper| killer.is_none_or(|killer| !killer.is(*helper)));
        let mut assists: Vec<PlayerId> = Vec::new();
        for helper in attackers.iter().filter_map(|it| it.actor.player) {
            if !assists.contains(&helper) {
                assists.push(helper);
            }
        }

        self.with_character(owner, |character, cx| {
            character.trigger(Trigger::Died, killer.map(|it| it.actor.entity), 0.0, cx);
            character.die(cx);
        });
        self.scratch.died.push(victim.actor);
        let by = killer.map(|killer| killer.actor);
        if self.game.rules.classes[class].object {
            let broken = Event::Broken { object: victim.actor, class, by };
            self.emit(Audience::Witnesses(victim.actor.entity), broken);
        } else {
            let died = Event::Died {
                victim: victim.actor,
                killer: by,
                cause: source.cause,
                assists: assists.clone(),
            };
            self.emit(Audience::Everyone, died);
            if let Some(killer) = killer.filter(|killer| !killer.is(victim)) {
                self.fire_trigger(Trigger::Killed, killer.actor, Some(victim.actor), 0.0);
            }
        }
        hooks::died(self, owner, source.cause);
        let listeners = self.listeners_of(victim.actor.entity);
        match owner {
            Owner::Player(player) => self.score(player, victim, (killer, source.cause), assists),
            Owner::Itself(_) => self.schedule_removal(victim.actor, killer),
        }
        // The mode has heard of a player's death already.
        let entity = victim.actor.entity;
        for listener in listeners.filter(|it| owner.player().is_none() || *it != Listener::Mode) {
            self.ask(listener, &Hook::Destroy { entity, by });
        }
    }

    fn score(
        &mut self,
        player: PlayerId,
        victim: Instigator,
        (killer, cause): (Option<Instigator>, Cause),
        assists: Vec<PlayerId>,
    ) {
        let killer = killer.filter(|killer| !killer.is(victim));
        let betrayal = killer.is_some_and(|killer| killer.is_ally_of(victim));
        let death = Death {
            victim: player,
            killer: killer.and_then(|it| it.actor.player),
            killer_team: killer.and_then(|it| it.team),
            betrayal,
            suicide: killer.is_none(),
            assists,
            cause,
        };
        let respawn_at = Some(self.queue_after_death(player));
        let step = u32::from(!self.is_decided());
        self.update_player(player, |info| {
            (info.score.deaths, info.respawn_at) =
                (info.score.deaths.saturating_add(step), respawn_at);
        });
        if let Some(killer) = death.killer.filter(|_| !betrayal) {
            self.update_player(killer, |info| {
                info.score.kills = info.score.kills.saturating_add(step)
            });
        }
        for &helper in &death.assists {
            self.update_player(helper, |info| {
                info.score.assists = info.score.assists.saturating_add(step)
            });
        }
        self.with_mode(|mode, game| mode.on_death(game, &death));
        self.ask(Listener::Mode, &Hook::Death(death));
        if self.info(player).is_some_and(|info| info.spectator) {
            self.despawn_pawn(player);
        }
    }

    /// Whoever breaks an object answers for what it does as it breaks.
    fn breaker_of(&self, object: Instigator) -> Option<Instigator> {
        self.state.records.get(&object.actor.into())?.broken_by
    }

    /// A broken object is gone at once; a body lies for a while.
    fn schedule_removal(&mut self, dead: Actor, killer: Option<Instigator>) {
        let (game, now) = (self.game.clone(), self.state.tick);
        if let Some(record) = self.record_in_life(dead) {
            let is_object = record.character.class_def(&game.rules).object;
            record.broken_by = killer.filter(|_| is_object);
            record.remove_at =
                Some(now.after(if is_object { 0 } else { game.secrets.drops.corpse }));
        }
    }
}
