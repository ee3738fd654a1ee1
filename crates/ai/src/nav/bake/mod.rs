//! Bakes a mesh: rerecast makes each tile's polygons, which are then stitched and linked.

mod border;
mod cells;
mod doors;
mod input;
mod leaps;
mod lifts;
mod regions;
mod stitch;
mod switches;
mod test_body;
mod tiles;
mod triggers;

use gavel_protocol::wire;
use gavel_sim::Rules;
use xxhash_rust::xxh3::xxh3_64;

use super::islands::Islands;
use super::mesh::{NavMesh, NavPoint};
use super::search::Search;
use super::store::VERSION;
use border::Border;
use input::{BakeInput, NavAgent};

/// Progress counts to this: half for the tiles, and half for the links.
const STEPS: usize = 1000;

/// Adds the links to a mesh. Each kind of link is found in its own module.
struct Linker<'a> {
    input: &'a BakeInput<'a>,
    border: &'a Border,
    mesh: NavMesh,
    search: Search,
}

impl Linker<'_> {
    /// Finds the cost of all that is within `limit`, by the links so far.
    fn flood(&mut self, from: NavPoint, limit: f32) {
        self.search.flood(&self.mesh, from, limit);
    }
}

impl NavMesh {
    /// A hash of all that the mesh of these rules depends on, and of nothing else.
    pub fn key(rules: &Rules) -> u64 {
        let props = rules.props().iter().map(|(id, def)| {
            let mut survey = rules.survey(id);
            let touch = input::Touch::of(&std::mem::take(&mut survey.touch), rules);
            (def.solid, def.reach, survey, touch)
        });
        let versions = (VERSION, gavel_sim::SIM_VERSION);
        let falls = [20.0, 40.0].map(|speed| rules.fall_damage(speed));
        let game = (NavAgent::of(rules), rules.tick_rate(), falls, props.collect::<Vec<_>>());
        xxh3_64(&wire::encode(&(versions, game, rules.level())))
    }

    /// The width and the height of the body that the mesh of these rules is made for, in metres.
    pub fn body_size(rules: &Rules) -> (f32, f32) {
        let agent = NavAgent::of(rules);
        (2.0 * agent.body.half_width, agent.height)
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
        let input = BakeInput::new(rules);
        let (tiles, mut patches) = (tiles::lay_out(&input), Vec::new());
        for (done, tile) in tiles.all.iter().enumerate() {
            tell(0, done, tiles.all.len());
            patches.extend(tile.patches(&input, tiles.grid));
        }
        let polygons = stitch::join(patches, &input, tiles.grid);
        let mesh = Self::new(Self::key(rules), polygons, Vec::new());

        let border = &Border::of(&mesh);
        let mut linker = Linker { input: &input, border, mesh, search: Search::default() };
        linker.link_triggers();
        for (done, edge_point) in border.edge_points.iter().enumerate() {
            tell(1, done, border.edge_points.len());
            linker.link_leaps(edge_point);
        }
        linker.link_props();
        let mut mesh = linker.mesh;
        mesh.islands = Islands::of(&mesh);
        tell(2, 0, 1);
        mesh
    }
}
