//! What the use key would do now. The server judges whatever is asked.

use gavel_protocol::{
    Blocker, EntityKind, EntityView, Intent, Marker, Moment, PickupId, Preference, PropId, Text,
    WidgetKind, look_direction, to_metres,
};
use gavel_sim::{
    Character, PropUse, Surroundings,
    defs::{Interaction, PickupRules, PropDef, Verb},
};
use glam::Vec3;

use super::{Drawn, Frame};
use crate::{
    core::match_state::MatchState,
    view::{Definition, fill},
};

/// A thing is offered if it is no further than this from straight ahead: a cosine.
const CONE: f32 = 0.5;
/// Sight is judged to this far above a thing on the ground.
const CLEARANCE: f32 = 0.1;

/// Something to do with what is at hand.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prompt {
    pub interaction: Interaction,
    /// None for an entity, which is the intent's target.
    pub prop: Option<PropId>,
    /// Such as `Talk`. For a prop's `use`: the author's words, or else the prop's name.
    pub text: Text,
    /// What players call the prop or the thing. It is empty for a marker.
    pub object: Text,
    /// The intent that asks for it.
    pub intent: Intent,
    /// For a held use, which [`release`](Self::release) gives up: how many seconds it takes.
    pub hold: Option<f32>,
    /// While it is being held: from 0 to 1.
    pub progress: Option<f32>,
    /// Why it would be refused, as far as the client can tell.
    pub blockers: Vec<Blocker>,
}

impl Prompt {
    /// The intent that gives up a held use.
    pub fn release(&self) -> Option<Intent> {
        let is_marker = self.intent.action == Verb::UseMarker.id();
        self.hold.map(|_| if is_marker { Verb::ReleaseMarker } else { Verb::Release }.intent())
    }
}

/// The use under way, or the way out of a seat, a hiding place or a load; or else what is nearest
/// to straight ahead. None while a menu or a scene has the player's attention.
pub(super) fn choose(
    me: &Character,
    frame: &Frame,
    game: &MatchState,
    now: Moment,
) -> Option<Prompt> {
    let (rules, story, camera) = (&*game.rules, &game.story, frame.camera?);
    let is_in_scene =
        story.dialogue.is_some() || story.puzzle.is_some() || story.cutscene.is_some();
    if !me.is_alive() || me.menu(rules).is_some() || is_in_scene {
        return None;
    }
    let ahead = look_direction(camera.yaw, camera.pitch);
    let gaze = Gaze { me, game, around: game.surroundings(), eye: me.eye(rules), ahead };
    if let Some(prop) = me.held_prop() {
        return gaze.use_of(prop);
    }
    if let Some(prop) = me.occupies() {
        let out = if me.cover().is_some() { Interaction::Unhide } else { Interaction::StandUp };
        let prompt = gaze.prompt(out, rules.props()[prop].name.clone(), None, None);
        return Some(Prompt { prop: Some(prop), ..prompt });
    }
    if let Some(prompt) = gaze.on_marker(frame, now) {
        return Some(prompt);
    }
    if let Some(load) = me.carried() {
        let name = rules.loose()[load.object].name.clone();
        return Some(gaze.prompt(Interaction::Drop, name, None, None));
    }
    let props = rules.props().iter().filter_map(|(prop, def)| gaze.on_prop(prop, def));
    let things = frame.entities.iter().filter_map(|thing| gaze.on_thing(thing));
    props.chain(things).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, prompt)| prompt)
}

struct Gaze<'a> {
    me: &'a Character,
    game: &'a MatchState,
    around: Surroundings<'a>,
    eye: Vec3,
    ahead: Vec3,
}

impl Gaze<'_> {
    /// The nearest marker that can be used from here, wherever the player looks.
    fn on_marker(&self, frame: &Frame, now: Moment) -> Option<Prompt> {
        let Self { me, game, around, .. } = *self;
        let usable = game.room_state.widgets().iter().filter_map(|(id, widget)| {
            let WidgetKind::Marker(marker) = &widget.kind else { return None };
            let on = frame.entities.iter().find(|it| Some(it.state.id) == marker.on);
            let way = on.map_or(to_metres(marker.at), |it| it.position) - me.position();
            let distance = way.with_y(0.0).length();
            let is_near = distance <= marker.reach() && way.y.abs() <= Marker::REACH_UP;
            Some((distance, *id, marker.usage.as_ref().filter(|_| is_near)?))
        });
        let (_, id, usage) = usable.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let progress = game.room_state.widgets().iter().find_map(|(_, widget)| match widget.kind {
            WidgetKind::Use { marker, since, .. } if marker == id => {
                Some((now.ticks_since(Moment::at(since)) / usage.ticks as f32).clamp(0.0, 1.0))
            }
            _ => None,
        });
        Some(Prompt {
            interaction: Interaction::Use,
            prop: None,
            text: fill(&usage.prompt, |player| game.roster.get(&player).map_or("", |it| &it.name)),
            object: Text::default(),
            intent: Verb::UseMarker.intent().with_detail(id.0),
            hold: (usage.ticks > 0).then(|| game.rules.tick_rate().seconds(usage.ticks)),
            progress,
            blockers: me.foreseen_blockers(Verb::UseMarker.id(), (None, None), around),
        })
    }

    /// How near to straight ahead the prop is, and what it offers, if it is in reach and in sight.
    fn on_prop(&self, prop: PropId, def: &PropDef) -> Option<(f32, Prompt)> {
        let Self { me, game, around, eye, ahead } = *self;
        let interaction = match def {
            PropDef { dialogue: Some(_), .. } => Interaction::Talk,
            PropDef { puzzle: Some(_), .. } if !game.story.solved.contains(&prop) => {
                Interaction::Puzzle
            }
            PropDef { hide: Some(_), .. } => Interaction::Hide,
            PropDef { seat: Some(_), .. } => Interaction::Sit,
            _ if def.is_usable() => Interaction::Use,
            _ => return None,
        };
        let nearest = |point| game.room_state.nearest_on(prop, point, me.clock(), &game.rules);
        let distance = Some(nearest(eye).distance(eye)).filter(|&it| it <= def.reach)?;
        let alignment = self.alignment(nearest(eye + ahead * distance) - eye);
        let alignment = alignment.filter(|_| me.reaches(prop, around))?;
        if interaction == Interaction::Use {
            return Some((alignment, self.use_of(prop)?));
        }
        Some((alignment, self.prompt(interaction, def.name.clone(), Some(prop), None)))
    }

    /// The same, for what lies on the ground.
    fn on_thing(&self, thing: &Drawn) -> Option<(f32, Prompt)> {
        let (rules, state, at) = (&*self.game.rules, &thing.state, thing.position);
        let is_automatic = || {
            rules.pickups()[PickupId(state.def)].pickup_rules.by_touch
                && self.game.player_state.prefers(Preference::AutoPickUp)
        };
        let (interaction, reach) = match state.kind {
            // Walking over it does as much, and a prompt for each would never leave the screen.
            EntityKind::Pickup if is_automatic() => return None,
            EntityKind::Pickup | EntityKind::Weapon | EntityKind::Stack => {
                (Interaction::Take, PickupRules::REACH)
            }
            EntityKind::Loose => (Interaction::Lift, rules.carrying().reach),
            EntityKind::Character
            | EntityKind::Projectile
            | EntityKind::Area
            | EntityKind::Object
            | EntityKind::Plain => return None,
        };
        let feet = self.me.position();
        let is_near = feet.with_y(at.y.max(feet.y).min(self.eye.y)).distance(at) <= reach;
        let space = self.game.room_state.space(rules, self.me.clock());
        let is_seen = || space.is_clear(self.eye, at + Vec3::Y * CLEARANCE);
        let alignment = self.alignment(at - self.eye).filter(|_| is_near && is_seen())?;
        let name = Definition::of_entity(state, rules)?.title;
        Some((alignment, self.prompt(interaction, name, None, Some(state))))
    }

    /// None outside the cone. What is low need only be faced, as a camera that is above the
    /// character cannot aim it downwards.
    fn alignment(&self, way: Vec3) -> Option<f32> {
        let level = self.ahead.with_y(0.0).normalize_or_zero();
        let facing = way.with_y(0.0).normalize_or(level).dot(level);
        let alignment = way.normalize_or(self.ahead).dot(self.ahead).max(facing.min(CONE));
        (alignment >= CONE).then_some(alignment)
    }

    fn use_of(&self, prop: PropId) -> Option<Prompt> {
        let PropUse { text, intent, hold, progress, blockers } =
            self.me.prop_use(prop, self.around)?;
        let (interaction, object) = (Interaction::Use, self.game.rules.props()[prop].name.clone());
        let prop = Some(prop);
        Some(Prompt { interaction, prop, text, object, intent, hold, progress, blockers })
    }

    fn prompt(
        &self,
        interaction: Interaction,
        object: Text,
        prop: Option<PropId>,
        thing: Option<&EntityView>,
    ) -> Prompt {
        let (text, verb) = (interaction.text(), interaction.verb());
        let mut intent = verb.intent().with_subject(prop.map_or(0, |it| it.0));
        intent.target = thing.map(|it| it.id);
        let blockers = self.me.foreseen_blockers(verb.id(), (prop, thing), self.around);
        Prompt { interaction, prop, text, object, intent, hold: None, progress: None, blockers }
    }
}
