//! Loads `[mode]`: the keys that every mode has, and then the named mode's own.

use gavel_protocol::{ClassId, PhaseId, TeamId};

use super::{Draft, Names, Sections, states::names_in};
use crate::{
    Modes, Settings,
    data::{Fields, Value},
    defs::{ClassDef, Table},
    mode::Restore,
    secrets::{ModeRules, RoundRules},
};

const MAX_TEAMS: usize = 16;
/// The keys of `phases`, in the order of the stages.
const STAGES: [&str; 4] = ["lobby", "warmup", "play", "results"];

pub(super) fn load(names: &Names, modes: &Modes, draft: &mut Draft) -> Option<Restore> {
    let (fields, rules) = (draft.sections.mode().fields(), &mut draft.rules);
    (rules.teams, rules.player_teams) = teams(&fields);
    let mode = &mut draft.secrets.mode;
    let ticks = |key| fields.ticks(key, names.rate);
    let limit = |key| Some(ticks(key)).filter(|&ticks| ticks > 0);
    let respawn_delay = ticks("respawn_delay");
    // These are read where the game's files are chosen, and with its scripts.
    let [script, ..] = ["script", "settings", "level", "props"].map(|key| fields.get(key));
    let kind = if script.is_present() { fields.get("kind") } else { fields.need("kind") };
    let phases = phases(&fields.get("phases").fields(), names);
    *mode = ModeRules {
        kind: kind.text().unwrap_or(Modes::CUSTOM).to_owned(),
        first_state: Vec::new(),
        phases,
        rounds: fields.get("rounds").present_fields().map(|it| rounds(&it, phases[0], names)),
        overtime: limit("overtime"),
        class: default_class(&fields, &rules.classes),
        lobby_players: fields.integer("lobby_players"),
        lobby: ticks("lobby"),
        min_players: fields.integer("min_players"),
        warmup: ticks("warmup"),
        time_limit: limit("time_limit"),
        score_limit: Some(fields.integer("score_limit")).filter(|&points| points > 0),
        results: ticks("results").max(1),
        respawn_delay,
        respawn_forced: fields.get("respawn_forced").ticks(names.rate),
        protection: fields.get("protection").id(&names.effects),
        forfeit_after: ticks("forfeit_after"),
        idle_away: limit("idle_away"),
        idle_kick: limit("idle_kick"),
    };

    if mode.respawn_forced.is_some_and(|forced| forced < respawn_delay) {
        let forced = fields.get("respawn_forced");
        forced.error("`respawn_forced` cannot be sooner than `respawn_delay`");
    }

    if mode.rounds.is_some() {
        fields.warn_unused(&["overtime"], "with rounds, a tie is settled by `rounds.overtime`");
    }
    if !script.is_present() {
        fields.warn_unused(&["settings"], "only a `script` reads them");
    }

    let custom = modes.makers.iter().find(|it| it.0 == Modes::CUSTOM && script.is_present());
    let Some(maker) = kind.choice(&modes.makers).or(custom.map(|it| it.1)) else {
        fields.abandon();
        return None;
    };
    let settings = Settings { fields: &fields, teams: rules.player_teams.into(), names };
    mode.first_state = (maker.configure)(&settings);
    if let Err(error) = (maker.restore)(&mode.first_state) {
        kind.error(format_args!("this mode's state does not load as it was saved: {error}"));
    }
    Some(maker.restore)
}

fn rounds(fields: &Fields, lobby: PhaseId, names: &Names) -> RoundRules {
    let ticks = |key| fields.ticks(key, names.rate);
    let count = |key| Some(fields.integer(key)).filter(|&it| it > 0);
    let kept: Vec<_> = fields.get("keep").list().filter_map(Value::keyword).collect();
    let freeze_phase = fields.get("freeze_phase").id(&names.phases).unwrap_or(lobby);
    if count("count").is_none() {
        fields.warn_unused(&["overtime"], "the rounds have no `count`");
    }
    RoundRules {
        time_limit: Some(ticks("time_limit")).filter(|&it| it > 0),
        freeze: ticks("freeze"),
        freeze_phase: (ticks("freeze") > 0).then_some(freeze_phase),
        pause: ticks("pause"),
        count: count("count"),
        overtime: fields.integer("overtime"),
        swap_after: count("swap_after"),
        respawn: fields.flag("respawn"),
        keeps_weapons: kept.contains(&"weapons"),
        keeps_items: kept.contains(&"items"),
    }
}

/// All of them, and how many, from the first, are the players'.
fn teams(fields: &Fields) -> (Table<TeamId>, u8) {
    let (players, enemies) = (fields.get("teams"), fields.get("enemy_teams"));
    let all: Table<TeamId> = names_in(vec![players, enemies], "team", MAX_TEAMS);
    let is_players = |name: &str| players.list().any(|it| it.text() == Some(name));
    for both in enemies.list().filter(|it| it.text().is_some_and(is_players)) {
        both.error("this is one of the players' `teams` already");
    }
    let for_players = all.names().filter(|name| is_players(name)).count() as u8;
    (all, for_players)
}

fn phases(fields: &Fields, names: &Names) -> [PhaseId; 4] {
    STAGES.map(|stage| {
        let given = fields.get(stage);
        let default = given.absent().or_default(Value::text);
        if !given.is_present() && names.phases.id(default).is_none() {
            given.error(format_args!(
                "the game has no phase {default:?}, so `phases.{stage}` must name one"
            ));
        }
        given.id(&names.phases).or(names.phases.id(default)).unwrap_or_default()
    })
}

fn default_class(fields: &Fields, classes: &Table<ClassId, ClassDef>) -> Option<ClassId> {
    let given = fields.get("class");
    let class = given.id(classes);
    if class.is_some_and(|class| !classes[class].playable) {
        given.error("players cannot be of that class");
    } else if !classes.iter().any(|(_, class)| class.playable) {
        given.error("the game has no class that players can be");
    }
    class
}

/// Only their names, which outcomes need before the mode is read.
pub(super) fn player_teams(sections: &Sections) -> Table<TeamId> {
    let mut teams = Table::new("team");
    for name in sections.mode().peek("teams").list() {
        teams.push(name.text().unwrap_or_default(), ());
    }
    teams
}
