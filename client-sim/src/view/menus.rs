//! The menu that is open, and the choices of the dead.

use gavel_protocol::{Intent, ItemId, Preference, to_metres};
use gavel_sim::{
    Rules,
    defs::{Menu, Verb},
};
use serde::Serialize;

use super::{ViewModel, title};
use crate::{StackHud, ThingsHud};

/// Something to click.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Command {
    pub label: String,
    pub intent: Intent,
    /// It is the current one of several.
    pub chosen: bool,
}

impl Command {
    fn new(label: impl Into<String>, intent: Intent) -> Self {
        Self { label: label.into(), intent, chosen: false }
    }

    fn chosen(self, chosen: bool) -> Self {
        Self { chosen, ..self }
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct MenuView {
    pub close: Intent,
    /// The menus that stand beside this one. Close it before opening another.
    pub tabs: Vec<Command>,
    pub page: Page,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Page {
    Inventory {
        stacks: Vec<ItemView>,
        free_slots: u16,
        key_items: Vec<ItemView>,
    },
    /// The newest first.
    Journal {
        entries: Vec<EntryView>,
    },
    Map {
        regions: Vec<RegionView>,
        allies: Vec<[f32; 2]>,
    },
    Pause {
        classes: Vec<Command>,
        teams: Vec<Command>,
        others: Vec<Command>,
    },
    Settings {
        settings: Vec<Command>,
    },
    Photo,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ItemView {
    pub name: String,
    pub kind: ItemKind,
    /// What it is for, such as `Worn on: head`.
    pub summary: String,
    pub description: String,
    pub count: u16,
    pub worn: bool,
    pub commands: Vec<Command>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ItemKind {
    Key,
    Equipment,
    Usable,
    Plain,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct EntryView {
    pub title: String,
    pub paragraphs: Vec<String>,
}

/// From above: x and z.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct RegionView {
    pub name: String,
    pub min: [f32; 2],
    pub max: [f32; 2],
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Respawn {
    /// The seconds until it may be asked for.
    pub wait: f32,
    pub intent: Intent,
    /// The classes, the other teams, and spectating: the pause menu does not open for the dead.
    pub choices: Vec<Command>,
}

/// A spectator's way back into play, and the class to play as.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Spectating {
    pub play: Command,
    pub classes: Vec<Command>,
}

pub(super) fn spectating(model: &ViewModel) -> Option<Spectating> {
    let play = Command::new("Join the match", Verb::Play.intent());
    model.player(model.me)?.spectator.then(|| Spectating { play, classes: classes(model) })
}

pub(super) fn respawn(model: &ViewModel) -> Option<Respawn> {
    let wait = model.frame.hud.respawn_in.filter(|_| !model.frame.hud.alive)?;
    let others = teams(model).filter(|it| !it.chosen);
    let others = others.map(|it| Command::new(format!("Join {}", it.label), it.intent));
    let choices = classes(model).into_iter().chain(others).chain([spectate()]).collect();
    Some(Respawn { wait, intent: Verb::Respawn.intent(), choices })
}

pub(super) fn view(model: &ViewModel) -> Option<MenuView> {
    let things = &model.frame.hud.things;
    let menu = things.menu?;
    let page = match menu {
        Menu::Inventory => {
            let items = |list: &[StackHud]| list.iter().map(|it| item(&model.rules, it)).collect();
            let (stacks, key_items) = (items(&things.stacks), items(&things.key_items));
            Page::Inventory { stacks, free_slots: things.free_slots, key_items }
        }
        Menu::Journal => journal(things),
        Menu::Map => map(model),
        Menu::Pause => pause(model),
        Menu::Settings => settings(things),
        Menu::Photo => Page::Photo,
    };
    let tabs: &[(&str, Menu)] = match menu {
        Menu::Pause | Menu::Settings => &[("Match", Menu::Pause), ("Settings", Menu::Settings)],
        _ => &[("Inventory", Menu::Inventory), ("Journal", Menu::Journal), ("Map", Menu::Map)],
    };
    let tab =
        |&(label, it): &(&str, Menu)| Command::new(label, it.verbs().0.intent()).chosen(it == menu);
    let close = menu.verbs().1.intent();
    Some(MenuView { close, tabs: tabs.iter().map(tab).collect(), page })
}

fn item(
    rules: &Rules,
    &StackHud { item: id @ ItemId(subject), count, worn, .. }: &StackHud,
) -> ItemView {
    let def = &rules.items()[id];
    let intent = |verb: Verb| verb.intent().with_subject(subject);
    let offered = [
        (def.usage.is_some(), "Use", intent(Verb::UseItem)),
        (def.equipment.is_some() && !worn, "Equip", intent(Verb::EquipItem)),
        (worn, "Take off", intent(Verb::UnequipItem)),
        (!def.key_item, "Drop", intent(Verb::DiscardItem).with_detail(1)),
        (
            !def.key_item && count > 1,
            "Drop all",
            intent(Verb::DiscardItem).with_detail(count.into()),
        ),
    ];
    let (kind, summary) = match (&def.equipment, &def.usage) {
        _ if def.key_item => (ItemKind::Key, "Key item".to_owned()),
        (Some(it), _) => {
            let slot = title(rules.equipment_slots().label(it.slot));
            (ItemKind::Equipment, format!("Equipment · {slot}"))
        }
        (_, Some(it)) if it.consumed => (ItemKind::Usable, "Consumable".to_owned()),
        (_, Some(_)) => (ItemKind::Usable, "Tool".to_owned()),
        _ => (ItemKind::Plain, "Item".to_owned()),
    };
    let commands = offered.into_iter().filter(|it| it.0);
    ItemView {
        name: title(&def.name),
        kind,
        summary,
        description: def.description.as_ref().map(ToString::to_string).unwrap_or_default(),
        count,
        worn,
        commands: commands.map(|(_, label, intent)| Command::new(label, intent)).collect(),
    }
}

fn journal(things: &ThingsHud) -> Page {
    let entries = things.journal.iter().rev().map(|entry| EntryView {
        title: title(&entry.title),
        paragraphs: entry.paragraphs.iter().map(ToString::to_string).collect(),
    });
    Page::Journal { entries: entries.collect() }
}

fn map(model: &ViewModel) -> Page {
    let regions = model.frame.hud.things.regions.iter().map(|region| {
        let (min, max) = (to_metres(region.min), to_metres(region.max));
        RegionView { name: title(&region.name), min: [min.x, min.z], max: [max.x, max.z] }
    });
    let team = model.pawn().and_then(|me| me.state.team);
    let allies = model.frame.entities.iter().filter(|it| {
        let is_other = it.state.player.is_some_and(|player| player != model.me);
        is_other && it.state.health > 0 && team.is_some() && it.state.team == team
    });
    let allies = allies.map(|it| [it.position.x, it.position.z]).collect();
    Page::Map { regions: regions.collect(), allies }
}

fn pause(model: &ViewModel) -> Page {
    let others = vec![Command::new("Photo mode", Verb::EnterPhotoMode.intent()), spectate()];
    Page::Pause { classes: classes(model), teams: teams(model).collect(), others }
}

fn spectate() -> Command {
    Command::new("Spectate", Verb::Spectate.intent())
}

fn teams(model: &ViewModel) -> impl Iterator<Item = Command> {
    let own = model.player(model.me).and_then(|me| me.team);
    model.rules.player_teams().map(move |team| {
        let intent = Verb::ChooseTeam.intent().with_subject(team.0);
        Command::new(title(model.rules.teams().label(team)), intent).chosen(own == Some(team))
    })
}

fn classes(model: &ViewModel) -> Vec<Command> {
    let next = model.player(model.me).map(|me| me.class);
    let playable = model.rules.classes().iter().filter(|(_, def)| def.playable);
    let choices = playable.map(|(id, def)| {
        let intent = Verb::ChooseClass.intent().with_subject(id.0);
        Command::new(title(&def.name), intent).chosen(next == Some(id))
    });
    choices.collect()
}

fn settings(things: &ThingsHud) -> Page {
    let settings = (0..).zip(&things.settings).map(|(subject, &(setting, on))| {
        let label = match setting {
            Preference::AutoPickUp => "Pick things up by touch",
            Preference::AutoReload => "Reload an empty weapon",
            Preference::AutoEquip => "Put on new equipment",
        };
        let change = Verb::ChangeSetting.intent().with_subject(subject).with_detail((!on).into());
        Command::new(label, change).chosen(on)
    });
    Page::Settings { settings: settings.collect() }
}
