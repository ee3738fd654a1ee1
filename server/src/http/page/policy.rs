//! The content security policies of pages.

use axum::http::{HeaderMap, HeaderValue, header::HOST};

/// For an operator's own game. Engines' exports need inline scripts, `eval`, workers and `blob:`
/// URLs, and games use CDNs and other servers, and are framed by portals. A page can narrow this with
/// a `<meta>` element, but could not widen it.
pub(super) const FOLDER: HeaderValue = HeaderValue::from_static(
    "default-src * data: blob: ws: wss: 'unsafe-inline' 'unsafe-eval'; object-src 'none'",
);

/// For the embedded client, which talks to this server alone.
pub(super) fn embedded(quic_port: Option<u16>, request: &HeaderMap) -> HeaderValue {
    let mut game = String::new();
    if let Some(port) = quic_port {
        // Behind a proxy the server does not know its own name, but only its port.
        game = format!(" https://*:{port}");
        // Older browsers do not take 'self' to cover a WebSocket.
        let is_plain =
            |it: &&str| it.chars().all(|c| c.is_ascii_alphanumeric() || ".-:".contains(c));
        if let Some(host) = request.get(HOST).and_then(|it| it.to_str().ok()).filter(is_plain) {
            game += &format!(" ws://{host} wss://{host}");
        }
    }
    let policy = format!(
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
         img-src 'self' data:; connect-src 'self'{game}; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'"
    );
    policy.try_into().unwrap_or(HeaderValue::from_static("default-src 'none'"))
}
