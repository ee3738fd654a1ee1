//! The browser client: whatever path no other route has.

mod bundle;
mod folder;
mod policy;

use std::path::{Path, PathBuf};

use axum::{
    extract::Request,
    http::{
        HeaderValue, Method, StatusCode,
        header::{
            ALLOW, CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
        },
    },
    response::{Html, IntoResponse, Response},
};
use percent_encoding::percent_decode_str;

use crate::StartError;

const INDEX: &str = "index.html";
const UNBUILT: &str = include_str!("unbuilt.html");

pub(crate) struct Page {
    folder: Option<PathBuf>,
    quic_port: Option<u16>,
}

impl Page {
    pub fn new(folder: Option<&Path>, quic_port: Option<u16>) -> Result<Self, StartError> {
        if let Some(path) = folder {
            path.read_dir().map_err(|cause| StartError::WebFolder { path: path.into(), cause })?;
        }
        Ok(Self { folder: folder.map(Path::to_owned), quic_port })
    }

    /// Whether there is a client to play in, and not just a note on how to build one.
    pub fn is_playable(&self) -> bool {
        self.folder.is_some() || !bundle::EMBEDDED.is_empty()
    }

    pub async fn answer(&self, request: Request) -> Response {
        let policy = match self.folder {
            Some(_) => policy::FOLDER,
            None => policy::embedded(self.quic_port, request.headers()),
        };
        let mut response = self.find(request).await.unwrap_or_else(|| {
            (StatusCode::NOT_FOUND, "try /, /info, /healthz or /readyz\n").into_response()
        });
        let headers = response.headers_mut();
        headers.insert(CONTENT_SECURITY_POLICY, policy);
        headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.insert(REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
        // Kept, but asked after each time: a stale client would speak a stale protocol.
        headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        response
    }

    async fn find(&self, request: Request) -> Option<Response> {
        let path = percent_decode_str(request.uri().path()).decode_utf8().ok()?;
        let path = match path.strip_prefix('/')? {
            folder if folder.is_empty() || folder.ends_with('/') => format!("{folder}{INDEX}"),
            path => path.to_owned(),
        };
        let is_read = matches!(*request.method(), Method::GET | Method::HEAD);
        let response = match &self.folder {
            Some(root) => folder::answer(root, &path, request).await?,
            None if path == INDEX && !self.is_playable() => Html(UNBUILT).into_response(),
            None => bundle::answer(bundle::EMBEDDED, &path, request.headers())?,
        };
        let refusal = (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "GET, HEAD")]);
        Some(if is_read { response } else { refusal.into_response() })
    }
}
