//! A level seen from above, without its roofs: in each cell, the highest floor that is walked to
//! from a spawn, a pickup or a lift. It needs no navigation mesh, which a room may not have.

mod columns;

use gavel_sim::{Game, Matter, Survey};
use glam::Vec3;
use serde::Serialize;

use self::columns::{Columns, Floor, HEADROOM};

/// The highest step or jump, in millimetres.
const CLIMB: i32 = 1300;
/// In metres. What rises and is narrower than this is a door, and no lift.
const MIN_LIFT_SIDE: f32 = 1.2;

#[derive(Serialize)]
pub(super) struct FloorPlan {
    origin: [f32; 2],
    cell: f32,
    ground: Vec<String>,
    heights: Vec<Vec<Option<f32>>>,
    props: Vec<Prop>,
}

#[derive(Serialize)]
struct Prop {
    name: String,
    min: Vec3,
    max: Vec3,
    hurts: bool,
}

impl FloorPlan {
    pub fn of(game: &Game) -> Self {
        let (rules, columns) = (game.rules(), Columns::of(game.rules().level()));
        let spawns = game.spawn_places().map(|it| it.feet);
        let surveys: Vec<_> = rules.props().iter().map(|(id, _)| rules.survey(id)).collect();
        let starts = spawns.chain(game.pickup_places().map(|it| it.at));
        let shown = highest_reached(&columns, starts.chain(surveys.iter().flat_map(landings)));
        let mark = |column: usize| match shown[column].map(|it| it.matter) {
            Some(Matter::Solid) => '.',
            Some(Matter::Water) => 'w',
            Some(Matter::Slime) => 's',
            Some(Matter::Lava) => 'l',
            None if columns.has_solid[column] => '#',
            _ => ' ',
        };
        let height = |column: usize| {
            let floor = shown[column].filter(|it| it.matter != Matter::Sky)?;
            Some((floor.height as f32 / 100.0).round() / 10.0)
        };
        let rows = || (0..columns.depth).map(|z| z * columns.width..(z + 1) * columns.width);
        let props = rules.props().iter().zip(&surveys).filter_map(|((id, def), survey)| {
            let stop = survey.stops.first()?;
            let name = rules.props().name(id).to_owned();
            Some(Prop { name, min: stop.min, max: stop.max, hurts: def.hurts() })
        });
        Self {
            origin: columns.origin.to_array(),
            cell: columns.cell,
            ground: rows().map(|row| row.map(mark).collect()).collect(),
            heights: rows().map(|row| row.map(height).collect()).collect(),
            props: props.collect(),
        }
    }
}

/// If the prop is a lift: a step off each side of it, at each of its stops.
fn landings(prop: &Survey) -> impl Iterator<Item = Vec3> {
    let rises = prop.stops.windows(2).any(|pair| pair[0].max.y != pair[1].max.y);
    let is_lift = rises && !prop.parts.is_empty();
    let sizes = prop.stops.iter().map(|stop| (stop.max, stop.max - stop.min));
    let decks = sizes.filter(move |(_, size)| is_lift && size.x.min(size.z) >= MIN_LIFT_SIDE);
    decks.flat_map(|(max, size)| {
        let half = size.with_y(0.0) / 2.0;
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| max - half + side * (half + 0.5))
    })
}

fn highest_reached(columns: &Columns, starts: impl Iterator<Item = Vec3>) -> Vec<Option<Floor>> {
    let mut reached: Vec<_> = columns.floors.iter().map(|it| vec![false; it.len()]).collect();
    let under = |point: Vec3| {
        let (column, knee) = (columns.at(point)?, (point.y * 1000.0) as i32 + HEADROOM);
        Some((column, columns.floors[column].iter().position(|it| it.height <= knee)?))
    };
    let mut open: Vec<_> = starts.filter_map(under).collect();
    while let Some((column, index)) = open.pop() {
        if std::mem::replace(&mut reached[column][index], true) {
            continue;
        }
        let here = columns.floors[column][index];
        for next in columns.beside(column) {
            let floors = columns.floors[next].iter().enumerate();
            let ways = floors.filter(|&(index, there)| {
                let gap =
                    here.ceiling.min(there.ceiling).saturating_sub(here.height.max(there.height));
                let is_lost = here.matter == Matter::Sky && there.matter != Matter::Sky;
                !reached[next][index]
                    && !is_lost
                    && gap >= HEADROOM
                    && there.height <= here.height + CLIMB
            });
            open.extend(ways.map(|(index, _)| (next, index)));
        }
    }
    let highest = |(floors, reached): (&Vec<Floor>, Vec<bool>)| {
        reached.iter().position(|&it| it).map(|index| floors[index])
    };
    columns.floors.iter().zip(reached).map(highest).collect()
}

#[cfg(test)]
mod tests {
    use gavel_protocol::TickRate;
    use gavel_sim::Source;

    use super::*;

    #[test]
    fn the_floor_that_only_a_lift_leads_to_is_shown() {
        let coop = Game::load(&Source::embedded("coop").unwrap(), TickRate::DEFAULT);
        let plan = FloorPlan::of(&coop.into_game().unwrap());
        let handle = plan.props.iter().find(|it| it.name == "bell").unwrap();
        let [x, z] = [handle.min.x - plan.origin[0], handle.min.z - plan.origin[1]];
        let floor = plan.heights[(z / plan.cell) as usize][(x / plan.cell) as usize];
        assert!(floor > Some(CLIMB as f32 / 1000.0), "{floor:?}");
    }

    #[test]
    fn a_roof_is_left_off_and_a_wall_is_not() {
        let level = "version = 1
            bounds = { min = [-8, -1, -8], max = [8, 9, 8] }
            box = [
                { min = [-8, -1, -8], max = [4, 0, 8] },
                { min = [-8, 4, -8], max = [4, 5, 8] },
                { min = [-8, 0, -8], max = [-7, 4, 8] },
                { min = [-4, -0.5, -1], max = [-2, 0.5, 1] },
                { min = [6, -1, -8], max = [8, 0, 8] },
            ]
            spawn = [{ at = [0, 0, 0] }]";
        let source = Source::embedded("swarm").unwrap().with_file("level.toml", level);
        let plan = FloorPlan::of(&Game::load(&source, TickRate::DEFAULT).into_game().unwrap());
        let along = [-7.5, -5.0, -3.0, 0.0, 5.0, 7.0].map(|x: f32| {
            let [x, z] = [x - plan.origin[0], -plan.origin[1]].map(|it| (it / plan.cell) as usize);
            (char::from(plan.ground[z].as_bytes()[x]), plan.heights[z][x])
        });
        let floor = |height| ('.', Some(height));
        assert_eq!(
            along,
            [('#', None), floor(0.0), floor(0.5), floor(0.0), (' ', None), ('#', None)]
        );
    }
}
