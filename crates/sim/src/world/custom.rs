//! Carries out the actions that a game adds, whether they come as intents or as messages.

use std::sync::Arc;

use gavel_protocol::{
    ActionId, Actor, Blocker, BlockerKind, Cause, Event, Intent, PlayerId, Refusal, Tick,
    stream::Message,
};
use serde::{Deserialize, Serialize};

use super::{Audience, Listener, Owner, World};
use crate::{
    Hook, Request, Rules,
    character::wait_blocker,
    defs::{CustomAction, MessageDef, Recipients, Verb},
};

/// A use or a choice can be news to the whole room, so these have charges too: this many, and one
/// back in this time.
const USE_CHARGES: u32 = 8;
const USE_SECONDS: f32 = 0.125;

/// An action's charges, and the ticks that each takes to come back.
fn pace(action: ActionId, rules: &Rules) -> (u32, u32) {
    if [Verb::Interact, Verb::UseMarker, Verb::Choose].iter().any(|it| it.id() == action) {
        return (USE_CHARGES, rules.tick_rate.ticks(USE_SECONDS).max(1));
    }
    rules.custom_action(action).map_or((1, 0), |def| (def.charges.max(1), def.cooldown))
}

/// For each action lately used: when all its charges are back.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Recharges(Vec<(ActionId, Tick)>);

impl Recharges {
    fn ticks_left(&self, action: ActionId, now: Tick) -> u32 {
        self.0.iter().find(|(id, _)| *id == action).map_or(0, |(_, at)| now.until(*at))
    }

    /// Leaves no wait longer than a reloaded game would make it.
    pub fn migrate(&mut self, rules: &Rules, now: Tick) {
        for (action, full_at) in &mut self.0 {
            let (charges, cooldown) = pace(*action, rules);
            *full_at = now.at_most(Some(*full_at), cooldown.saturating_mul(charges));
        }
    }

    /// Set while it has no charge left.
    pub fn wait(&self, action: ActionId, now: Tick, rules: &Rules) -> Option<Blocker> {
        let (charges, cooldown) = pace(action, rules);
        let ticks = self.ticks_left(action, now).saturating_sub((charges - 1) * cooldown);
        (ticks > 0).then(|| wait_blocker(rules.actions.name(action), ticks, rules))
    }

    pub fn spend(&mut self, action: ActionId, now: Tick, rules: &Rules) {
        let (_, cooldown) = pace(action, rules);
        let full_at = now.after(self.ticks_left(action, now) + cooldown);
        self.0.retain(|(id, _)| *id != action);
        self.0.push((action, full_at));
    }

    pub fn forget_past(&mut self, now: Tick) {
        self.0.retain(|(_, at)| !now.has_reached(*at));
    }
}

impl World {
    /// Uses up one of an action's charges, if it has one.
    pub(crate) fn spend_charge(
        &mut self,
        who: impl Into<Owner>,
        action: ActionId,
    ) -> Result<(), Blocker> {
        let (rules, now) = (&self.game.rules, self.state.tick);
        let Some(record) = self.state.records.get_mut(&who.into()) else { return Ok(()) };
        record.recharges.wait(action, now, rules).map_or(Ok(()), Err)?;
        record.recharges.spend(action, now, rules);
        Ok(())
    }

    /// The intent has passed its gate.
    pub(super) fn answer_custom(&mut self, who: Actor, intent: Intent) {
        let Intent { action, subject, detail, target, .. } = intent;
        let result = match who.player {
            Some(player) => {
                self.perform(who, action, &Request { player, subject, detail, target, body: &[] })
            }
            None => Err(vec![Blocker::new(BlockerKind::Class, "a player's")]),
        };
        self.reply(who, intent, result);
    }

    /// Each is answered to its sender, by its own echo or by a refusal.
    pub(super) fn deliver_messages(&mut self, messages: &[(PlayerId, Message)]) {
        for (player, message) in messages {
            let Some(sender) = self.state.records.get_mut(&(*player).into()) else { continue };
            sender.activity.wake();
            let who = sender.character.as_instigator(Some(*player)).actor;
            if let Err(blockers) = self.deliver(who, *player, message) {
                let refusal = Refusal::new(&message.action, blockers);
                self.emit(Audience::owner(who), Event::Refused { intent: None, refusal });
            }
        }
    }

    fn deliver(
        &mut self,
        who: Actor,
        player: PlayerId,
        sent: &Message,
    ) -> Result<(), Vec<Blocker>> {
        let (action, def) = self.game.rules.message(&sent.action).map_err(|it| vec![it])?;
        let mut blockers = self
            .with_character(who, |character, cx| character.gate(action, cx))
            .unwrap_or_default();
        let body = checked_body(def, sent).map_err(|it| blockers.push(it));
        let audience = match (def.to, self.info(player).and_then(|info| info.team)) {
            (Recipients::All, _) => Audience::Everyone,
            (Recipients::Team, Some(team)) => Audience::Team(team),
            (Recipients::Team, None) => {
                blockers.push(Blocker::new(BlockerKind::NotOwned, "a team"));
                Audience::NOBODY
            }
            (Recipients::Server, _) => Audience::owner(who),
        };
        let Some(body) = body.ok().filter(|_| blockers.is_empty()) else { return Err(blockers) };
        let request = Request { player, subject: 0, detail: 0, target: None, body: &body };
        self.perform(who, action, &request)?;
        self.emit(audience, Event::Message { action, from: Some(player), body });
        Ok(())
    }

    fn perform(&mut self, who: Actor, id: ActionId, request: &Request) -> Result<(), Vec<Blocker>> {
        let (game, now) = (Arc::clone(&self.game), self.state.tick);
        let (rules, does) = (&game.rules, game.secrets.custom_actions.get(&id));
        let (Some(def), Some(record)) =
            (rules.custom_actions.get(&id), self.state.records.get(&who.into()))
        else {
            return Err(vec![Blocker::new(BlockerKind::Unavailable, rules.actions.name(id))]);
        };
        let mut blockers: Vec<Blocker> = record.character.shortfalls(&def.costs, rules).collect();
        blockers.extend(record.recharges.wait(id, now, rules));
        if !blockers.is_empty() {
            return Err(blockers);
        }
        let Request { player, subject, detail, target, body } = *request;
        let hook = match def.message {
            Some(_) => Hook::Message { player, action: id, body: body.to_vec() },
            None => Hook::Action { player, action: id, subject, detail, target },
        };
        self.ask(Listener::Mode, &hook).verdict().map_err(|blocker| vec![blocker])?;
        if let Some(run) = does.and_then(|it| it.run) {
            run(&mut self.api(Cause::Mode), request).map_err(|blocker| vec![blocker])?;
        }
        if let Some(record) = self.state.records.get_mut(&who.into()) {
            record.recharges.spend(id, now, rules);
        }
        self.with_character(who, |character, cx| character.complete_custom(id, &def.costs, cx));
        self.apply_outcomes(does.map_or(&[], |it| &it.outcomes), Some(who), Cause::Action(id));
        Ok(())
    }
}

fn checked_body(def: MessageDef, sent: &Message) -> Result<Vec<u8>, Blocker> {
    def.check_length(&sent.body)?;
    if !def.is_text {
        return Ok(sent.body.clone());
    }
    match sent.text() {
        None => Err(Blocker::new(BlockerKind::Body, "not UTF-8")),
        Some(text) if text.is_empty() => Err(Blocker::new(BlockerKind::Body, "empty")),
        Some(text) => Ok(text.into_bytes()),
    }
}

impl Rules {
    /// The action of this name, if it is given as a message.
    pub fn message(&self, name: &str) -> Result<(ActionId, MessageDef), Blocker> {
        let found =
            self.actions.id(name).and_then(|id| Some((id, self.custom_action(id)?.message?)));
        found.ok_or_else(|| Blocker::new(BlockerKind::Unknown, format!("message {name}")))
    }

    /// An action that the game adds, or chat.
    pub fn custom_action(&self, action: ActionId) -> Option<&CustomAction> {
        self.custom_actions.get(&action)
    }
}
