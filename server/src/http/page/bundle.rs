//! The files that the build embedded.

use axum::{
    http::{
        HeaderMap, HeaderName, StatusCode,
        header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_TYPE, ETAG, IF_NONE_MATCH, VARY},
    },
    response::{IntoResponse, Response},
};

pub(super) struct Asset {
    path: &'static str,
    etag: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
}

pub(super) static EMBEDDED: &[Asset] = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

pub(super) fn answer(assets: &[Asset], path: &str, asked: &HeaderMap) -> Option<Response> {
    let asset = assets.iter().find(|asset| asset.path == path)?;
    let caching = [(ETAG, asset.etag), (VARY, "accept-encoding")];
    if items(asked, IF_NONE_MATCH).any(|etag| etag == asset.etag) {
        return Some((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    let kind = [(CONTENT_TYPE, kind.as_ref())];
    Some(if items(asked, ACCEPT_ENCODING).any(allows_gzip) {
        (caching, kind, [(CONTENT_ENCODING, "gzip")], asset.gzip).into_response()
    } else {
        (caching, kind, asset.plain).into_response()
    })
}

fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

fn allows_gzip(item: &str) -> bool {
    let (coding, weight) = item.split_once(';').unwrap_or((item, ""));
    let weight = weight.split_once('=').and_then(|(_, it)| it.trim().parse::<f32>().ok());
    coding.trim().eq_ignore_ascii_case("gzip") && weight != Some(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ASSETS: &[Asset] =
        &[Asset { path: "assets/a.wasm", etag: r#"W/"1""#, plain: b"plain", gzip: b"packed" }];

    fn get(name: HeaderName, value: &str) -> Response {
        let asked = HeaderMap::from_iter([(name, value.parse().unwrap())]);
        answer(ASSETS, "assets/a.wasm", &asked).unwrap()
    }

    #[tokio::test]
    async fn only_a_client_that_takes_gzip_gets_it() {
        for (accepted, is_packed) in
            [("br, gzip", true), ("GZIP; q=0.5", true), ("gzip;q=0", false), ("br", false)]
        {
            let response = get(ACCEPT_ENCODING, accepted);
            assert_eq!(response.headers()[CONTENT_TYPE], "application/wasm");
            assert_eq!(response.headers().contains_key(CONTENT_ENCODING), is_packed, "{accepted}");
            let body = axum::body::to_bytes(response.into_body(), 99).await.unwrap();
            assert_eq!(body, if is_packed { "packed" } else { "plain" });
        }
    }

    #[test]
    fn a_file_that_the_client_has_is_not_sent_again() {
        assert_eq!(get(IF_NONE_MATCH, r#"W/"0", W/"1""#).status(), StatusCode::NOT_MODIFIED);
        assert_eq!(get(IF_NONE_MATCH, r#"W/"0""#).status(), StatusCode::OK);
        assert!(answer(ASSETS, "assets", &HeaderMap::new()).is_none());
    }
}
