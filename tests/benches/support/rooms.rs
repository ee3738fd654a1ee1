//! A Quake map of any size.

use std::fmt::Write;

/// The side of a room, in Quake's units.
const ROOM: i32 = 640;

/// A grid of like rooms, joined by doorways. Each has pillars, stairs to a ledge, a door, a spawn
/// and pickups, so everything grows with the number of rooms.
pub fn rooms(columns: i32, rows: i32) -> String {
    let (mut world, mut entities) = (String::new(), String::new());
    for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
        let (x, y) = (column * ROOM, row * ROOM);
        let block =
            |[x0, y0, z0, x1, y1, z1]: [i32; 6]| brush([x + x0, y + y0, z0], [x + x1, y + y1, z1]);
        let mut blocks = vec![[0, 0, -16, ROOM, ROOM, 0], [0, 0, 256, ROOM, ROOM, 272]];
        for (from, to, floor) in [(0, 256, 0), (256, 384, 128), (384, ROOM, 0)] {
            blocks.extend([[from, 0, floor, to, 16, 256], [0, from, floor, 16, to, 256]]);
        }
        blocks.extend([[128, 128, 0, 160, 160, 256], [448, 128, 0, 480, 160, 256]]);
        blocks.extend((0..6).map(|step| [288 + step * 32, 480, 0, ROOM, ROOM, 16 + step * 16]));
        world.extend(blocks.into_iter().map(block));
        if column > 0 {
            let door = block([4, 256, 0, 12, 384, 128]);
            let _ =
                write!(entities, "{{\n\"classname\" \"func_door\"\n\"angle\" \"-1\"\n{door}}}\n");
        }
        let things = [
            ("info_player_deathmatch", [320, 320, 24]),
            ("item_health", [560, 560, 96]),
            ("item_shells", [96, 480, 0]),
            ("weapon_supershotgun", [320, 144, 0]),
        ];
        for (class, [dx, dy, z]) in things {
            let origin = format!("{} {} {z}", x + dx, y + dy);
            let _ =
                write!(entities, "{{\n\"classname\" \"{class}\"\n\"origin\" \"{origin}\"\n}}\n");
        }
    }
    let (east, north) = (columns * ROOM, rows * ROOM);
    let outer = [
        ([-16, 0], [0, north]),
        ([0, -16], [east, 0]),
        ([east, 0], [east + 16, north]),
        ([0, north], [east, north + 16]),
    ];
    world.extend(outer.map(|([x0, y0], [x1, y1])| brush([x0, y0, -16], [x1, y1, 272])));
    format!("{{\n\"classname\" \"worldspawn\"\n{world}}}\n{entities}")
}

fn brush([x0, y0, z0]: [i32; 3], [x1, y1, z1]: [i32; 3]) -> String {
    let planes = [
        [[x0, y0, z0], [x0, y1, z0], [x0, y0, z1]],
        [[x0, y0, z0], [x0, y0, z1], [x1, y0, z0]],
        [[x0, y0, z0], [x1, y0, z0], [x0, y1, z0]],
        [[x1, y1, z1], [x1, y0, z1], [x0, y1, z1]],
        [[x1, y1, z1], [x0, y1, z1], [x1, y1, z0]],
        [[x1, y1, z1], [x1, y1, z0], [x1, y0, z1]],
    ];
    let face = |plane: [[i32; 3]; 3]| {
        plane.map(|[x, y, z]| format!("( {x} {y} {z} ) ")).concat() + "stone 0 0 0 1 1\n"
    };
    format!("{{\n{}}}\n", planes.map(face).concat())
}
