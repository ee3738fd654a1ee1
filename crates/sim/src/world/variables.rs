//! Changes variables and emits a game's own events, and decides who is told.

use crate::defs::{HitContext, Party};
use gavel_protocol::{
    Blocker, BlockerKind, EntityId, Event, GameEventId, GameField, Holder, Value, VariableId,
};

use super::records::Owner;
use crate::{
    Audience, Character, World,
    defs::{GameFieldDef, HolderKind, MAX_INTEGER, Readers, ValueSource, ValueType, VariableDef},
};

/// Of values that differ from their defaults, in the whole room.
const MAX_VALUES: usize = 1 << 16;

impl World {
    /// None gives it its default.
    pub(crate) fn set_variable(
        &mut self,
        variable: VariableId,
        holder: Holder,
        value: Option<Value>,
    ) -> Result<(), Blocker> {
        let rules = &self.game.rules;
        let (def, name) = (rules.variables.find(variable)?, rules.variables.name(variable));
        if !self.can_hold(def, holder) {
            return Err(Blocker::new(BlockerKind::Target, format!("a holder of {name}")));
        }
        let value = value.map(|it| self.checked(it, def.value_type)).transpose()?;
        let (value, all) =
            (value.filter(|&it| Some(it) != def.default), &self.state.room_state.variables);
        let old = all.stored(variable, holder);
        if old.is_none() && value.is_some() && all.iter().len() >= MAX_VALUES {
            return Err(self.refuse_at_limit("variables", MAX_VALUES));
        }
        if value != old {
            self.store_variable(variable, holder, value);
        }
        Ok(())
    }

    fn can_hold(&self, def: &VariableDef, holder: Holder) -> bool {
        def.on.admits(holder)
            && match holder {
                Holder::Room => true,
                Holder::Team(team) => self.game.rules.teams.get(team).is_some(),
                Holder::Player(player) => self.knows(player),
                Holder::Entity(id) if def.on == HolderKind::Player => {
                    self.record(Owner::Itself(id)).is_some()
                }
                Holder::Entity(id) => self.state.entities.get(id).is_some(),
            }
    }

    pub(crate) fn store_variable(
        &mut self,
        variable: VariableId,
        holder: Holder,
        value: Option<Value>,
    ) {
        self.state.room_state.variables.set(variable, holder, value);
        let audience = self.audience_of(self.game.rules.variables[variable].audience, holder);
        self.emit(audience, Event::VariableChanged { holder, variable, value });
    }

    /// Gives the holder's variables that `ends` picks their defaults.
    pub(crate) fn clear_variables(&mut self, holder: Holder, ends: impl Fn(&VariableDef) -> bool) {
        let own = self.state.room_state.variables.of(holder).map(|(variable, _)| variable);
        let ending: Vec<_> = own.filter(|&it| ends(&self.game.rules.variables[it])).collect();
        ending.into_iter().for_each(|variable| self.store_variable(variable, holder, None));
    }

    /// `values` are in the order of the event's fields.
    pub(crate) fn emit_game_event(
        &mut self,
        event: GameEventId,
        about: Holder,
        values: &[Option<Value>],
    ) -> Result<(), Blocker> {
        let def = self.game.rules.events.find(event)?;
        if values.len() > def.fields.len() {
            return Err(Blocker::new(BlockerKind::Target, "no more values than fields"));
        }
        let field = |(index, def): (usize, &GameFieldDef)| {
            let value = values.get(index).copied().flatten();
            let value = value.map(|it| self.checked(it, def.value_type)).transpose()?;
            Ok(GameField { value, is_public: def.is_public })
        };
        let fields = def.fields.iter().enumerate().map(field).collect::<Result<_, Blocker>>()?;
        let audience = match self.audience_of(def.audience, about) {
            // A player always sees itself.
            Audience::Witnesses(EntityId::NOBODY) => self.audience_of(Readers::Owner, about),
            audience => audience,
        };
        self.emit(audience, Event::Game { event, fields });
        Ok(())
    }

    /// The value as it is kept, unless it is of another type or names nothing of this game.
    fn checked(&self, value: Value, wanted: ValueType) -> Result<Value, Blocker> {
        let rules = &self.game.rules;
        let wrong = || Blocker::new(BlockerKind::Target, format!("a valid {}", wanted.key()));
        match value {
            _ if ValueType::of(value) != wanted => Err(wrong()),
            Value::Integer(it) => Ok(Value::Integer(it.clamp(-MAX_INTEGER, MAX_INTEGER))),
            Value::Number(it) => it.is_finite().then_some(value).ok_or_else(wrong),
            Value::Text(id) => rules.texts.find(id).map(|_| value),
            Value::Team(id) => rules.teams.find(id).map(|()| value),
            Value::Flag(_)
            | Value::Position(_)
            | Value::Player(_)
            | Value::Entity(_)
            | Value::Deadline(_) => Ok(value),
        }
    }

    /// Who `readers` are, for something of this holder's.
    pub fn audience_of(&self, readers: Readers, holder: Holder) -> Audience {
        let (entity, owner, team) = match holder {
            Holder::Room => (None, None, None),
            Holder::Team(team) => (None, None, Some(team)),
            Holder::Player(player) => {
                let pawn = self.character(player).and_then(Character::entity);
                (pawn, Some(player), self.info(player).and_then(|it| it.team))
            }
            Holder::Entity(id) => {
                let subject = self.subject(id);
                (Some(id), subject.as_ref().and_then(|it| it.owner), subject.and_then(|it| it.team))
            }
        };
        let to_owner = Audience::Only([owner, None]);
        match readers {
            Readers::All => Audience::Everyone,
            Readers::Visible if matches!(holder, Holder::Room | Holder::Team(_)) => {
                Audience::Everyone
            }
            // Under fog of war nobody sees a player who has no pawn, but a replay does.
            Readers::Visible => Audience::Witnesses(entity.unwrap_or(EntityId::NOBODY)),
            Readers::Team => team.map_or(to_owner, Audience::Team),
            Readers::Owner => to_owner,
            Readers::Server => Audience::NOBODY,
        }
    }

    /// What an outcome of this hit means by `source`.
    pub(super) fn value_of(
        &mut self,
        source: &ValueSource,
        wanted: ValueType,
        context: HitContext,
    ) -> Option<Value> {
        let who = match *source {
            ValueSource::Place(ref place) => {
                return self
                    .locate(place, context)
                    .map(|it| Value::Position(gavel_protocol::to_units(it)));
            }
            ValueSource::Computed(ref amount) => {
                let number = self.amount(amount, context);
                return Some(match wanted {
                    ValueType::Flag => Value::Flag(number > 0.0),
                    ValueType::Integer => Value::Integer(libm::roundf(number) as i32),
                    ValueType::Deadline => Value::Deadline(
                        self.state.tick.after(self.game.rules.tick_rate.ticks(number)),
                    ),
                    _ => Value::Number(number),
                });
            }
            ValueSource::Fixed(value) => return value,
            ValueSource::After(ticks) => {
                return Some(Value::Deadline(self.state.tick.after(ticks)));
            }
            ValueSource::Party(Party::Target) => context.target?,
            ValueSource::Party(Party::Instigator) => context.by?,
        };
        let body = self.entity(who.actor.entity);
        match wanted {
            ValueType::Player => who.actor.player.map(Value::Player),
            ValueType::Entity => body.map(|it| Value::Entity(it.id)),
            ValueType::Team => who.team.map(Value::Team),
            ValueType::Position => body.map(|it| Value::Position(it.position)),
            ValueType::Flag
            | ValueType::Integer
            | ValueType::Number
            | ValueType::Text
            | ValueType::Deadline => None,
        }
    }

    /// After a reload: forgets each value that its variable, or its holder, can no longer have.
    pub(super) fn migrate_variables(&mut self) {
        let is_unfit = |&(holder, variable, value): &(Holder, VariableId, Value)| {
            let def = &self.game.rules.variables[variable];
            ValueType::of(value) != def.value_type
                || def.default == Some(value)
                || !self.can_hold(def, holder)
        };
        let unfit: Vec<_> = self.state.room_state.variables.iter().filter(is_unfit).collect();
        for (holder, variable, _) in unfit {
            self.state.room_state.variables.set(variable, holder, None);
        }
    }
}
