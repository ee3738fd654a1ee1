//! One signed request to the studio's backend.

use std::{fmt, sync::Arc, time::Duration};

use ring::hmac;
use ureq::{
    Agent,
    http::Uri,
    tls::{Certificate, TlsConfig},
};

use crate::{certificate::crypto_provider, clock::unix_seconds};

const MIN_SECRET_BYTES: usize = 16;
const TIMEOUT: Duration = Duration::from_secs(10);

/// Where match results are posted. A URL may hold a secret, so its `Debug` form shows nothing.
#[derive(Clone)]
pub struct Webhook {
    url: Uri,
    key: hmac::Key,
}

/// The message quotes neither the URL nor the secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadWebhook {
    #[error("a webhook's URL begins with http:// or https://, and names a host")]
    Url,
    #[error("a webhook's secret must be at least {MIN_SECRET_BYTES} bytes long")]
    ShortSecret,
}

impl Webhook {
    /// Space around either is no part of it.
    pub fn new(url: &str, secret: &str) -> Result<Self, BadWebhook> {
        let is_web = |url: &Uri| matches!(url.scheme_str(), Some("http" | "https"));
        let url = url.trim().parse().ok().filter(is_web).ok_or(BadWebhook::Url)?;
        let secret = Some(secret.trim()).filter(|it| it.len() >= MIN_SECRET_BYTES);
        let key =
            hmac::Key::new(hmac::HMAC_SHA256, secret.ok_or(BadWebhook::ShortSecret)?.as_bytes());
        Ok(Self { url, key })
    }

    /// It follows no redirect, which could lead a result anywhere.
    pub(super) fn agent(&self) -> Agent {
        let is_https = self.url.scheme_str() == Some("https");
        let roots = is_https.then(|| rustls_native_certs::load_native_certs().certs);
        let roots = roots.iter().flatten().map(|it| Certificate::from_der(it).to_owned());
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(crypto_provider()))
            .root_certs(roots.into());
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .timeout_global(Some(TIMEOUT))
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(concat!("gavel/", env!("CARGO_PKG_VERSION")));
        config.build().new_agent()
    }

    /// Gives the answer's status.
    pub(super) fn post(&self, agent: &Agent, id: &str, body: &str) -> Result<u16, String> {
        let now = unix_seconds();
        let signature = hex::encode(hmac::sign(&self.key, format!("{now}.{body}").as_bytes()));
        let request = agent
            .post(&self.url)
            .content_type("application/json")
            .header("Idempotency-Key", id)
            .header("Gavel-Signature", format!("t={now},v1={signature}"));
        request.send(body).map(|it| it.status().as_u16()).map_err(|error| match error {
            ureq::Error::BadUri(_) => "its URL cannot be used".to_owned(),
            other => other.to_string(),
        })
    }
}

impl fmt::Debug for Webhook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Webhook")
    }
}
