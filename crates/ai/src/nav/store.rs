//! Where a mesh comes from, and a mesh as bytes: a tag, a version, a checksum and the rest.

use std::{fmt, sync::Arc};

use gavel_protocol::wire;
use gavel_sim::Rules;
use xxhash_rust::xxh3::xxh3_64;

use super::link::Link;
use super::mesh::{NavMesh, Polygon};

const TAG: &[u8; 8] = b"GavelNav";
/// Raise it whenever the format changes, or the same rules would bake to another mesh.
pub(super) const VERSION: u32 = 3;

/// Why bytes are not a mesh.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NavError {
    #[error("this is not a navigation mesh")]
    NotAMesh,
    #[error("the navigation mesh is of version {0}, and this program reads version {VERSION}")]
    Version(u32),
    #[error("the navigation mesh is damaged")]
    Damaged,
}

type MakeMesh = dyn Fn(&Rules) -> Arc<NavMesh> + Send + Sync;

/// Gives the mesh for a game's rules. It may take seconds, so it is never called on a thread that
/// ticks. The default bakes, and caches nothing.
#[derive(Clone)]
pub struct MeshSource(Arc<MakeMesh>);

impl MeshSource {
    /// `make` may block.
    pub fn new(make: impl Fn(&Rules) -> Arc<NavMesh> + Send + Sync + 'static) -> Self {
        Self(Arc::new(make))
    }

    pub fn get(&self, rules: &Rules) -> Arc<NavMesh> {
        self.0(rules)
    }
}

impl Default for MeshSource {
    fn default() -> Self {
        Self::new(|rules| Arc::new(NavMesh::bake(rules, |_, _| {})))
    }
}

impl fmt::Debug for MeshSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("MeshSource")
    }
}

impl NavMesh {
    /// For [`Self::from_bytes`].
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = wire::encode(&(self.key, &self.polygons, &self.links));
        [TAG, &VERSION.to_le_bytes()[..], &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NavError> {
        let rest = bytes.strip_prefix(TAG).ok_or(NavError::NotAMesh)?;
        let (version, rest) = rest.split_first_chunk().ok_or(NavError::Damaged)?;
        if *version != VERSION.to_le_bytes() {
            return Err(NavError::Version(u32::from_le_bytes(*version)));
        }
        let (checksum, body) = rest.split_first_chunk().ok_or(NavError::Damaged)?;
        if *checksum != xxh3_64(body).to_le_bytes() {
            return Err(NavError::Damaged);
        }
        let (key, polygons, links): (u64, Vec<Polygon>, Vec<Link>) =
            wire::decode(body).map_err(|_| NavError::Damaged)?;
        let exists = |polygon: u32| (polygon as usize) < polygons.len();
        let is_whole =
            |it: &Polygon| it.corners.len() >= 3 && it.portals.iter().all(|way| exists(way.to));
        let is_sound = polygons.iter().all(is_whole)
            && links.iter().all(|it| exists(it.from.polygon) && exists(it.to.polygon));
        is_sound.then(|| Self::new(key, polygons, links)).ok_or(NavError::Damaged)
    }

    /// The [`key`](Self::key) of the rules that it was baked from.
    pub fn baked_key(&self) -> u64 {
        self.key
    }
}
