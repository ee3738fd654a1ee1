//! Events in a designer's words: names in place of ids.

use std::fmt;

use gavel_protocol::{Actor, Cause, EntityId, Event, PlayerId};
use serde::{Serialize, Serializer};

use super::{Audience, Notice, World};

/// An event's kind and its fields. A field with no value, such as a fall's killer, is left out.
/// It serializes as a map of its fields.
#[derive(Clone, Debug)]
pub struct Description {
    pub(crate) kind: &'static str,
    pub(crate) fields: Vec<(&'static str, Datum)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Datum {
    Nothing,
    Flag(bool),
    Number(f32),
    Name(String),
    Names(Vec<String>),
}

/// A number without the digits that are only rounding error.
pub(crate) struct Rounded(pub f32);

impl Datum {
    pub fn name(name: &str) -> Self {
        Self::Name(name.to_owned())
    }

    /// The name that a variant without fields has in data files.
    pub fn variant(variant: impl Serialize) -> Self {
        toml::Value::try_from(variant)
            .ok()
            .and_then(|value| value.as_str().map(Self::name))
            .unwrap_or(Self::Nothing)
    }
}

impl World {
    /// A player's name, or what a character that owns itself is.
    pub(crate) fn name_of(&self, actor: Actor) -> String {
        match (actor.player, self.character_of(actor)) {
            (Some(player), _) => self.player_name(player),
            (None, Some(it)) => {
                format!("{} #{}", self.game.rules.classes.name(it.class()), actor.entity)
            }
            (None, None) => format!("#{}", actor.entity),
        }
    }

    fn player_name(&self, player: PlayerId) -> String {
        self.info(player).map_or_else(|| format!("player {player}"), |info| info.name.clone())
    }

    /// A notice of the last step, by name. None for one that only keeps a client's books.
    pub fn describe_notice(&self, notice: &Notice) -> Option<Description> {
        self.describe_told(&notice.event, notice.audience, &|it| self.name_of(it))
    }

    /// The same for an event of any world of this game, whose characters `name_of` knows.
    pub fn describe_told(
        &self,
        event: &Event,
        audience: Audience,
        name_of: &dyn Fn(Actor) -> String,
    ) -> Option<Description> {
        let notice = Notice { audience, event: event.clone(), stopped: None };
        let mut description = self.describe_addressed(&notice, name_of)?;
        if let Event::Refused { refusal, .. } = event {
            let reasons = refusal.blockers.iter().map(ToString::to_string).collect();
            description.fields.push(("why", Datum::Names(reasons)));
        }
        Some(description)
    }

    /// As [`Self::describe`], and says whose a refusal is, which only its address tells.
    pub(crate) fn describe_addressed(
        &self,
        notice: &Notice,
        name_of: &dyn Fn(Actor) -> String,
    ) -> Option<Description> {
        let mut description = self.describe(&notice.event, name_of)?;
        let owner = match notice.audience {
            Audience::Only([player, _]) => Some(Actor { entity: EntityId::default(), player }),
            Audience::Itself(entity) => Some(Actor { entity, player: None }),
            _ => None,
        };
        if let (Event::Refused { .. }, Some(owner)) = (&notice.event, owner) {
            description.fields.insert(0, ("who", Datum::Name(name_of(owner))));
        }
        Some(description)
    }

    /// Gives `None` for the events that only keep a client's books.
    pub(crate) fn describe(
        &self,
        event: &Event,
        name_of: &dyn Fn(Actor) -> String,
    ) -> Option<Description> {
        let rules = &self.game.rules;
        let actor = |actor: &Actor| Datum::Name(name_of(*actor));
        let player_name =
            |player| name_of(Actor { entity: EntityId::NOBODY, player: Some(player) });
        let anyone = |who: &Option<Actor>| who.as_ref().map_or(Datum::Nothing, actor);
        let means = |cause: &Cause| ("cause", Datum::name(rules.cause_name(*cause)));
        let used =
            |who, id| vec![("who", actor(who)), ("ability", Datum::name(rules.abilities.name(id)))];
        let carried =
            |who, id| vec![("who", actor(who)), ("weapon", Datum::name(rules.weapons.name(id)))];
        let with = |mut fields: Vec<_>, last| {
            fields.push(last);
            fields
        };
        let (kind, mut fields) = match event {
            Event::Refused { refusal, .. } => {
                let blockers = || refusal.blockers.iter();
                let kinds = blockers().map(|it| it.kind.key().to_owned()).collect();
                let fields = vec![
                    ("action", Datum::name(&refusal.action)),
                    ("kind", Datum::Names(kinds)),
                    ("name", Datum::Names(blockers().map(|it| it.name.clone()).collect())),
                ];
                ("refused", fields)
            }
            Event::Spawned { who, respawn, .. } => {
                ("spawned", vec![("who", actor(who)), ("respawn", Datum::Flag(*respawn))])
            }
            Event::Story { of, news } => {
                let (kind, fields) = self.describe_story(news)?;
                let who = of.map(|it| Actor { entity: Default::default(), player: Some(it) });
                (kind, [vec![("who", anyone(&who))], fields].concat())
            }
            Event::Jumped { who } => ("jumped", vec![("who", actor(who))]),
            Event::Landed { who } => ("landed", vec![("who", actor(who))]),
            Event::AbilityStarted { who, ability } => ("ability_started", used(who, *ability)),
            Event::AbilityCommitted { who, ability } => ("ability_committed", used(who, *ability)),
            Event::AbilityEnded { who, ability, reason } => {
                ("ability_ended", with(used(who, *ability), ("reason", Datum::variant(reason))))
            }
            Event::Traced { who, cause, .. } => ("traced", vec![("who", actor(who)), means(cause)]),
            Event::Damaged { victim, instigator, cause, amount, absorbed, headshot } => {
                let fields = vec![
                    ("who", actor(victim)),
                    ("by", anyone(instigator)),
                    means(cause),
                    ("amount", Datum::Number(*amount)),
                    ("absorbed", Datum::Number(*absorbed)),
                    ("headshot", Datum::Flag(*headshot)),
                ];
                ("damaged", fields)
            }
            Event::Restored { who, instigator, cause, pool, amount } => {
                let fields = vec![
                    ("who", actor(who)),
                    ("by", anyone(instigator)),
                    means(cause),
                    ("pool", Datum::name(rules.attributes.name(*pool))),
                    ("amount", Datum::Number(*amount)),
                ];
                ("restored", fields)
            }
            Event::Died { victim, killer, cause, assists } => {
                let assists = assists.iter().map(|&player| player_name(player)).collect();
                let fields = vec![("who", actor(victim)), ("by", anyone(killer)), means(cause)];
                ("died", with(fields, ("assist", Datum::Names(assists))))
            }
            Event::Broken { object, class, by } => {
                let class = Datum::name(rules.classes.name(*class));
                ("broken", vec![("who", actor(object)), ("by", anyone(by)), ("class", class)])
            }
            Event::Revived { who, by, .. } => {
                ("revived", vec![("who", actor(who)), ("by", anyone(by))])
            }
            Event::Collected { who, pickup } => {
                let pickup = Datum::name(rules.pickups.name(*pickup));
                ("collected", vec![("who", actor(who)), ("pickup", pickup)])
            }
            Event::WeaponTaken { who, weapon, result } => {
                ("weapon_taken", with(carried(who, *weapon), ("result", Datum::variant(result))))
            }
            Event::WeaponDropped { who, weapon } => ("weapon_dropped", carried(who, *weapon)),
            Event::Cue { cue, on, .. } => {
                ("cue", vec![("cue", Datum::name(rules.cues.name(*cue))), ("who", anyone(on))])
            }
            Event::Message { action, from, body } => {
                let who = from.map_or(Datum::Nothing, |it| Datum::Name(player_name(it)));
                let (action, body) = (rules.actions.name(*action), String::from_utf8_lossy(body));
                let body = Datum::Name(body.escape_debug().to_string());
                ("message", vec![("who", who), ("action", Datum::name(action)), ("body", body)])
            }
            Event::PropReached { prop, state } => {
                let state = Datum::name(rules.props.get(*prop)?.states.name(*state));
                ("reached", vec![("prop", Datum::name(rules.props.name(*prop))), ("state", state)])
            }
            Event::PropUsed { who, prop } => {
                ("used", vec![("who", actor(who)), ("prop", Datum::name(rules.props.name(*prop)))])
            }
            Event::FlagChanged { flag, value, of } => {
                let (flag, value) = (rules.flags.name(*flag), Datum::Number(*value as f32));
                (
                    "flag_changed",
                    vec![("who", anyone(of)), ("flag", Datum::name(flag)), ("value", value)],
                )
            }
            Event::ItemsChanged { who, item, count } => {
                let (item, held) = (rules.items.name(*item), Datum::Number((*count).into()));
                (
                    "items_changed",
                    vec![("who", actor(who)), ("item", Datum::name(item)), ("held", held)],
                )
            }
            Event::Equipped { who, item, worn } => {
                let item = ("item", Datum::name(rules.items.name(*item)));
                ("equipped", vec![("who", actor(who)), item, ("worn", Datum::Flag(*worn))])
            }
            Event::Grabbed { who, object } => (
                "grabbed",
                vec![("who", actor(who)), ("loose", Datum::name(rules.loose.name(*object)))],
            ),
            Event::LetGo { who, object, thrown } => {
                let object = ("loose", Datum::name(rules.loose.name(*object)));
                ("let_go", vec![("who", actor(who)), object, ("thrown", Datum::Flag(*thrown))])
            }
            Event::JournalWritten { who, entry } => {
                let entry = Datum::name(self.game.secrets.journal.name(entry.id));
                ("journal_written", vec![("who", actor(who)), ("entry", entry)])
            }
            Event::RegionFound { who, region } => {
                let region = Datum::name(self.game.secrets.regions.name(region.id));
                ("region_found", vec![("who", actor(who)), ("region", region)])
            }
            _ => return None,
        };
        fields.retain(|(_, datum)| *datum != Datum::Nothing && *datum != Datum::Names(Vec::new()));
        Some(Description { kind, fields })
    }
}

impl Description {
    /// Such as `died` or `refused`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    pub(crate) fn field(&self, key: &str) -> &Datum {
        self.fields.iter().find(|(own, _)| *own == key).map_or(&Datum::Nothing, |(_, datum)| datum)
    }
}

impl Serialize for Description {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.fields.iter().map(|(key, datum)| (key, datum)))
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind)?;
        self.fields.iter().try_for_each(|(key, datum)| write!(f, " {key}={datum}"))
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("none"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => Rounded(*number).fmt(f),
            Self::Name(name) => f.write_str(name),
            Self::Names(names) => f.write_str(&names.join(",")),
        }
    }
}

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        (libm::round(f64::from(self.0) * 1000.0) / 1000.0 + 0.0).fmt(f)
    }
}
