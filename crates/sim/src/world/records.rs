//! The records that own characters.

use gavel_protocol::{Actor, AttributeId, EntityId, Event, Input, PlayerId, PlayerInfo, Tick};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::{
    Audience, Identity, World, custom::Recharges, damage::DamageSource, hits::RecentHit,
    idle::Activity, participation::Participation, rewind::PositionHistory, signals::Pending,
};
use crate::{
    Character, PlayerState,
    character::{Context, Instigator},
};

/// Whose a character is: a player's, or its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Owner {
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
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub info: Option<PlayerInfo>,
    pub character: Character,
    pub player_state: PlayerState,
    /// The controls to repeat while commands are missing, and for how many more ticks.
    pub last_input: (Input, u32),
    pub recharges: Recharges,
    pub identity: Option<Identity>,
    pub participation: Participation,
    pub activity: Activity,
    /// The pools of a life that its player left alive. Its next life goes on with them.
    pub left_with: Option<Vec<(AttributeId, f32)>>,
    /// While it holds a key item: where it last stood safely.
    pub footing: Option<IVec3>,
    /// Its player has lost its connection, and may come back.
    pub is_absent: bool,
    pub is_watch_only: bool,
    pub trail: PositionHistory,
    /// While it hides: the ticks until it is next heard to breathe.
    pub breath_in: u32,
    pub recent_hits: Vec<RecentHit>,
    /// The hit that took its last health, until the death is declared.
    pub fatal: Option<DamageSource>,
    /// The enemies who hurt it lately, the latest last, and when each one's credit lapses.
    pub attackers: Vec<(Instigator, Tick)>,
    pub history: Vec<(Tick, Event)>,
    /// For a character that owns itself: the spawner that counts it, and when its body goes.
    pub home: Option<u16>,
    pub remove_at: Option<Tick>,
    pub broken_by: Option<Instigator>,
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
            footing: None,
            is_absent: false,
            is_watch_only: false,
            trail: PositionHistory::default(),
            breath_in: 0,
            recent_hits: Vec::new(),
            fatal: None,
            attackers: Vec::new(),
            history: Vec::new(),
            home: None,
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
    pub(super) fn character_of(&self, owner: impl Into<Owner>) -> Option<&Character> {
        self.state.records.get(&owner.into()).map(|record| &record.character)
    }

    /// The record of `actor`, if that life is still its current one.
    pub(super) fn record_in_life(&mut self, actor: Actor) -> Option<&mut Record> {
        let record = self.state.records.get_mut(&actor.into())?;
        (record.character.entity() == Some(actor.entity)).then_some(record)
    }

    /// Works on a character, and queues the signals that it gives.
    pub(super) fn with_character<T>(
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

    /// Notes where every body is now.
    pub(super) fn refresh_hitboxes(&mut self) {
        let present = self.state.records.iter().filter(|(_, it)| it.character.entity().is_some());
        let hitboxes = &mut self.scratch.hitboxes;
        hitboxes.clear();
        hitboxes.extend(
            present.map(|(owner, it)| it.character.hitbox(owner.player(), &self.game.rules)),
        );
        hitboxes.sort_unstable_by_key(|it| it.who.actor.entity);
    }
}
