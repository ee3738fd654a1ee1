//! The plan steps that use an ability, or ask for an action by name.

use gavel_protocol::{AbilityId, EntityKind, EntityView, Intent, PropId, to_metres};
use gavel_sim::defs::Whom;
use glam::Vec3;

use super::{Context, Orders, Progress, Task, TaskResult};
use crate::fight::aim::Aim;
use crate::fight::locomotion::MoveGoal;
use crate::fight::tactics::{self, AbilityUse, SLACK, UseKind};
use crate::fight::targeting::{Contact, Sighting};
use crate::fight::{RESCUE_RANGE, is_ally, nearest, payload};

/// The seconds for which it waits for a refusal.
const REFUSAL_WAIT: f64 = 0.4;
/// It comes within this share of a prop's reach.
const SURE_REACH: f32 = 0.8;

impl Task {
    pub(super) fn use_ability(&mut self, ability: AbilityId, whom: Whom, cx: &Context) -> Progress {
        let (rules, me) = (cx.senses.rules, cx.senses.me);
        if self.acted.is_some() {
            return self
                .wait_for_end(me.activations().iter().any(|it| it.ability() == ability), cx);
        }
        if !me.abilities(rules).contains(&ability) || !tactics::is_ready(ability, cx.senses) {
            return Err(TaskResult::Failed);
        }
        let (def, target, mut reach) = (&rules.abilities()[ability], sight(whom, cx)?, 0.0_f32);
        payload::each(def, rules, &mut |it| reach = reach.max(it.reach));
        if let Some(far) = target.filter(|it| reach > 0.0 && it.distance * SLACK > reach)
            && let Some(move_goal) = self.head_for(to_metres(far.body.position), 1.0, cx)?
        {
            return Ok(Orders::go(move_goal));
        }
        let (target, aim) = (target.map(|it| it.contact), Aim::of(def, rules));
        let ability = Some(AbilityUse { ability, kind: UseKind::Ability, target, aim });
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
        let gaze = prop.map(|it| middle(it, cx) - me.eye(rules));
        if self.acted.is_some() {
            return Ok(Orders { gaze, ..self.wait_for_end(me.held_prop().is_some(), cx)? });
        }
        if let Some(prop) = prop
            && let Some(move_goal) = self.approach(prop, cx)?
        {
            return Ok(Orders::go(move_goal));
        }
        if !cx.senses.may(intent.action) {
            return Err(TaskResult::Failed);
        }
        let side_intent =
            Some(sight(whom, cx)?.map_or(intent, |it| intent.with_target(it.body.id)));
        Ok(Orders { side_intent, gaze, ..Orders::default() })
    }

    /// The movement goal for a prop, or none once it is in reach.
    pub(super) fn approach(
        &mut self,
        prop: PropId,
        cx: &Context,
    ) -> Result<Option<MoveGoal>, TaskResult> {
        let (def, eye) = (&cx.senses.rules.props()[prop], cx.senses.me.eye(cx.senses.rules));
        let (to, reach) = (middle(prop, cx), def.reach * SURE_REACH + def.size.min_element() / 2.0);
        let is_near = eye.distance(to) < reach && cx.senses.space().without(prop).is_clear(eye, to);
        if is_near { Ok(None) } else { self.head_for(def.at, 0.5, cx) }
    }

    /// It waits until what it asked for is over.
    fn wait_for_end(&self, is_running: bool, cx: &Context) -> Progress {
        let is_answered = self.acted.is_some_and(|at| cx.memory.now >= at + REFUSAL_WAIT);
        if is_answered && !is_running {
            Err(TaskResult::Done)
        } else {
            Ok(Orders::go(MoveGoal::Stay))
        }
    }
}

fn middle(prop: PropId, cx: &Context) -> Vec3 {
    let def = &cx.senses.rules.props()[prop];
    def.at + Vec3::Y * def.size.y / 2.0
}

/// None for itself. An ally is the one in need, or else the nearest.
fn sight<'a>(whom: Whom, cx: &Context<'a, '_>) -> Result<Option<Sighting<'a>>, TaskResult> {
    let is_friend = |it: &EntityView| {
        it.kind == EntityKind::Character && it.health > 0 && is_ally(it, cx.senses)
    };
    let found = match whom {
        Whom::Enemy => cx.observed.enemy,
        Whom::Ally => (cx.observed.heal_target.map(|it| it.body))
            .or_else(|| nearest::<1>(cx.senses, RESCUE_RANGE, is_friend)[0])
            .and_then(|body| Contact::sight(body, cx.senses)?.locate(cx.senses)),
        Whom::Itself => return Ok(None),
    };
    found.map(Some).ok_or(TaskResult::Failed)
}
