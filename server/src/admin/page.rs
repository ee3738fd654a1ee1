//! The dashboard's files. They hold no data, so they need no token.

use axum::{Router, http::header::CONTENT_TYPE, response::Redirect, routing::get};

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../clients/web/dashboard/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files! {
    "index.html" "icon.svg" "style.css"
    "actions.js" "api.js" "dom.js" "events.js" "format.js" "ground.js" "inspector.js" "main.js"
    "map.js" "marks.js" "players.js" "plot.js" "plots.js" "room.js" "rooms.js" "scripts.js"
    "token.js"
};

pub(super) fn router() -> Router {
    // Relative, so that it holds behind a proxy under any path.
    let router = Router::new().route("/admin", get(async || Redirect::temporary("admin/")));
    FILES.iter().fold(router, |router, &(name, text)| {
        let (path, kind) = match name.rsplit_once('.') {
            Some((_, "html")) => ("", "text/html; charset=utf-8"),
            Some((_, "css")) => (name, "text/css; charset=utf-8"),
            Some((_, "svg")) => (name, "image/svg+xml"),
            _ => (name, "text/javascript; charset=utf-8"),
        };
        router.route(&format!("/admin/{path}"), get(async move || ([(CONTENT_TYPE, kind)], text)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_that_is_imported_is_served() {
        let lines = FILES.iter().flat_map(|(_, text)| text.lines());
        let imports = lines.filter(|it| it.starts_with("import "));
        let names: Vec<_> = imports.filter_map(|it| it.split('"').nth(1)).collect();
        assert!(names.len() > 10);
        for name in names {
            assert!(FILES.iter().any(|(own, _)| name == format!("./{own}")), "{name}");
        }
    }
}
