//! Files from a folder on disk, read anew for each request.

use std::path::Path;

use axum::{
    extract::Request,
    http::Uri,
    response::{IntoResponse, Redirect, Response},
};
use tokio::fs;
use tower_http::services::ServeFile;

use super::INDEX;

/// `ServeDir` would serve hidden files, and follow a link out of the folder.
pub(super) async fn answer(root: &Path, path: &str, request: Request) -> Option<Response> {
    if path.contains(['\\', ':']) || path.split('/').any(|it| it.is_empty() || it.starts_with('.'))
    {
        return None;
    }
    let root = fs::canonicalize(root).await.ok()?;
    let file = fs::canonicalize(root.join(path)).await.ok()?;
    if !file.starts_with(&root) {
        return None;
    }
    if !is_file(&file).await {
        return is_file(&file.join(INDEX)).await.then(|| into_folder(request.uri()));
    }
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    Some(ServeFile::new_with_mime(file, &kind).try_call(request).await.ok()?.into_response())
}

async fn is_file(path: &Path) -> bool {
    fs::metadata(path).await.is_ok_and(|it| it.is_file())
}

/// A page's relative links need the last slash. The address is relative, for a proxy may add a prefix.
fn into_folder(uri: &Uri) -> Response {
    let name = uri.path().rsplit('/').next().unwrap_or_default();
    let query = uri.query().map(|it| format!("?{it}")).unwrap_or_default();
    Redirect::temporary(&format!("./{name}/{query}")).into_response()
}
