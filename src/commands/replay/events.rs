//! `gavel replay events`: the recorded events, with names in place of ids.

use std::{
    collections::BTreeMap,
    io::{self, BufWriter, Write},
    path::Path,
    process::ExitCode,
};

use gavel_journal::{Reader, Record, RecordedEvent, TickRecord};
use gavel_protocol::{Actor, Event, PlayerId, Tick};
use gavel_sim::{Modes, Renames, World};
use serde::Serialize;
use serde_json::{Value, json};

use super::{about, open};
use crate::failure::Failure;

#[derive(Serialize)]
struct Line {
    tick: Tick,
    kind: &'static str,
    fields: Value,
}

pub(super) fn run(file: &Path, modes: &Modes) -> Result<ExitCode, Failure> {
    let reader = Reader::new(open(file)?).map_err(about(file))?;
    let rate = reader.header().tick_rate;
    let mut out = BufWriter::new(io::stdout().lock());
    // It is never stepped, and only knows the game's names.
    let (mut world, mut renames) = (None, None);
    let mut names = BTreeMap::new();
    for record in reader {
        match (record.map_err(about(file))?.renamed(renames.as_ref()), &world) {
            (Record::Game(data), _) => {
                let game = data.load(rate, modes).map_err(about(file))?;
                renames = Renames::from_names(&data.names, game.rules());
                world = Some(World::new(game, 0));
            }
            (Record::Checkpoint(it), _) => {
                names.extend(it.roster.into_iter().map(|it| (it.id, it.name)))
            }
            (Record::Ticks(ticks), Some(world)) => {
                let mut lines = ticks.iter().flat_map(|tick| lines(tick, world, &mut names));
                match lines.try_for_each(|line| writeln!(out, "{}", json!(line))) {
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                    written => written?,
                }
            }
            (Record::Ticks(_), None) | (Record::End(_), _) => {}
        }
    }
    match out.flush() {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn lines(record: &TickRecord, world: &World, names: &mut BTreeMap<PlayerId, String>) -> Vec<Line> {
    let line = |kind, fields| Line { tick: record.tick, kind, fields };
    let rules = world.game().rules();
    let mut lines =
        Vec::from_iter(record.reloaded.then(|| line("reloaded", json!({ "game": rules.name() }))));
    for join in &record.input.joins {
        names.insert(join.player, join.name.clone());
        lines.push(line("joined", json!({ "who": join.name })));
    }
    let name_of = |actor: Actor| match actor.player {
        Some(player) => names.get(&player).cloned().unwrap_or_else(|| format!("player {player}")),
        None => format!("#{}", actor.entity),
    };
    for RecordedEvent { to, event } in &record.events {
        // These two have no description, as a client only keeps its state by them.
        if let Event::PlayerLeft { player } = event {
            lines.push(line("left", json!({ "who": names.get(player) })));
        } else if let Event::MatchUpdated(it) = event {
            let phase = rules.phases().names().nth(it.phase.0.into());
            let fields =
                json!({ "stage": it.stage, "phase": phase, "team_points": it.team_points });
            lines.push(line("match", fields));
        } else if let Some(description) = world.describe_told(event, *to, &name_of) {
            lines.push(line(description.kind(), json!(description)));
        }
    }
    lines
}
