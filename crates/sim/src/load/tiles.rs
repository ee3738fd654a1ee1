//! A level may be one tile, repeated in a grid.

use glam::Vec3;

use crate::data::{Fields, Value};

/// Where each copy of the tile goes. The grid is centred on the origin.
pub(super) struct Tiles(Vec<Vec3>);

impl Tiles {
    pub fn load(file: &Fields) -> Self {
        let Some(tile) = file.get("tile").present_fields() else { return Self(vec![Vec3::ZERO]) };
        let [columns, rows] = pair(tile.get("count"), Value::integer).unwrap_or([1; 2]);
        let [width, depth] = pair(tile.get("size"), Value::number).unwrap_or([0.0; 2]);
        let line = |count: u16, size: f32| {
            (0..count).map(move |n| (f32::from(n) - f32::from(count - 1) / 2.0) * size)
        };
        let column = |x| line(rows, depth).map(move |z| Vec3::new(x, 0.0, z));
        Self(line(columns, width).flat_map(column).collect())
    }

    /// `entry` once for each tile, with its points moved there.
    pub fn copies<'a>(&self, entry: Value<'a>) -> impl Iterator<Item = Value<'a>> {
        self.0.iter().map(move |&offset| entry.shifted(offset))
    }

    /// Every copy of every entry of `list`, or a fault and as many as it may have.
    pub fn all<'a>(&self, list: Value<'a>) -> impl Iterator<Item = Fields<'a>> {
        let (total, most) = (list.list().count() * self.0.len(), list.most());
        if total > most {
            let key = list.key();
            list.error(format_args!("a level may have at most {most} of {key:?}, not {total}"));
        }
        list.list().flat_map(|entry| self.copies(entry)).take(most).map(Value::fields)
    }
}

fn pair<'a, T>(list: Value<'a>, read: impl Fn(Value<'a>) -> Option<T>) -> Option<[T; 2]> {
    if list.is_present() && list.list().count() != 2 {
        list.error(format_args!("{:?} must be two numbers, [x, z]", list.key()));
    }
    list.list().filter_map(read).collect::<Vec<T>>().try_into().ok()
}
