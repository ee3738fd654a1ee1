//! Using and wearing what the inventory holds. Only the world changes what that is.

use gavel_protocol::{Blocker, BlockerKind, Intent, ItemId, Op};

use crate::{
    character::{Character, Context, Verdict, verdict, would_help},
    defs::{AbilityDef, ItemDef, Menu, Verb},
};

impl Character {
    /// Starts the use that `intent` asks for. The item decides the gate: from the inventory, a
    /// consumable passes `Action.Consumable.Use` too, as if the inventory were already closed.
    pub(crate) fn use_item(&mut self, intent: Intent, cx: &mut Context) -> Verdict {
        let (item, is_any_use) = (ItemId(intent.subject), intent.action == Verb::UseItem.id());
        let (rules, mut blockers) = (cx.rules, self.gate_living(intent.action, cx));
        let usage = held(item, cx).and_then(|def| {
            let usage = def.usage.as_ref().filter(|it| it.consumed || is_any_use);
            let kind = if is_any_use { "an item with a use" } else { "a consumable" };
            usage.ok_or_else(|| Blocker::new(BlockerKind::Target, kind))
        });
        let usage = match usage {
            Ok(usage) => usage,
            Err(blocker) => return Err(blockers.into_iter().chain([blocker]).collect()),
        };
        let mut running = self.activations().iter().map(|it| it.ability());
        if let Some(other) = running.find(|&it| rules.abilities[it].item.is_some()) {
            blockers.push(Blocker::new(BlockerKind::Busy, rules.abilities.name(other)));
        }
        if self.is_alive() && !would_help(&usage.outcomes, self, cx.player_state, rules) {
            blockers.push(Blocker::new(BlockerKind::NoEffect, rules.items.name(item)));
        }

        let mut ready = self.clone();
        if usage.consumed {
            ready.exit_by(Menu::Inventory.verbs().1.id(), rules);
            ready.refresh(cx);
        }
        for obstacle in ready.obstacles(usage.ability, None, cx) {
            if !blockers.iter().any(|it| (it.kind, &it.name) == (obstacle.kind, &obstacle.name)) {
                blockers.push(obstacle);
            }
        }
        verdict(blockers)?;
        *self = ready;
        self.start(usage.ability, None, cx)
    }

    /// For the actions that change the inventory, which the world then answers.
    pub(crate) fn may_rearrange(&mut self, intent: &mut Intent, cx: &mut Context) -> Verdict {
        let mut blockers = self.gate_living(intent.action, cx);
        blockers.extend(held(ItemId(intent.subject), cx).err());
        verdict(blockers)
    }

    /// Gives it the effects of its equipment that it lacks.
    pub(crate) fn dress(&mut self, cx: &mut Context) {
        for &effect in cx.player_state.equipment(cx.rules).flat_map(|(_, worn)| &worn.effects) {
            if self.effects().iter().all(|active| active.effect != effect) {
                self.apply_own_effect(effect, cx);
            }
        }
        self.refresh(cx);
    }

    /// Ends the effects of an item that it no longer wears, unless they have another source.
    pub(crate) fn undress(&mut self, item: ItemId, cx: &mut Context) {
        let (rules, own, class) = (cx.rules, cx.player_state, self.class_def(cx.rules));
        let Some(shed) = &rules.items[item].equipment else { return };
        self.remove_effects(cx, |id, _| {
            shed.effects.contains(&id)
                && !class.effects.contains(&id)
                && own.equipment(rules).all(|(_, worn)| !worn.effects.contains(&id))
        });
    }
}

/// Whether the item that an ability uses, if any, is still there.
pub(crate) fn has_item_for(ability: &AbilityDef, cx: &Context) -> bool {
    ability.item.is_none_or(|item| cx.player_state.count(item) > 0)
}

/// `item` may have come from a client.
fn held<'r>(item: ItemId, cx: &Context<'r>) -> Result<&'r ItemDef, Blocker> {
    let (def, name) = (cx.rules.items.find(item)?, cx.rules.items.name(item));
    if cx.player_state.count(item) == 0 {
        let lacking = Blocker::new(BlockerKind::NotOwned, name);
        return Err(lacking.with_term(name, 0.0, Op::AtLeast, 1.0));
    }
    Ok(def)
}
