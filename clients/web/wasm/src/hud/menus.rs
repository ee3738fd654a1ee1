//! The menu that is open, and the choices of the dead.

use gavel_client_sim::{Frame, StackHud, ThingsHud};
use gavel_protocol::{Intent, ItemId, Preference, to_metres};
use gavel_sim::{
    Rules,
    defs::{Menu, Verb},
};
use serde::Serialize;
use tsify::Tsify;

use super::{Command, Room, words::title};

#[derive(Debug, Serialize, Tsify)]
pub(super) struct MenuView {
    #[tsify(type = "unknown")]
    close: Intent,
    /// The menus that stand beside this one. Close it before opening another.
    tabs: Vec<Command>,
    pub page: Page,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(super) enum Page {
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

#[derive(Debug, Serialize, Tsify)]
pub(super) struct ItemView {
    pub name: String,
    kind: ItemKind,
    /// What it is for, such as `Worn on: head`.
    summary: String,
    description: String,
    count: u16,
    worn: bool,
    pub commands: Vec<Command>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
enum ItemKind {
    Key,
    Equipment,
    Usable,
    Plain,
}

#[derive(Debug, Serialize, Tsify)]
pub(super) struct EntryView {
    title: String,
    paragraphs: Vec<String>,
}

/// From above: x and z.
#[derive(Debug, Serialize, Tsify)]
pub(super) struct RegionView {
    name: String,
    min: [f32; 2],
    max: [f32; 2],
}

#[derive(Debug, Serialize, Tsify)]
pub(super) struct Respawn {
    /// The seconds until it may be asked for.
    pub wait: f32,
    #[tsify(type = "unknown")]
    intent: Intent,
    /// The classes, the other teams, and spectating: the pause menu does not open for the dead.
    choices: Vec<Command>,
}

pub(super) fn respawn(room: &Room, frame: &Frame) -> Option<Respawn> {
    let wait = frame.hud.respawn_in.filter(|_| !frame.hud.alive)?;
    let others = teams(room).filter(|it| !it.chosen);
    let others = others.map(|it| Command::new(format!("Join {}", it.label), it.intent));
    let choices = classes(room).into_iter().chain(others).chain([spectate()]).collect();
    Some(Respawn { wait, intent: Verb::Respawn.intent(), choices })
}

pub(super) fn view(room: &Room, frame: &Frame) -> Option<MenuView> {
    let things = &frame.hud.things;
    let menu = things.menu?;
    let page = match menu {
        Menu::Inventory => {
            let items = |list: &[StackHud]| list.iter().map(|it| item(room.rules, it)).collect();
            let (stacks, key_items) = (items(&things.stacks), items(&things.key_items));
            Page::Inventory { stacks, free_slots: things.free_slots, key_items }
        }
        Menu::Journal => journal(things),
        Menu::Map => map(room, frame),
        Menu::Pause => pause(room),
        Menu::Settings => settings(things),
        _ => Page::Photo,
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

fn map(room: &Room, frame: &Frame) -> Page {
    let regions = frame.hud.things.regions.iter().map(|region| {
        let (min, max) = (to_metres(region.min), to_metres(region.max));
        RegionView { name: title(&region.name), min: [min.x, min.z], max: [max.x, max.z] }
    });
    let team = room.client.predicted().and_then(|me| me.team());
    let allies = frame.entities.iter().filter(|it| {
        let is_other = it.state.player.is_some_and(|player| player != room.me);
        is_other
            && it.size.is_some()
            && it.state.health > 0
            && team.is_some()
            && it.state.team == team
    });
    let allies = allies.map(|it| [it.position.x, it.position.z]).collect();
    Page::Map { regions: regions.collect(), allies }
}

fn pause(room: &Room) -> Page {
    let others = vec![Command::new("Photo mode", Verb::EnterPhotoMode.intent()), spectate()];
    Page::Pause { classes: classes(room), teams: teams(room).collect(), others }
}

fn spectate() -> Command {
    Command::new("Spectate", Verb::Spectate.intent())
}

fn teams(room: &Room) -> impl Iterator<Item = Command> {
    let own = room.client.player_info().and_then(|me| me.team);
    room.rules.player_teams().map(move |team| {
        let intent = Verb::ChooseTeam.intent().with_subject(team.0);
        Command::new(title(room.rules.teams().label(team)), intent).chosen(own == Some(team))
    })
}

pub(super) fn classes(room: &Room) -> Vec<Command> {
    let next = room.client.player_info().map(|me| me.class);
    let playable = room.rules.classes().iter().filter(|(_, def)| def.playable);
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
