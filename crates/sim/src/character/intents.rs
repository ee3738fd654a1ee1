//! Intents: each passes its gate, and gets exactly one answer.

use gavel_protocol::{
    AbilityId, ActionId, AttributeId, Blocker, BlockerKind, Intent, ItemId,
    MAX_INTENTS_PER_COMMAND, Op, PropId, Refusal, WeaponId,
};

use super::{Character, Context, Cover, Signal, Traversal};
use crate::defs::{Menu, Verb};

/// Who answers an intent that was not refused.
enum Answer {
    Done,
    AskTheWorld(Intent),
}

pub(super) fn verdict(blockers: Vec<Blocker>) -> Result<(), Vec<Blocker>> {
    if blockers.is_empty() { Ok(()) } else { Err(blockers) }
}

impl Character {
    pub(super) fn run_intents(&mut self, intents: &[Intent], cx: &mut Context) {
        for &intent in intents.iter().take(MAX_INTENTS_PER_COMMAND) {
            let signal = match self.attempt(intent, cx) {
                Ok(Answer::Done) => Signal::Accepted(intent.seq),
                Ok(Answer::AskTheWorld(request)) => Signal::Requested(request),
                Err(blockers) => {
                    let action = cx.rules.actions.name(intent.action);
                    Signal::Refused(Some(intent.seq), Refusal::new(action, blockers))
                }
            };
            cx.signals.push(signal);
            self.refresh(cx);
        }
    }

    fn attempt(&mut self, intent: Intent, cx: &mut Context) -> Result<Answer, Vec<Blocker>> {
        if intent.is_outdated() {
            return Err(vec![Blocker::new(BlockerKind::Reloaded, &cx.rules.name)]);
        }
        if cx.rules.actions.get(intent.action).is_none() {
            return Err(vec![Blocker::new(
                BlockerKind::Unknown,
                format!("action {}", intent.action),
            )]);
        }
        if intent.life != self.life {
            let (have, want) = (f32::from(intent.life.0), f32::from(self.life.0));
            let stale = Blocker::new(BlockerKind::Life, "this one");
            return Err(vec![stale.with_term("life", have, Op::Equal, want)]);
        }
        let Some(verb) = Verb::of(intent.action) else {
            return match cx.rules.custom_action(intent.action) {
                Some(def) if def.message.is_some() => Err(self.not_an_intent(intent.action, cx)),
                Some(_) => {
                    verdict(self.gate(intent.action, cx)).map(|()| Answer::AskTheWorld(intent))
                }
                None => self.leave_state(intent, cx).map(|()| Answer::Done),
            };
        };
        let ask = Answer::AskTheWorld(intent);
        match verb {
            Verb::Jump => self.ask_jump(cx),
            Verb::Crawl => self.crawl(cx),
            Verb::StopCrawling => self.stop_crawling(cx),
            Verb::Vault => self.traverse(Traversal::Vault, cx),
            Verb::Climb => self.traverse(Traversal::Climb, cx),
            Verb::Slide => self.traverse(Traversal::Slide, cx),
            Verb::Sit | Verb::Hide => self.occupy(PropId(intent.subject), verb == Verb::Hide, cx),
            Verb::StandUp | Verb::Unhide => self.ask_to_vacate(verb == Verb::Unhide, cx),
            Verb::Peek => self.take_cover(Cover::Peeking, cx),
            Verb::StopPeeking => self.ease_cover(Cover::Peeking, cx),
            Verb::HoldBreath => self.take_cover(Cover::HoldingBreath, cx),
            Verb::ReleaseBreath => self.ease_cover(Cover::HoldingBreath, cx),
            Verb::Fire => self.attack(cx),
            Verb::Melee => self.strike(cx),
            Verb::Reload => self.reload(cx),
            Verb::Equip => self.equip(WeaponId(intent.subject), cx),
            Verb::Unequip => self.unequip(cx),
            Verb::Cycle => self.cycle(intent.subject == 0, cx),
            Verb::AimThrowable if self.pawn.carried.is_some() => self.aim_carried(true, cx),
            Verb::LowerThrowable if self.pawn.carried.is_some() => self.aim_carried(false, cx),
            Verb::Throw if self.pawn.carried.is_some() => self.throw_carried(cx),
            Verb::Grab => return self.may_grab(cx).map(|()| ask),
            Verb::Drop => self.drop_carried(cx),
            Verb::UseItem | Verb::Consume => self.use_item(verb, ItemId(intent.subject), cx),
            Verb::EquipItem | Verb::UnequipItem | Verb::DiscardItem => {
                return self.may_rearrange(intent, cx).map(|()| ask);
            }
            Verb::OpenInventory => self.open(Menu::Inventory, cx),
            Verb::CloseInventory => self.close(Menu::Inventory, cx),
            Verb::OpenJournal => self.open(Menu::Journal, cx),
            Verb::CloseJournal => self.close(Menu::Journal, cx),
            Verb::OpenMap => self.open(Menu::Map, cx),
            Verb::CloseMap => self.close(Menu::Map, cx),
            Verb::OpenPause => self.open(Menu::Pause, cx),
            Verb::ClosePause => self.close(Menu::Pause, cx),
            Verb::OpenSettings => self.open(Menu::Settings, cx),
            Verb::CloseSettings => self.close(Menu::Settings, cx),
            Verb::EnterPhotoMode => self.open(Menu::Photo, cx),
            Verb::ExitPhotoMode => self.close(Menu::Photo, cx),
            Verb::ChangeSetting => return verdict(self.gate(intent.action, cx)).map(|()| ask),
            Verb::AimThrowable => self.aim_throwable(usize::from(intent.subject), cx),
            Verb::Throw => self.throw(cx),
            Verb::LowerThrowable => self.lower_throwable(cx),
            Verb::UseAbility => self.use_ability(AbilityId(intent.subject), intent.target, cx),
            Verb::CancelAbility => self.cancel_ability(AbilityId(intent.subject), cx),
            Verb::Discard => return self.ask_discard(intent, cx),
            Verb::Interact => return self.ask_to_use(intent, cx).map(|()| ask),
            Verb::Hold => self.take_hold(intent, cx),
            Verb::Release => self.let_go(cx),
            Verb::PickUp => {
                return verdict(self.gate_living(intent.action, cx)).map(|()| ask);
            }
            Verb::StartDialogue
            | Verb::Reply
            | Verb::LeaveDialogue
            | Verb::UsePuzzle
            | Verb::Guess
            | Verb::LeavePuzzle
            | Verb::LeaveTrial
            | Verb::SkipCutscene => return self.ask_in_scene(verb, intent, cx).map(|()| ask),
            Verb::Respawn | Verb::ChooseClass | Verb::ChooseTeam | Verb::Spectate | Verb::Play => {
                return verdict(self.gate(intent.action, cx)).map(|()| ask);
            }
            Verb::Walk
            | Verb::Sprint
            | Verb::Crouch
            | Verb::Aim
            | Verb::Block
            | Verb::Chat
            | Verb::TeamChat
            | Verb::TriggerAbility => Err(self.not_an_intent(intent.action, cx)),
        }
        .map(|()| Answer::Done)
    }

    fn not_an_intent(&self, action: ActionId, cx: &Context) -> Vec<Blocker> {
        let name = format!("{} as an intent", cx.rules.actions.name(action));
        let mut blockers = self.gate(action, cx);
        blockers.push(Blocker::new(BlockerKind::Unavailable, name));
        blockers
    }

    /// Pays for an action that the game adds, and ends the states that it is the way out of.
    pub(crate) fn complete_custom(
        &mut self,
        action: ActionId,
        costs: &[(AttributeId, f32)],
        cx: &Context,
    ) {
        // Its handler may have drained what was there to pay with.
        self.spend(costs, cx.rules).ok();
        self.exit_by(action, cx.rules);
        self.refresh(cx);
    }

    /// The request names the weapon, as another may be in hand by the time the world answers.
    fn ask_discard(&self, intent: Intent, cx: &Context) -> Result<Answer, Vec<Blocker>> {
        let lacking = || self.lacking(Verb::Discard, "a weapon in hand", cx);
        let held = self.pawn.held.ok_or_else(lacking)?;
        verdict(self.gate_living(intent.action, cx))?;
        Ok(Answer::AskTheWorld(intent.with_subject(held.0)))
    }

    /// An action with no mechanics of its own can still be a state's way out.
    fn leave_state(&mut self, intent: Intent, cx: &Context) -> Result<(), Vec<Blocker>> {
        let mut blockers = self.gate(intent.action, cx);
        if !self.can_exit_by(intent.action, cx.rules) {
            let name = cx.rules.actions.name(intent.action);
            blockers.push(Blocker::new(BlockerKind::Unavailable, name));
        }
        verdict(blockers)?;
        self.exit_by(intent.action, cx.rules);
        Ok(())
    }
}
