//! The events that the HUD announces.

use gavel_client_sim::{Drawn, Frame};
use gavel_protocol::{Actor, Cause, ClassId, Ending, Event, PlayerId, StoryEvent, WeaponResult};
use gavel_sim::{Rules, defs::Verb};
use glam::Vec3;
use serde::Serialize;
use tsify::Tsify;

use super::{
    Room,
    words::{RefusalView, refusal, title},
};

#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum News {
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
#[derive(Debug, Serialize, Tsify)]
pub(super) struct Party {
    pub name: String,
    /// Of its team, as 0xRRGGBB.
    colour: Option<u32>,
    pub me: bool,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Tone {
    Plain,
    Good,
    Bad,
}

pub(super) fn of(room: &Room, frame: &Frame, event: &Event) -> Option<News> {
    let is_me = |who: Actor| who.player == Some(room.me);
    let above = |who: Actor| {
        let body = body(frame, who)?;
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
                killer: killer.filter(is_other).map(|by| party(room, frame, by)),
                victim: party(room, frame, victim),
                means: means(room.rules, cause),
            }
        }
        Event::Message { action, from, ref body }
            if [Verb::Chat.id(), Verb::TeamChat.id()].contains(&action) =>
        {
            News::Chat {
                from: from.map(|id| player(room, id)),
                team: action == Verb::TeamChat.id(),
                text: String::from_utf8_lossy(body).into_owned(),
            }
        }
        Event::Refused { refusal: ref refused, .. } => {
            News::Refusal { refusal: refusal(room.rules, refused) }
        }
        Event::Story { ref news, .. }
            if matches!(**news, StoryEvent::Guessed { right: false, .. }) =>
        {
            News::WrongGuess
        }
        // A reload tells again of all that the player has.
        _ if frame.reloaded => return None,
        _ => {
            let (heading, text, tone) = notice(room, event)?;
            News::Notice { heading: heading.to_owned(), text, tone }
        }
    })
}

fn notice(room: &Room, event: &Event) -> Option<(&'static str, String, Tone)> {
    let (rules, is_me) = (room.rules, |who: Actor| who.player == Some(room.me));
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

fn body(frame: &Frame, who: Actor) -> Option<&Drawn> {
    frame.entities.iter().find(|it| it.state.id == who.entity)
}

fn party(room: &Room, frame: &Frame, who: Actor) -> Party {
    if let Some(id) = who.player {
        return player(room, id);
    }
    let state = body(frame, who).map(|it| &it.state);
    let class = state.and_then(|it| room.rules.classes().get(ClassId(it.def)));
    Party {
        name: class.map_or_else(|| "An enemy".to_owned(), |class| title(&class.name)),
        colour: room.colour(state.and_then(|it| it.team)),
        me: false,
    }
}

fn player(room: &Room, id: PlayerId) -> Party {
    let info = room.player(id);
    Party {
        name: info.map_or("A player who left", |it| &it.name).to_owned(),
        colour: room.colour(info.and_then(|it| it.team)),
        me: id == room.me,
    }
}

fn means(rules: &Rules, cause: Cause) -> String {
    match cause {
        Cause::Weapon(id) => title(&rules.weapons()[id].name),
        Cause::Ability(id) => title(&rules.abilities()[id].name),
        Cause::Effect(id) => title(&rules.effects()[id].name),
        Cause::Prop(id) => title(&rules.props()[id].name),
        Cause::Loose(id) => title(&rules.loose()[id].name),
        _ => title(rules.cause_name(cause)),
    }
}
