//! Loads `[import]`. An importer reads it before there is a level to load the game with; the
//! names in it are checked when the whole game loads. An inherited table is not checked, and
//! what it names that the game lacks is left out.

use gavel_protocol::{DefId, TeamId};

use super::{
    Declared, MAX_DEFINITIONS, Names, Sections, classes, inheritance, level_movement,
    states::names_in,
};
use crate::{
    LoadError, Matter, Source,
    data::{Document, Fields, Report, Value},
    defs::{Authorship, ImportClass, ImportTable, Material, Role, Table},
    schema::FileKind,
};

/// What the table may name.
struct Known<'a> {
    names: &'a Names<'a>,
    /// Another name is a fault, and not merely left out.
    is_strict: bool,
}

impl Known<'_> {
    fn name<I: DefId>(&self, value: Value, among: &Declared<I>) -> Option<String> {
        let id = if self.is_strict { value.id(among) } else { among.id(value.text()?) };
        id.map(|id| among.name(id).to_owned())
    }
}

impl Source {
    /// The game's `[import]` table, with what it inherits from the default game's.
    pub fn import_table(&self) -> Result<ImportTable, LoadError> {
        let (report, files) = (Report::default(), inheritance::files(self));
        let choice = self.choice();
        let rules = files
            .iter()
            .filter(|it| !Self::is_script(&it.path) && choice.has_sections_of(&it.path));
        let documents: Vec<Document> = rules.map(|file| file.parse(self, &report)).collect();
        let default = inheritance::built_in(Self::IMPORT, &report);
        let sections =
            Sections::open(&documents, &self.label(Self::MANIFEST)).playing(&choice.name);
        let table = read_alone(&sections, default.open(FileKind::Game).get("import"));
        // Taken before `sections` reports all that nothing here has read.
        report.check().map(|()| table)
    }
}

pub(super) fn check(sections: &Sections, names: &Names) {
    load(sections.single("import", false), &Known { names, is_strict: true });
}

/// With the teams and the bodies, which their own loaders read when the whole game loads.
fn read_alone(sections: &Sections, default: Value) -> ImportTable {
    let names = Names {
        pickups: sections.declare("pickup", "pickup", MAX_DEFINITIONS),
        weapons: sections.declare("weapon", "weapon", MAX_DEFINITIONS),
        classes: sections.declare("class", "class", MAX_DEFINITIONS),
        damage_types: sections.declare("damage_type", "damage type", MAX_DEFINITIONS),
        items: sections.declare("item", "item", MAX_DEFINITIONS),
        ..Names::default()
    };
    let known = Known { names: &names, is_strict: false };
    let (own, (default, _)) = (sections.single("import", false), load(default, &known));
    let mut table = match own.is_present().then(|| load(own, &known)) {
        Some((own, true)) => inheriting(own, default),
        Some((own, false)) => own,
        None => default,
    };
    let teams = vec![sections.mode().peek("teams")];
    let teams: Table<TeamId> = names_in(teams, "team", MAX_DEFINITIONS);
    table.teams = teams.names().map(str::to_owned).collect();

    let is_playable = |class: &Value| {
        let is = |key| class.peek(key).or_default(Value::flag);
        is("playable") && !is("object")
    };
    let playable = names.classes.iter().map(|(_, &class)| class).filter(is_playable);
    for (index, class) in playable.enumerate() {
        let (mut gait, mut agility, mut body) = classes::movement(&class.peek("movement").fields());
        table.movement.fit_playable(&mut gait, &mut agility, &mut body);
        table.movement.fit_any(&mut gait, &mut body);
        if index == 0 || body.half_width > table.move_params.half_width {
            table.move_params = body;
        }
        table.height = if index == 0 { gait.height } else { table.height.max(gait.height) };
    }
    table
}

/// Adds the default table's classes and materials that the game's own does not name.
fn inheriting(mut table: ImportTable, default: ImportTable) -> ImportTable {
    for class in default.classes {
        match table.classes.iter_mut().find(|own| own.name == class.name) {
            Some(own) if *own == class => own.authorship = Authorship::Copied,
            Some(_) => {}
            None => table.classes.push(ImportClass { authorship: Authorship::Inherited, ..class }),
        }
    }
    let lists = [(&mut table.materials, default.materials), (&mut table.guesses, default.guesses)];
    for (list, default) in lists {
        for (pattern, _, material) in default {
            match list.iter_mut().find(|(own, ..)| *own == pattern) {
                Some((_, authorship, own)) if *own == material => *authorship = Authorship::Copied,
                Some(_) => {}
                None => list.push((pattern, Authorship::Inherited, material)),
            }
        }
    }
    table
}

/// Also gives whether it inherits.
fn load(section: Value, known: &Known) -> (ImportTable, bool) {
    let fields = section.fields();
    let movement = level_movement::load(fields.get("movement"));
    let material = |it: Value| {
        let meaning = match it.keyword()? {
            "nothing" => Material::Nothing,
            "ignored" => Material::Ignored,
            matter => Material::Of(matter.parse().ok()?),
        };
        Some((it.key().to_lowercase(), Authorship::Own, meaning))
    };
    let harms = fields.get("harm").fields();
    let harm = |liquid: Matter| {
        let harm = harms.get(liquid.name()).present_fields()?;
        let kind = known.name(harm.get("type"), &known.names.damage_types);
        Some((liquid, harm.get("damage").number()?, kind))
    };

    let (gait, _, move_params) =
        classes::movement(&section.absent().typed("class.movement").fields());
    let table = ImportTable {
        units_per_metre: fields.number("units_per_metre"),
        omit_flags: fields.integer("omit_flags"),
        delay: fields.number("delay"),
        movement,
        classes: fields.get("class").entries().filter_map(|it| class(it, known)).collect(),
        materials: fields.get("material").entries().filter_map(material).collect(),
        guesses: fields.get("guess").entries().filter_map(material).collect(),
        harms: [Matter::Lava, Matter::Slime, Matter::Water].into_iter().filter_map(harm).collect(),
        teams: Vec::new(),
        move_params,
        height: gait.height,
    };
    (table, fields.flag("inherit"))
}

fn class(entry: Value, known: &Known) -> Option<ImportClass> {
    let fields = entry.fields();
    let Some(role) = fields.get("is").word() else {
        fields.abandon();
        return None;
    };
    let made = |value: Value| match role {
        Role::Pickup => known.name(value, &known.names.pickups),
        Role::Weapon => known.name(value, &known.names.weapons),
        Role::Character => known.name(value, &known.names.classes),
        Role::Hurt => known.name(value, &known.names.damage_types),
        _ => known.name(value, &known.names.items),
    };
    let makes = matches!(role, Role::Pickup | Role::Weapon | Role::Character);
    let key = |key, applies: bool| if applies { fields.get(key) } else { entry.absent() };
    let is_place = matches!(role, Role::Point | Role::Zone);
    let acts = matches!(role, Role::Teleporter | Role::JumpPad | Role::Hurt | Role::Zone);
    let offset =
        key("offset", makes || acts || matches!(role, Role::Spawn | Role::Marker | Role::Point));
    Some(ImportClass {
        name: entry.key().to_lowercase(),
        role,
        kind: made(if makes { fields.need("kind") } else { key("type", role == Role::Hurt) }),
        flags: if makes || role == Role::Door { flags(&fields, made) } else { Vec::new() },
        tags: key("tags", is_place).list().filter_map(|it| it.text().map(str::to_owned)).collect(),
        team: key("team", is_place || matches!(role, Role::Spawn | Role::Character))
            .text()
            .map(str::to_owned),
        fallback: key("fallback", role == Role::Spawn).flag().unwrap_or(false),
        returns_after: key("returns_after", makes && role != Role::Pickup).number(),
        offset: offset.point().unwrap_or_default(),
        size: key("size", acts).point(),
        authorship: Authorship::Own,
    })
}

fn flags(fields: &Fields, read: impl Fn(Value) -> Option<String>) -> Vec<(u32, String)> {
    let flag = |entry: Value| {
        let fields = entry.fields();
        fields.get("flag").integer().zip(read(fields.get("kind")))
    };
    fields.get("flags").list().filter_map(flag).collect()
}
