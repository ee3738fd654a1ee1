//! The own character's values.

use gavel_client_sim::{Hud, StackHud};

use super::View;
use crate::{
    constants::{BUTTONS, Numbered},
    memory::growable,
    values::{GAVEL_NONE, GavelBool, GavelString, id, optional_id, timer},
};

/// The own character, as predicted.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelHud {
    pub size: u32,
    pub alive: GavelBool,
    /// The open menu, if any: "inventory", "journal", "map", "pause", "settings" or "photo".
    pub menu: GavelString,
    /// While under way: "vault", "climb" or "slide".
    pub traversal: GavelString,
    /// In a hiding place: "breathing", "holdingbreath" or "peeking".
    pub cover: GavelString,
    /// While dead: how long until `Action.Match.Respawn` is allowed. Otherwise -1.
    pub respawn_in: f32,
    /// A `GAVEL_POSTURE_*`.
    pub posture: u32,
    /// The prop that is its seat or hiding place, or `GAVEL_NONE`.
    pub occupies: u32,
    /// The share of a full breath that is left to hold.
    pub breath: f32,
    /// In beats a minute.
    pub heart_rate: f32,
    /// The loose object in its arms, or `GAVEL_NONE`.
    pub carrying: u32,
    /// That object is aimed, ready to be thrown.
    pub carrying_raised: GavelBool,
    /// The item being used, or `GAVEL_NONE`.
    pub using_item: u32,
    /// How long that use's stage has left, or -1.
    pub using_ends_in: f32,
    pub free_slots: u32,
    pub bar_count: u32,
    pub ability_count: u32,
    pub effect_count: u32,
    pub weapon_count: u32,
    pub stack_count: u32,
    /// How far the ability or weapon that is being held is charged, from 0 to 1. Otherwise -1.
    pub charge: f32,
    /// How far from the aim the next shot of the weapon in hand may stray, in radians.
    pub spread: f32,
}

/// A pool, such as health. Show only those whose `maximum` is above 0.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelBar {
    pub size: u32,
    pub attribute: u32,
    pub value: f32,
    pub maximum: f32,
    /// Its name in the game's data.
    pub name: GavelString,
}

/// One of the character's abilities. A recast or other replacement takes the place of the first.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelAbility {
    pub size: u32,
    /// The subject of `Action.Ability.Use`.
    pub ability: u32,
    /// It has a charge, and its cost can be paid.
    pub ready: GavelBool,
    pub charges: u32,
    /// How long its cooldown has left.
    pub cooldown: f32,
    /// How long `stage` has left, or -1.
    pub stage_ends_in: f32,
    /// While under way: "wind_up", "channel" or "recovery".
    pub stage: GavelString,
    /// The `GAVEL_BUTTON_*` that starts it, or 0. With one, it needs no intent.
    pub button: u32,
    /// It charges until its `button` comes up, or an intent has `GAVEL_DETAIL_RELEASE`.
    pub holds: GavelBool,
    /// From 0 to 1 while it is being held. Otherwise -1.
    pub charge: f32,
    /// How long its cooldown takes in all.
    pub cooldown_total: f32,
    pub max_charges: u32,
    /// Its name in the game's data.
    pub name: GavelString,
    /// The named control that starts it, such as "jump" or "ability_1", or empty.
    pub control: GavelString,
}

/// An effect on the character.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelEffect {
    pub size: u32,
    pub effect: u32,
    pub stacks: u32,
    /// -1 for an endless one.
    pub ends_in: f32,
    /// How long it lasts in all, or -1.
    pub duration: f32,
    /// Its name in the game's data.
    pub name: GavelString,
}

/// A weapon that the character carries.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelWeapon {
    pub size: u32,
    /// The subject of `Action.Weapon.Equip`.
    pub weapon: u32,
    /// It is in hand.
    pub held: GavelBool,
    /// The rounds loaded, or `GAVEL_NONE` if it needs none.
    pub magazine: u32,
    pub reserve: u32,
    /// From 0 to 1 while it is being drawn. Otherwise -1.
    pub charge: f32,
    /// How many rounds it can hold, or `GAVEL_NONE`.
    pub magazine_size: u32,
    /// Its name in the game's data.
    pub name: GavelString,
}

/// Some of one item.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelStack {
    pub size: u32,
    /// The subject of the `Action.Inventory.*` intents.
    pub item: u32,
    pub count: u32,
    /// One of them is equipped.
    pub worn: GavelBool,
    /// It takes no slot.
    pub key_item: GavelBool,
}
growable!(GavelHud, GavelBar, GavelAbility, GavelEffect, GavelWeapon, GavelStack);

impl View {
    pub(super) fn add_hud(&mut self, hud: &Hud) {
        let (things, strings) = (&hud.things, &mut self.strings);
        self.bars.extend(hud.bars.iter().map(|bar| GavelBar {
            size: 0,
            attribute: id(bar.pool),
            value: bar.value,
            maximum: bar.max,
            name: strings.keep(&bar.key),
        }));
        self.abilities.extend(hud.abilities.iter().map(|it| GavelAbility {
            size: 0,
            ability: id(it.ability),
            ready: it.ready.into(),
            charges: it.charges.into(),
            cooldown: it.cooldown,
            cooldown_total: it.cooldown_total,
            max_charges: it.max_charges.into(),
            control: strings.keep(it.control.unwrap_or_default()),
            name: strings.keep(&it.key),
            stage_ends_in: timer(it.stage.map(|(_, left)| left)),
            stage: strings.word(it.stage.map(|(stage, _)| stage)),
            button: BUTTONS.iter().find(|bit| Some(bit.1) == it.button).map_or(0, |bit| bit.0),
            holds: it.holds.into(),
            charge: it.charge.unwrap_or(-1.0),
        }));
        self.effects.extend(hud.effects.iter().map(|it| GavelEffect {
            size: 0,
            effect: id(it.effect),
            stacks: it.stacks.into(),
            ends_in: timer(it.ends_in),
            duration: timer(it.duration),
            name: strings.keep(&it.key),
        }));
        self.weapons.extend(hud.weapons.iter().map(|it| GavelWeapon {
            size: 0,
            weapon: id(it.weapon),
            magazine_size: it.magazine_size.map_or(GAVEL_NONE, u32::from),
            name: strings.keep(&it.key),
            held: it.held.into(),
            magazine: it.loaded.map_or(GAVEL_NONE, u32::from),
            reserve: it.reserve.unwrap_or(0).into(),
            charge: it.charge.unwrap_or(-1.0),
        }));
        self.stacks.extend(things.stacks.iter().map(|it| stack(it, false)));
        self.stacks.extend(things.key_items.iter().map(|it| stack(it, true)));
        self.hud = GavelHud {
            size: 0,
            alive: hud.alive.into(),
            menu: strings.word(things.menu),
            traversal: strings.word(hud.traversal),
            cover: strings.word(hud.cover),
            respawn_in: timer(hud.respawn_in),
            posture: hud.posture.number(),
            occupies: optional_id(hud.occupies),
            breath: hud.breath,
            heart_rate: hud.heart_rate,
            carrying: optional_id(things.load.map(|load| load.object)),
            carrying_raised: things.load.is_some_and(|load| load.raised).into(),
            using_item: optional_id(things.using.map(|(item, ..)| item)),
            using_ends_in: timer(things.using.map(|(.., left)| left)),
            free_slots: things.free_slots.into(),
            bar_count: self.bars.len() as u32,
            ability_count: self.abilities.len() as u32,
            effect_count: self.effects.len() as u32,
            weapon_count: self.weapons.len() as u32,
            stack_count: self.stacks.len() as u32,
            charge: hud.charge.unwrap_or(-1.0),
            spread: hud.spread.to_radians(),
        };
    }
}

fn stack(stack: &StackHud, is_key_item: bool) -> GavelStack {
    GavelStack {
        size: 0,
        item: id(stack.item),
        count: stack.count.into(),
        worn: stack.worn.into(),
        key_item: is_key_item.into(),
    }
}
