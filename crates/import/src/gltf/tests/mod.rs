//! Small files, written to a folder and read back.

mod faults;
mod physics;
mod scenes;

use std::fs;

use glam::Vec3;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use crate::scene::{Fault, Form, Scene, Shape};

const I16: u32 = 5122;
const U8: u32 = 5121;
const U16: u32 = 5123;
const U32: u32 = 5125;
const F32: u32 = 5126;
const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
const CUBE_FACES: [[u8; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// A document with one node, one mesh and one buffer.
#[derive(Clone)]
struct File {
    json: Value,
    buffer: Vec<u8>,
}

impl File {
    /// The positions are accessor 0.
    fn of(positions: &[f32]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "Thing", "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut file = Self { json, buffer: Vec::new() };
        file.accessor(&floats(positions), F32, "VEC3", positions.len() / 3);
        file
    }

    /// From 0 to 1, with a vertex for each corner of each triangle.
    fn cube(order: [usize; 6]) -> Self {
        let corners = CUBE_FACES.iter().flat_map(|face| order.map(|at| face[at]));
        Self::of(
            &corners.flat_map(|n| [n & 1, n >> 1 & 1, n >> 2].map(f32::from)).collect::<Vec<_>>(),
        )
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let view = self.view(bytes);
        let accessor =
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count });
        self.push("accessors", accessor)
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    /// Sets the value at a path such as `nodes/0/mesh`.
    fn with(&self, path: &str, value: impl Into<Value>) -> Self {
        let mut file = self.clone();
        *path.split('/').fold(&mut file.json, |json, step| match step.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[step],
        }) = value.into();
        file
    }

    fn embedded(&self) -> Vec<u8> {
        let uri = format!("data:,{}", percent_encode(&self.buffer, NON_ALPHANUMERIC));
        self.with("buffers/0/uri", uri).json.to_string().into_bytes()
    }

    fn glb(&self) -> Vec<u8> {
        let chunk = |kind: &[u8], mut body: Vec<u8>| {
            body.resize(body.len().next_multiple_of(4), b' ');
            [&(body.len() as u32).to_le_bytes(), kind, &body].concat()
        };
        let text = chunk(b"JSON", self.json.to_string().into_bytes());
        let chunks = [text, chunk(b"BIN\0", self.buffer.clone())].concat();
        [b"glTF\x02\0\0\0", &(12 + chunks.len() as u32).to_le_bytes()[..], &chunks].concat()
    }

    #[track_caller]
    fn scene(&self) -> Scene {
        read(&self.glb()).unwrap()
    }
}

fn read(bytes: &[u8]) -> Result<Scene, Fault> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    super::read(file.path())
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn rounded(point: Vec3) -> [i32; 3] {
    assert!(point.abs_diff_eq(point.round(), 1e-3), "{point}");
    point.round().as_ivec3().into()
}

fn triangles(shapes: &[Shape]) -> Vec<[[i32; 3]; 3]> {
    let of = |shape: &Shape| match &shape.form {
        Form::Mesh { vertices, triangles } => {
            triangles.iter().map(|it| it.map(|at| rounded(vertices[at as usize]))).collect()
        }
        Form::Solid(_) => Vec::new(),
    };
    shapes.iter().flat_map(of).collect()
}
