//! The key beside a drawing, with its scales of height and length.

use glam::Vec2;

use super::{
    LINKS, PICKUP, RING, SPAWN,
    canvas::{Canvas, MARGIN},
    ground::shade,
    link_name,
};

pub(super) const SIZE: Vec2 = Vec2::new(250.0, 666.0);
const ROW: f32 = 26.0;
const SWATCH: &str = "M-13 -8h26v16h-26z";
const SHADES: u8 = 20;

/// `heights` are those of the lowest and the highest ground.
pub(super) fn draw(canvas: &mut Canvas, heights: (f32, f32)) {
    let left = canvas.end.x + MARGIN;
    let row = |index: usize| Vec2::new(left, 72.0 + ROW * index as f32);
    let (middle, words) = (Vec2::new(13.0, 0.0), Vec2::new(38.0, 5.0));

    canvas.text("", row(0), "Reachable ground, by height");
    for step in 0..SHADES {
        let Vec2 { x, y } = row(0) + Vec2::new(f32::from(step) * 10.0, 10.0);
        let fill = shade(f32::from(step) / f32::from(SHADES - 1));
        canvas.add(format_args!(r#"<path d="M{x:.0} {y:.0}h10v14h-10z" fill="{fill}"/>"#));
    }
    canvas.text("", row(0) + Vec2::new(0.0, 42.0), &format!("{:.1} m", heights.0));
    canvas.text("", row(0) + Vec2::new(158.0, 42.0), &format!("{:.1} m", heights.1));

    let marks = [
        ("solid", SWATCH, "Solid"),
        ("idle", SWATCH, "Ground out of reach"),
        ("cut_off", SWATCH, "The same, with a pickup"),
        ("prop", SWATCH, "Solid prop"),
        ("water", SWATCH, "Water"),
        ("hazard", SWATCH, "Hazard"),
        ("pit", SWATCH, "Hazard beneath the level"),
        ("spawn", SPAWN, "Spawn, and its facing"),
        ("pickup", PICKUP, "Pickup or weapon"),
        ("unreachable", RING, "Unreachable, or shut in"),
    ];
    for (index, (class, path, meaning)) in (3..).zip(marks) {
        canvas.mark(class, path, row(index) + middle, 0.0, meaning);
        canvas.text("", row(index) + words, meaning);
    }
    for (index, kind) in (3 + marks.len()..).zip(LINKS) {
        let name = link_name(kind);
        canvas.line(&format!("link {name}"), row(index), row(index) + 2.0 * middle);
        canvas.text("", row(index) + words, &format!("Link: {}", name.replace('_', " ")));
    }

    let start = row(4 + marks.len() + LINKS.len());
    ruler(canvas, start);
    canvas.text("", start + Vec2::Y * 46.0, "+x is to the right, and -z is up");
}

/// A line of a round number of metres.
pub(super) fn ruler(canvas: &mut Canvas, start: Vec2) {
    let most = 200.0 / canvas.scale;
    let round = [5.0, 2.0, 1.0].map(|digit| digit * 10_f32.powf(most.log10().floor()));
    let metres = round.into_iter().find(|&it| it <= most).unwrap_or(most);
    canvas.line("ruler", start, start + Vec2::X * metres * canvas.scale);
    canvas.text("", start + Vec2::Y * 24.0, &format!("{} m", (metres * 100.0).round() / 100.0));
}
