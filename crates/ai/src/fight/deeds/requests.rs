//! The steps that ask for an ability or an action by name.

use gavel_protocol::{AbilityId, EntityKind, EntityView, Intent, PropId, to_metres};
use gavel_sim::defs::Whom;
use glam::Vec3;

use super::{Context, Ending, Orders, Progress, Task};
use crate::fight::aim::Aim;
use crate::fight::eyes::{Mark, Sighting};
use crate::fight::legs::Course;
use crate::fight::tactics::{self, Means, Move, SLACK};
use crate::fight::{RESCUE_RANGE, is_ally, nearest, payload};

/// The seconds for which it waits for a refusal.
const ANSWER: f64 = 0.4;
/// It comes within this share of a prop's reach.
const SURE_REACH: f32 = 0.8;

impl Task {
    pub(super) fn use_ability(&mut self, ability: AbilityId, whom: Whom, cx: &Context) -> Progress {
        let (rules, me) = (cx.senses.rules, cx.senses.me);
        if self.acted.is_some() {
            return self.see_through(me.activations().iter().any(|it| it.ability() == ability), cx);
        }
        if !me.abilities(rules).contains(&ability) || !tactics::is_ready(ability, cx.senses) {
            return Err(Ending::Failed);
        }
        let (def, target, mut reach) = (&rules.abilities()[ability], sight(whom, cx)?, 0.0_f32);
        payload::each(def, rules, &mut |it| reach = reach.max(it.reach));
        if let Some(far) = target.filter(|it| reach > 0.0 && it.distance * SLACK > reach)
            && let Some(course) = self.head_for(to_metres(far.body.position), 1.0, cx)?
        {
            return Ok(Orders::go(course));
        }
        let (target, aim) = (target.map(|it| it.mark), Aim::of(def, rules));
        let ability = Some(Move { ability, means: Means::Ability, target, aim });
        Ok(Orders { ability, ..Orders::default() })
    }

    pub(super) fn ask(
        &mut self,
        intent: Intent,
        prop: Option<PropId>,
        whom: Whom,
        cx: &Context,
    ) -> Progress {
        let (rules, me) = (cx.senses.rules, cx.senses.me);
        let prop = prop.map(|id| &rules.props()[id]);
        let gaze = prop.map(|it| it.at + Vec3::Y * it.size.y / 2.0 - me.eye(rules));
        if self.acted.is_some() {
            return Ok(Orders { gaze, ..self.see_through(me.held_prop().is_some(), cx)? });
        }
        if let Some((prop, way)) = prop.zip(gaze) {
            let reach = prop.reach * SURE_REACH + prop.size.min_element() / 2.0;
            let is_near = way.length() < reach
                && cx
                    .senses
                    .space()
                    .without(PropId(intent.subject))
                    .is_clear(me.eye(rules), me.eye(rules) + way);
            if !is_near && let Some(course) = self.head_for(prop.at, 0.5, cx)? {
                return Ok(Orders::go(course));
            }
        }
        if !cx.senses.may(intent.action) {
            return Err(Ending::Failed);
        }
        let chore = Some(sight(whom, cx)?.map_or(intent, |it| intent.with_target(it.body.id)));
        Ok(Orders { chore, gaze, ..Orders::default() })
    }

    /// It stands by until what it asked for is over.
    fn see_through(&self, is_running: bool, cx: &Context) -> Progress {
        let is_answered = self.acted.is_some_and(|at| cx.memory.now >= at + ANSWER);
        if is_answered && !is_running { Err(Ending::Done) } else { Ok(Orders::go(Course::Stay)) }
    }
}

/// None for itself. An ally is the one in need, or else the nearest.
fn sight<'a>(whom: Whom, cx: &Context<'a, '_>) -> Result<Option<Sighting<'a>>, Ending> {
    let is_friend = |it: &EntityView| {
        it.kind == EntityKind::Character && it.health > 0 && is_ally(it, cx.senses)
    };
    let found = match whom {
        Whom::Enemy => cx.scene.enemy,
        Whom::Ally => (cx.scene.patient.map(|it| it.body))
            .or_else(|| nearest::<1>(cx.senses, RESCUE_RANGE, is_friend)[0])
            .and_then(|body| Mark::sight(body, cx.senses)?.locate(cx.senses)),
        _ => return Ok(None),
    };
    found.map(Some).ok_or(Ending::Failed)
}
