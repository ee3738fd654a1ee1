//! The part of a file's JSON that a level needs. Textures, cameras and the rest are never read,
//! so their faults do not matter.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use gltf::{Glb, binary, json};
use serde::Deserialize;
use serde_json::Value;

use super::{budget::Budget, fault, shortened};
use crate::scene::{self, Fault, Location, NOWHERE};

const GLB_HEADER_BYTES: usize = 12;
/// Extensions that are read here, or that change only looks, sounds or notes. Each is a part of a name.
const KNOWN: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_physics_rigid_bodies",
    "KHR_implicit_shapes",
    "KHR_collision_shapes",
    "OMI_physics_body",
    "OMI_physics_shape",
    "OMI_collider",
    "OMI_spawn_point",
    "KHR_animation_pointer",
    "GODOT_single_root",
    "OMI_environment_sky",
    "MSFT_lod",
    "_materials_",
    "_texture_",
    "_lights_",
    "_audio",
    "_xmp",
];
/// A file that does not require one of these also has its data without it.
const COMPRESSION: &str = "_compression";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<json::buffer::View>,
    pub buffers: Vec<json::Buffer>,
    pub extensions: Value,
    extensions_used: Value,
    animations: Value,
}

/// Read first, as it says whether the rest can be.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct VersionInfo {
    asset: Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub matrix: Option<Box<[f32; 16]>>,
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub skin: Value,
    pub weights: Value,
    pub extras: Value,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(flatten)]
    pub others: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<json::mesh::Primitive>,
    pub weights: Value,
    pub extras: Value,
}

#[derive(Deserialize)]
pub(super) struct Material {
    pub name: Option<String>,
}

/// The buffer within a GLB.
pub(super) type Blob<'a> = Option<Cow<'a, [u8]>>;

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<(Self, Blob<'_>), Fault> {
        let (text, blob) = if bytes.starts_with(b"glTF") {
            let glb = split(bytes).map_err(fault)?;
            (glb.json, glb.bin)
        } else {
            (Cow::Borrowed(bytes), None)
        };
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        if text.starts_with(&[0xff, 0xfe]) || text.starts_with(&[0xfe, 0xff]) {
            return Err(fault("the file is UTF-16, and glTF must be UTF-8"));
        }
        // A value takes far more memory than its text, so they are counted before any is made.
        let count = |mark: u8| text.iter().filter(|&&byte| byte == mark).count();
        Budget::OBJECTS.allows(count(b'{')).map_err(fault)?;
        Budget::VALUES.allows(count(b',') + count(b'[')).map_err(fault)?;
        serde_json::from_slice::<VersionInfo>(text).map_err(unreadable)?.check().map_err(fault)?;
        Ok((serde_json::from_slice(text).map_err(unreadable)?, blob))
    }

    /// Warns of each thing in it that is not read, and could change the level.
    pub fn warn_of_unsupported(&self, scene: &mut scene::Scene) {
        let declared =
            self.extensions_used.as_array().into_iter().flatten().filter_map(Value::as_str);
        let of_file = self.extensions.as_object().into_iter().flat_map(|it| it.keys());
        let of_nodes = self.nodes.iter().flat_map(|it| it.extensions.others.keys());
        let used: BTreeSet<&str> =
            declared.chain(of_file.chain(of_nodes).map(String::as_str)).collect();
        let mut warn = |message: &str| scene.warn(NOWHERE, message);
        for name in used.into_iter().filter(|it| !is_known(it) && !it.ends_with(COMPRESSION)) {
            let name = shortened(name);
            warn(&format!(
                "the extension {name:?} is not read, so the level may lack what it adds"
            ));
        }
        if self.animations.get(0).is_some() {
            warn("animations are not played, so all stands in its rest pose");
        }
    }
}

fn is_known(extension: &str) -> bool {
    KNOWN.iter().any(|part| extension.contains(part))
}

impl VersionInfo {
    fn check(&self) -> Result<(), String> {
        if !self.asset.version.starts_with("2.") {
            let version = shortened(&self.asset.version);
            return Err(format!("the file is glTF {version:?}; export it as glTF 2.0"));
        }
        let Some(name) = self.extensions_required.iter().find(|name| !is_known(name)) else {
            return Ok(());
        };
        let remedy = match name.as_str() {
            "KHR_draco_mesh_compression" => "with Draco off (in Blender, Data > Compression)",
            "EXT_meshopt_compression" | "KHR_meshopt_compression" => {
                "with meshopt compression off (for gltfpack, without -c or -cc)"
            }
            _ => "without it",
        };
        let name = shortened(name);
        Err(format!("Gavel cannot read the extension {name:?}; export the level {remedy}"))
    }
}

fn split(bytes: &[u8]) -> Result<Glb<'_>, String> {
    let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let length = number(8).unwrap_or(GLB_HEADER_BYTES);
    let whole = bytes.get(..length).ok_or_else(|| {
        format!("the file is truncated: it has {} of its {length} bytes", bytes.len())
    })?;
    // A reader must pass over a chunk of an unknown kind, and the library refuses one here.
    let second =
        number(GLB_HEADER_BYTES).map_or(0, |json| json.saturating_add(GLB_HEADER_BYTES + 8));
    let kind = whole.get(second..).and_then(|chunk| chunk.get(4..8));
    if kind.is_some_and(|kind| second > 0 && kind != b"BIN\0") {
        let header = binary::Header { magic: *b"glTF", version: 2, length: length as u32 };
        return Ok(Glb { header, json: whole[GLB_HEADER_BYTES + 8..second].into(), bin: None });
    }
    // Cut to its stated length, a file that claims less than a header fails and cannot underflow.
    Glb::from_slice(whole).map_err(|error| match error {
        gltf::Error::Binary(binary::Error::Version(version)) => {
            format!("the file is GLB version {version}; export it as glTF 2.0")
        }
        error => format!("the GLB file is damaged: {error}"),
    })
}

fn unreadable(error: serde_json::Error) -> Fault {
    let what = if error.is_eof() { "is truncated" } else { "is not glTF" };
    let place = Location { line: error.line().max(1), name: "JSON".to_owned() };
    // The message may quote a value of any length.
    let cause: String = error.to_string().chars().take(200).collect();
    place.fault(format!("the file {what}: {cause}"))
}
