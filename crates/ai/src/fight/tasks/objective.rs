//! The plan step that does what a marker asks.

use gavel_protocol::{Goal, Intent, Marker, PropId};
use gavel_sim::{Surroundings, defs::Verb};
use rand::Rng;

use super::{Context, Orders, Progress, Task, TaskResult};
use crate::{
    Senses,
    fight::{
        locomotion::{MoveGoal, standing_point},
        objectives::Objective,
    },
    motion::{ahead, any_heading},
};

/// It keeps within this share of a marker's radius.
const INNER: f32 = 0.65;
/// It defends from at least this many metres around.
const DEFENCE: f32 = 9.0;
/// The seconds for which a defender stands at each place, and for which it waits for an answer.
const PAUSE: f64 = 2.0;
const ANSWER_WAIT: f64 = 0.6;

impl Task {
    pub(super) fn play_objective(&mut self, cx: &Context, rng: &mut impl Rng) -> Progress {
        let it = cx.observed.objective.ok_or(TaskResult::Failed)?;
        if self.objective.replace(it.id) != Some(it.id) {
            (self.trip, self.acted) = (None, None);
        }
        let mut orders = match it.goal {
            Goal::Use => return self.use_objective(it, cx),
            Goal::Take | Goal::Attack => {
                Orders::go(self.head_for(it.at, 0.3, cx)?.unwrap_or(MoveGoal::To(it.at)))
            }
            Goal::Defend => self.roam(it, it.radius.max(DEFENCE), cx, rng)?,
            Goal::Go | Goal::Bring | Goal::Hold | Goal::Escort => {
                self.roam(it, it.radius * INNER, cx, rng)?
            }
        };
        // No other step will reload for as long as this one is urgent.
        orders.side_intent = (!crate::fight::weapons::is_loaded(cx.senses))
            .then(|| Verb::Reload.intent())
            .filter(|it| cx.senses.may(it.action));
        Ok(orders)
    }

    /// Goes from one place to another within `radius` of the objective.
    fn roam(&mut self, it: Objective, radius: f32, cx: &Context, rng: &mut impl Rng) -> Progress {
        let is_inside = |to: &glam::Vec3| to.distance(it.at) <= radius + 0.5;
        let any = || {
            let point = it.at + ahead(any_heading(rng)) * radius * rng.random::<f32>().sqrt();
            standing_point(point, cx.senses).filter(is_inside)
        };
        let to = self.destination().filter(is_inside).or_else(any).unwrap_or(it.at);
        if let Some(move_goal) = self.head_for(to, 0.6, cx)? {
            return Ok(Orders::go(move_goal));
        }
        if it.goal == Goal::Go {
            return Err(TaskResult::Done);
        }
        if it.goal != Goal::Defend || self.has_stayed(PAUSE, cx) {
            (self.trip, self.acted) = (None, None);
        }
        Ok(Orders { gaze: Some(ahead(any_heading(rng))), ..Orders::default() })
    }

    fn use_objective(&mut self, it: Objective, cx: &Context) -> Progress {
        let Senses { me, objectives, .. } = *cx.senses;
        let is_in_a_scene = objectives.dialogue.is_some() || objectives.puzzle.is_some();
        let has_just_asked = self.acted.is_some_and(|at| cx.memory.now < at + ANSWER_WAIT);
        if it.is_in_use || me.held_prop().is_some() || is_in_a_scene || has_just_asked {
            return Ok(Orders::default());
        }
        let way = match it.prop {
            Some(prop) => self.approach(prop, cx)?,
            None => self.head_for(it.at, it.radius.max(Marker::REACH) * INNER, cx)?,
        };
        if let Some(move_goal) = way {
            return Ok(Orders::go(move_goal));
        }
        let side_intent = match it.prop {
            Some(prop) => Some(use_of(prop, cx.senses).ok_or(TaskResult::Failed)?),
            None => Some(Verb::UseMarker.intent().with_detail(it.id.0)),
        };
        self.acted = Some(cx.memory.now);
        Ok(Orders { side_intent, ..Orders::default() })
    }
}

/// What the use key would ask for.
fn use_of(prop: PropId, senses: &Senses) -> Option<Intent> {
    let (def, known) = (senses.rules.props().get(prop)?, (senses.room_state, senses.player_state?));
    let verb = def.dialogue.map(|_| Verb::StartDialogue).or(def.puzzle.map(|_| Verb::UsePuzzle));
    let around = Surroundings::new(
        senses.rules,
        senses.status.phase,
        senses.info?.id,
        senses.entities,
        known,
    );
    let own = || senses.me.prop_use(prop, around).filter(|it| it.blockers.is_empty());
    verb.map(|it| it.intent().with_subject(prop.0)).or_else(|| Some(own()?.intent))
}
