//! Files from a folder on disk, read anew for each request.

use std::path::Path;

use axum::{
    extract::Request,
    response::{IntoResponse, Response},
};
use tokio::fs;
use tower_http::services::ServeFile;

/// `ServeDir` would serve hidden files, and follow a link out of the folder.
pub(super) async fn answer(root: &Path, path: &str, request: Request) -> Option<Response> {
    if path.contains(['\\', ':']) || path.split('/').any(|it| it.is_empty() || it.starts_with('.'))
    {
        return None;
    }
    let root = fs::canonicalize(root).await.ok()?;
    let file = fs::canonicalize(root.join(path)).await.ok()?;
    if !file.starts_with(&root) || !fs::metadata(&file).await.ok()?.is_file() {
        return None;
    }
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    Some(ServeFile::new_with_mime(file, &kind).try_call(request).await.ok()?.into_response())
}
