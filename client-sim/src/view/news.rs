//! The few events that a HUD announces. Every other is still among [`HudView::events`](super::HudView).

use gavel_protocol::{Actor, Cause, Ending, EntityId, Event, StoryEvent, TeamId, WeaponResult};
use gavel_sim::{Rules, defs::Verb};
use glam::Vec3;
use serde::Serialize;

use super::{RefusalView, ViewModel, refusal, title};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum News {
    /// The player hurt another.
    Hit {
        amount: f32,
        headshot: bool,
        at: Option<[f32; 3]>,
    },
    /// The player was hurt, by somebody at `from` if that one is in view.
    Hurt {
        from: Option<[f32; 3]>,
    },
    Kill {
        killer: Option<Party>,
        victim: Party,
        means: String,
    },
    /// With no `from`, the server said it.
    Chat {
        from: Option<Party>,
        team: bool,
        text: String,
    },
    Refusal {
        refusal: RefusalView,
    },
    Notice {
        heading: String,
        text: String,
        tone: Tone,
    },
    WrongGuess,
}

/// Somebody whom the news names.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Party {
    pub name: String,
    pub team: Option<TeamId>,
    pub me: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

pub(super) fn of(model: &ViewModel, event: &Event) -> Option<News> {
    let is_me = |who: Actor| who.player == Some(model.me);
    let above = |who: Actor| {
        let body = model.frame.entities.iter().find(|it| it.state.id == who.entity)?;
        Some((body.position + Vec3::Y * body.size.map_or(0.0, |size| size.y * 0.8)).into())
    };
    Some(match *event {
        Event::Damaged { victim, instigator, .. } if is_me(victim) => {
            News::Hurt { from: instigator.filter(|&by| !is_me(by)).and_then(above) }
        }
        Event::Damaged { victim, instigator: Some(by), amount, headshot, .. } if is_me(by) => {
            News::Hit { amount, headshot, at: above(victim) }
        }
        Event::Died { victim, killer, cause, .. } => {
            let is_other = |by: &Actor| by.player != victim.player || by.entity != victim.entity;
            News::Kill {
                killer: killer.filter(is_other).map(|by| party(model, by)),
                victim: party(model, victim),
                means: means(&model.rules, cause),
            }
        }
        Event::Message { action, from, ref body }
            if [Verb::Chat.id(), Verb::TeamChat.id()].contains(&action) =>
        {
            News::Chat {
                from: from.map(|_| party(model, Actor { entity: EntityId::NOBODY, player: from })),
                team: action == Verb::TeamChat.id(),
                text: String::from_utf8_lossy(body).into_owned(),
            }
        }
        Event::Refused { refusal: ref refused, .. } => {
            News::Refusal { refusal: refusal(&model.rules, refused) }
        }
        Event::Story { ref news, .. }
            if matches!(**news, StoryEvent::Guessed { right: false, .. }) =>
        {
            News::WrongGuess
        }
        // A reload tells again of all that the player has.
        _ if model.frame.reloaded => return None,
        _ => {
            let (heading, text, tone) = notice(model, event)?;
            News::Notice { heading: heading.to_owned(), text, tone }
        }
    })
}

fn notice(model: &ViewModel, event: &Event) -> Option<(&'static str, String, Tone)> {
    let (rules, is_me) = (&model.rules, |who: Actor| who.player == Some(model.me));
    Some(match *event {
        Event::Collected { who, pickup } if is_me(who) => {
            ("Picked up", title(&rules.pickups()[pickup].name), Tone::Plain)
        }
        Event::WeaponTaken { who, weapon, result } if is_me(who) => {
            let heading = if result == WeaponResult::Refilled { "Ammunition" } else { "Weapon" };
            (heading, title(&rules.weapons()[weapon].name), Tone::Plain)
        }
        Event::ItemsChanged { who, item, count: count @ 1.. } if is_me(who) => {
            ("Inventory", format!("{} × {count}", title(&rules.items()[item].name)), Tone::Plain)
        }
        Event::JournalWritten { who, ref entry } if is_me(who) => {
            ("Journal", title(&entry.title), Tone::Good)
        }
        Event::RegionFound { who, ref region } if is_me(who) => {
            ("Discovered", title(&region.name), Tone::Good)
        }
        Event::Story { ref news, .. } => match **news {
            StoryEvent::Solved { prop } => ("Solved", title(&rules.props()[prop].name), Tone::Good),
            StoryEvent::TrialEnded { ending, .. } => match ending {
                Ending::Completed => ("Trial", "Passed".to_owned(), Tone::Good),
                Ending::TimedOut => ("Trial", "Out of time".to_owned(), Tone::Bad),
                _ => ("Trial", "Failed".to_owned(), Tone::Bad),
            },
            _ => return None,
        },
        _ => return None,
    })
}

fn party(model: &ViewModel, who: Actor) -> Party {
    let team = match who.player {
        Some(id) => model.player(id).and_then(|it| it.team),
        None => model.entity(who.entity).and_then(|it| it.team),
    };
    Party { name: model.name_of(who), team, me: who.player == Some(model.me) }
}

fn means(rules: &Rules, cause: Cause) -> String {
    match cause {
        Cause::Weapon(id) => title(&rules.weapons()[id].name),
        Cause::Ability(id) => title(&rules.abilities()[id].name),
        Cause::Effect(id) => title(&rules.effects()[id].name),
        Cause::Prop(id) => title(&rules.props()[id].name),
        Cause::Loose(id) => title(&rules.loose()[id].name),
        Cause::Pickup(id) => title(&rules.pickups()[id].name),
        Cause::Item(id) => title(&rules.items()[id].name),
        Cause::Hazard(_)
        | Cause::Action(_)
        | Cause::Fall
        | Cause::Drowning
        | Cause::Forfeit
        | Cause::Finding
        | Cause::Mode
        | Cause::Story
        | Cause::Directive => title(rules.cause_name(cause)),
    }
}
