//! Writes SVG.

use std::fmt::Display;

use glam::{Vec2, Vec3, Vec3Swizzles};

/// The longer side of the level, and the space around it, in pixels.
const SIDE: f32 = 1200.0;
pub(super) const MARGIN: f32 = 30.0;
/// Above the level.
const HEADING: f32 = 60.0;

pub(super) struct Canvas {
    pub body: String,
    /// The least x and z that are shown.
    corner: Vec2,
    /// Pixels in a metre.
    pub scale: f32,
    /// The pixel at the level's far corner.
    pub end: Vec2,
}

impl Canvas {
    pub fn showing(min: Vec2, max: Vec2) -> Self {
        let scale = SIDE / (max - min).max_element().max(1.0);
        let end = Vec2::new(MARGIN, HEADING) + (max - min) * scale;
        Self { body: String::new(), corner: min, scale, end }
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        Vec2::new(MARGIN, HEADING) + (point.xz() - self.corner) * self.scale
    }

    pub fn add(&mut self, element: impl Display) {
        self.body += &format!("{element}\n");
    }

    /// What follows, until `</g>`, is cut to the level's frame.
    pub fn begin_level(&mut self) {
        let Vec2 { x: width, y: height } = self.end - Vec2::new(MARGIN, HEADING);
        let frame =
            format!(r#"x="{MARGIN}" y="{HEADING}" width="{width:.1}" height="{height:.1}""#);
        self.add(format_args!(r#"<clipPath id="frame"><rect {frame}/></clipPath>"#));
        self.add(format_args!(r#"<rect class="frame" {frame}/><g clip-path="url(#frame)">"#));
    }

    /// The data of a path around these points.
    pub fn outline(&self, points: &[Vec3]) -> String {
        let pixels = points.iter().map(|&point| self.pixel(point));
        let pairs: Vec<String> = pixels.map(|it| format!("{:.1} {:.1}", it.x, it.y)).collect();
        format!("M{}Z", pairs.join(" "))
    }

    /// All that the triangles cover. They are turned one way, so that none cancels another.
    pub fn shadow(&self, class: &str, triangles: impl Iterator<Item = [Vec3; 3]>) -> String {
        let flat = triangles.filter_map(|[a, b, c]| {
            let turn = (b - a).xz().perp_dot((c - a).xz());
            (turn.abs() > 1e-4)
                .then(|| self.outline(&if turn > 0.0 { [a, b, c] } else { [a, c, b] }))
        });
        let outlines: Vec<String> = flat.collect();
        // Viewers refuse very long attributes.
        let path = |some: &[String]| format!(r#"<path class="{class}" d="{}"/>"#, some.concat());
        outlines.chunks(4096).map(path).collect()
    }

    pub fn line(&mut self, class: &str, from: Vec2, to: Vec2) {
        let path = format!("M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y);
        self.add(format_args!(r#"<path class="{class}" d="{path}"/>"#));
    }

    /// A `path` about the origin, turned clockwise, with a title that a browser shows on hovering.
    pub fn mark(&mut self, class: &str, path: &str, at: Vec2, degrees: f32, title: &str) {
        let place = format!("translate({:.1} {:.1}) rotate({degrees:.0})", at.x, at.y);
        self.add(format_args!(
            r#"<path class="{class}" d="{path}" transform="{place}"><title>{}</title></path>"#,
            escaped(title)
        ));
    }

    pub fn text(&mut self, class: &str, at: Vec2, text: &str) {
        let Vec2 { x, y } = at;
        let text = escaped(text);
        self.add(format_args!(r#"<text class="{class}" x="{x:.1}" y="{y:.1}">{text}</text>"#));
    }
}

fn escaped(text: &str) -> String {
    let is_forbidden = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_forbidden, "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
