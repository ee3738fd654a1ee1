//! The records that own characters.

use gavel_protocol::{
    Actor, AttributeId, EntityId, Event, Input, PlayerId, PlayerInfo, Tick, WeaponId,
};
use serde::{Deserialize, Serialize};

use super::{
    Audience, Identity, World, custom::Recharges, damage::DamageSource, hits::RecentHit,
    idle::Activity, lives::PawnOf, participation::Participation, rewind::PositionHistory,
    signals::Pending,
};
use crate::{
    Character, PlayerState,
    character::{Context, Hitbox, Instigator},
};

/// Whose a character is: a player's, or its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Owner {
    Player(PlayerId),
    Itself(EntityId),
}

impl Owner {
    pub fn player(self) -> Option<PlayerId> {
        match self {
            Self::Player(player) => Some(player),
            Self::Itself(_) => None,
        }
    }
}

impl From<Actor> for Owner {
    fn from(actor: Actor) -> Self {
        actor.player.map_or(Self::Itself(actor.entity), Self::Player)
    }
}

impl From<PlayerId> for Owner {
    fn from(player: PlayerId) -> Self {
        Self::Player(player)
    }
}

/// A character, and what only the server knows of it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    pub info: Option<PlayerInfo>,
    pub character: Character,
    pub player_state: PlayerState,
    /// The controls to repeat while commands are missing, and for how many more ticks.
    pub(super) last_input: (Input, u32),
    pub(super) recharges: Recharges,
    pub(super) identity: Option<Identity>,
    pub(super) participation: Participation,
    pub(super) activity: Activity,
    /// The pools of a life that its player left alive. Its next life goes on with them.
    pub(super) left_with: Option<Vec<(AttributeId, f32)>>,
    /// Its player has lost its connection, and may come back.
    pub(super) is_absent: bool,
    pub(super) is_watch_only: bool,
    /// The game has set its team, so balancing leaves it there.
    pub(super) keeps_team: bool,
    /// What it carried as it survived the last round, for its next life.
    pub(super) kept_weapons: Option<Vec<WeaponId>>,
    pub(super) trail: PositionHistory,
    pub(super) recent_hits: Vec<RecentHit>,
    /// The hit that took its last health, until the death is declared.
    pub(super) fatal: Option<DamageSource>,
    /// A `dying` ability saved it on this tick, and the rest of that volley does not kill it.
    pub(super) spared_at: Option<Tick>,
    /// The enemies who hurt it lately, the latest last, and when each one's credit lapses.
    pub(super) attackers: Vec<(Instigator, Tick)>,
    pub(super) history: Vec<(Tick, Event)>,
    /// For a character that owns itself: when its body goes.
    pub(super) remove_at: Option<Tick>,
    pub(super) broken_by: Option<Instigator>,
}

impl Record {
    pub fn new(info: Option<PlayerInfo>, character: Character) -> Self {
        Self {
            info,
            character,
            player_state: PlayerState::default(),
            last_input: Default::default(),
            recharges: Recharges::default(),
            identity: None,
            participation: Participation::default(),
            activity: Activity::default(),
            left_with: None,
            is_absent: false,
            is_watch_only: false,
            keeps_team: false,
            kept_weapons: None,
            trail: PositionHistory::default(),
            recent_hits: Vec::new(),
            fatal: None,
            spared_at: None,
            attackers: Vec::new(),
            history: Vec::new(),
            remove_at: None,
            broken_by: None,
        }
    }
}

impl World {
    /// A player's line of the scoreboard.
    pub fn info(&self, player: PlayerId) -> Option<&PlayerInfo> {
        self.state.records.get(&player.into())?.info.as_ref()
    }

    /// A player's character.
    pub fn character(&self, player: PlayerId) -> Option<&Character> {
        self.character_of(player)
    }

    /// The one accessor, for players and for characters that own themselves.
    pub(crate) fn character_of(&self, owner: impl Into<Owner>) -> Option<&Character> {
        self.state.records.get(&owner.into()).map(|record| &record.character)
    }

    pub fn player_state(&self, player: PlayerId) -> Option<&PlayerState> {
        self.record(player).map(|record| &record.player_state)
    }

    pub(crate) fn player_state_of(&self, who: Actor) -> Option<&PlayerState> {
        self.record(who).map(|record| &record.player_state)
    }

    pub(crate) fn record(&self, owner: impl Into<Owner>) -> Option<&Record> {
        self.state.records.get(&owner.into())
    }

    pub(super) fn change_record(&mut self, player: PlayerId, change: impl FnOnce(&mut Record)) {
        self.state.records.get_mut(&player.into()).map(change);
    }

    /// The players' come first.
    pub(crate) fn records(&self) -> impl Iterator<Item = (Owner, &Record)> {
        self.state.records.iter().map(|(&owner, record)| (owner, record))
    }

    pub(crate) fn characters_mut(&mut self) -> impl Iterator<Item = &mut Character> {
        self.state.records.values_mut().map(|it| &mut it.character)
    }

    /// Whose pawn an entity is.
    pub(crate) fn owner_of_pawn(&self, id: EntityId) -> Option<Owner> {
        let (_, &PawnOf(player)) = self.state.entities.get_as(id)?;
        Some(Actor { entity: id, player }.into())
    }

    /// Any entity, as something that outcomes are done to.
    pub(crate) fn as_target(&self, id: EntityId) -> Option<Instigator> {
        let view = self.entity(id)?;
        Some(Instigator {
            actor: Actor { entity: id, player: view.player },
            team: view.team,
            owner: view.owner,
        })
    }

    /// The record of `actor`, if that life is still its current one.
    pub(crate) fn record_in_life(&mut self, actor: Actor) -> Option<&mut Record> {
        let record = self.state.records.get_mut(&actor.into())?;
        (record.character.entity() == Some(actor.entity)).then_some(record)
    }

    /// Works on a character, and queues the signals that it gives.
    pub(crate) fn with_character<T>(
        &mut self,
        owner: impl Into<Owner>,
        work: impl FnOnce(&mut Character, &mut Context) -> T,
    ) -> Option<T> {
        let owner = owner.into();
        let Record { character, player_state, .. } = self.state.records.get_mut(&owner)?;
        let scratch = &mut self.scratch;
        let mut cx = Context {
            rules: &self.game.rules,
            phase: self.state.status.phase,
            player: owner.player(),
            others: &scratch.hitboxes,
            room_state: &self.state.room_state,
            player_state,
            signals: &mut scratch.signals,
            camera_lag: 0.0,
        };
        let result = work(character, &mut cx);
        let who = character.as_instigator(owner.player());
        let (depth, view_age) = (scratch.depth, scratch.view_age);
        scratch.pending.extend(scratch.signals.drain(..).map(|signal| Pending {
            who,
            signal,
            depth,
            view_age,
        }));
        Some(result)
    }

    /// Changes a player's line of the scoreboard, and tells everyone. One who has left still
    /// gains by what it set off, though no scoreboard shows it.
    pub(super) fn update_player(&mut self, player: PlayerId, change: impl FnOnce(&mut PlayerInfo)) {
        let record = self.state.records.get_mut(&player.into());
        if let Some(info) = record.and_then(|record| record.info.as_mut()) {
            let mut changed = info.clone();
            change(&mut changed);
            if changed != *info {
                info.clone_from(&changed);
                self.emit(Audience::Everyone, Event::PlayerUpdated(changed));
            }
        } else if let Some(info) =
            self.state.leavers.get_mut(&player).and_then(|it| it.record.info.as_mut())
        {
            change(info);
        }
    }

    pub(crate) fn current_hitboxes(&self) -> impl Iterator<Item = Hitbox> {
        let present = self.records().filter(|(_, it)| it.character.entity().is_some());
        let pawns =
            present.map(|(owner, it)| it.character.hitbox(owner.player(), &self.game.rules));
        pawns.chain(self.plain_hitboxes())
    }

    /// Notes where every body is now.
    pub(crate) fn refresh_hitboxes(&mut self) {
        let mut hitboxes = std::mem::take(&mut self.scratch.hitboxes);
        hitboxes.clear();
        hitboxes.extend(self.current_hitboxes());
        hitboxes.sort_unstable_by_key(|it| it.who.actor.entity);
        self.scratch.hitboxes = hitboxes;
    }
}
