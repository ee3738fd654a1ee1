//! Bakes a mesh: rerecast makes each tile's polygons, which are then stitched and linked.

mod cells;
mod dummy;
mod leaps;
mod lifts;
mod machines;
mod regions;
mod rim;
mod site;
mod stitch;
mod switches;
mod tiles;
mod triggers;

use gavel_protocol::wire;
use gavel_sim::Rules;
use xxhash_rust::xxh3::xxh3_64;

use super::islands::Islands;
use super::mesh::NavMesh;
use super::store::VERSION;
use site::{Site, Walker};

/// Progress counts to this: half for the tiles, and half for the links.
const STEPS: usize = 1000;

impl NavMesh {
    /// A hash of all that the mesh of these rules depends on, and of nothing else.
    pub fn key(rules: &Rules) -> u64 {
        let props = rules.props().iter().map(|(id, def)| {
            let mut survey = rules.survey(id);
            let touch = site::Touch::of(&std::mem::take(&mut survey.touch), rules);
            (def.solid, def.reach, survey, touch)
        });
        let versions = (VERSION, gavel_sim::SIM_VERSION);
        let falls = [20.0, 40.0].map(|speed| rules.fall_damage(speed));
        let game = (Walker::of(rules), rules.tick_rate(), falls, props.collect::<Vec<_>>());
        xxh3_64(&wire::encode(&(versions, game, rules.level())))
    }

    /// The width and the height of the body that the mesh of these rules is made for, in metres.
    pub fn body_size(rules: &Rules) -> (f32, f32) {
        let walker = Walker::of(rules);
        (2.0 * walker.body.half_width, walker.height)
    }

    /// Tells `progress` how many steps are done, and of how many. The same rules give the same mesh.
    pub fn bake(rules: &Rules, mut progress: impl FnMut(usize, usize)) -> Self {
        let mut told = None;
        let mut tell = |half: usize, done: usize, of: usize| {
            let step = (half * STEPS + done * STEPS / of.max(1)) / 2;
            if told.replace(step) != Some(step) {
                progress(step, STEPS);
            }
        };
        let site = Site::new(rules);
        let (tiles, mut patches) = (tiles::lay_out(&site), Vec::new());
        for (done, tile) in tiles.all.iter().enumerate() {
            tell(0, done, tiles.all.len());
            patches.extend(tile.patches(&site, tiles.grid));
        }
        let polygons = stitch::join(patches, &site, tiles.grid);
        let mut mesh = Self::new(Self::key(rules), polygons, Vec::new());

        let rim = rim::Rim::of(&mesh);
        let mut leaps = leaps::Leaps::new(&site);
        leaps.through_triggers(&mut mesh, &rim);
        for (done, brink) in rim.brinks.iter().enumerate() {
            tell(1, done, rim.brinks.len());
            leaps.off(brink, &mut mesh);
        }
        machines::link(&mut mesh, &rim, &site);
        mesh.islands = Islands::of(&mesh);
        tell(2, 0, 1);
        mesh
    }
}
