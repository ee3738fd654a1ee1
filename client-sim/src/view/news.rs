//! The few events that a HUD announces. Every other is still among [`HudView::events`](super::HudView).

use gavel_protocol::{Actor, Cause, Ending, EntityId, Event, StoryEvent, TeamId, WeaponResult};
use gavel_sim::{Rules, defs::Verb};
use glam::Vec3;
use serde::Serialize;

use super::{Reason, ViewModel, reasons, title};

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
        reasons: Vec<Reason>,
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
    if let Event::Damaged { victim, instigator, amount, headshot, .. } = *event {
        if is_me(victim) {
            return Some(News::Hurt { from: instigator.filter(|&by| !is_me(by)).and_then(above) });
        }
        instigator.is_some_and(is_me).then(|| News::Hit { amount, headshot, at: above(victim) })
    } else if let Event::Died { victim, killer, cause, .. } = *event {
        Some(News::Kill {
            killer: killer.filter(|&by| by != victim).map(|by| party(model, by)),
            victim: party(model, victim),
            means: means(&model.rules, cause),
        })
    } else if let Event::Message { action, from, ref body } = *event {
        [Verb::Chat.id(), Verb::TeamChat.id()].contains(&action).then(|| News::Chat {
            from: from.map(|_| party(model, Actor { entity: EntityId::NOBODY, player: from })),
            team: action == Verb::TeamChat.id(),
            text: String::from_utf8_lossy(body).into_owned(),
        })
    } else if let Event::Refused { refusal, .. } = event {
        Some(News::Refusal { reasons: reasons(&model.rules, &refusal.blockers) })
    } else if let Event::Story { news, .. } = event
        && matches!(**news, StoryEvent::Guessed { right: false, .. })
    {
        Some(News::WrongGuess)
    } else {
        // A reload tells again of all that the player has.
        let (heading, text, tone) = notice(model, event).filter(|_| !model.frame.reloaded)?;
        Some(News::Notice { heading: heading.to_owned(), text, tone })
    }
}

fn notice(model: &ViewModel, event: &Event) -> Option<(&'static str, String, Tone)> {
    let rules = &model.rules;
    let (who, heading, text, tone) = if let Event::Collected { who, pickup } = *event {
        (who, "Picked up", title(&rules.pickups()[pickup].name), Tone::Plain)
    } else if let Event::WeaponTaken { who, weapon, result } = *event {
        let heading = if result == WeaponResult::Refilled { "Ammunition" } else { "Weapon" };
        (who, heading, title(&rules.weapons()[weapon].name), Tone::Plain)
    } else if let Event::ItemsChanged { who, item, count: count @ 1.. } = *event {
        (who, "Inventory", format!("{} × {count}", title(&rules.items()[item].name)), Tone::Plain)
    } else if let Event::JournalWritten { who, ref entry } = *event {
        (who, "Journal", title(&entry.title), Tone::Good)
    } else if let Event::RegionFound { who, ref region } = *event {
        (who, "Discovered", title(&region.name), Tone::Good)
    } else {
        return story_notice(rules, event);
    };
    (who.player == Some(model.me)).then_some((heading, text, tone))
}

fn story_notice(rules: &Rules, event: &Event) -> Option<(&'static str, String, Tone)> {
    let Event::Story { news, .. } = event else { return None };
    if let StoryEvent::Solved { prop } = **news {
        return Some(("Solved", title(&rules.props()[prop].name), Tone::Good));
    }
    let StoryEvent::TrialEnded { ending, .. } = **news else { return None };
    let (text, tone) = match ending {
        Ending::Completed => ("Passed", Tone::Good),
        Ending::TimedOut => ("Out of time", Tone::Bad),
        Ending::Left
        | Ending::Died
        | Ending::OutOfReach
        | Ending::Interrupted
        | Ending::Failed
        | Ending::Skipped => ("Failed", Tone::Bad),
    };
    Some(("Trial", text.to_owned(), tone))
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
