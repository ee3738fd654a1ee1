//! One signed request to the studio's backend.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, SystemTime},
};

use ring::hmac;
use ureq::{
    Agent,
    http::Uri,
    tls::{Certificate, TlsConfig},
};

use super::outbox::Post;
use crate::{certificate::crypto_provider, clock::unix_seconds};

const MIN_SECRET_BYTES: usize = 16;
pub(super) const TIMEOUT: Duration = Duration::from_secs(10);

/// Where match results are posted. A URL may hold a secret, so its `Debug` form shows nothing.
#[derive(Clone)]
pub struct Webhook {
    url: Uri,
    key: hmac::Key,
}

/// The message quotes neither the URL nor the secret.
#[derive(Debug, thiserror::Error)]
pub enum BadWebhook {
    #[error("a webhook's URL begins with http:// or https://, and names a host")]
    Url,
    #[error("a webhook's secret must be at least {MIN_SECRET_BYTES} bytes long")]
    ShortSecret,
}

/// What became of a post. Each text is the cause, for the log.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum PostResult {
    Delivered,
    /// A temporary failure, or one that an operator can fix. The duration is that of `Retry-After`.
    Failed(String, Option<Duration>),
    /// A conflict that may clear soon. If it does not, it counts as a refusal.
    Doubtful(String),
    /// The backend will never take this result.
    Refused(String),
}

impl PostResult {
    fn of(status: u16, retry_after: Option<&str>, now: SystemTime) -> Self {
        let cause = format!("status {status}");
        let retry_after = retry_after.map(str::trim).and_then(|text| {
            if !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit()) {
                return Some(Duration::from_secs(text.parse().unwrap_or(u64::MAX)));
            }
            Some(httpdate::parse_http_date(text).ok()?.duration_since(now).unwrap_or_default())
        });
        match status {
            200..300 => Self::Delivered,
            // Either an earlier post with this key is still under way, or the backend has it.
            409 if retry_after.is_none() => Self::Doubtful(cause),
            // These are about the secret, the URL, a proxy or the load, and not about the result.
            401..=405 | 407..=409 | 421 | 423..=426 | 429 | 499 => Self::Failed(cause, retry_after),
            400..500 => Self::Refused(cause),
            _ => Self::Failed(cause, retry_after),
        }
    }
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

    pub(super) fn into_post(self) -> Post {
        let agent = self.agent();
        Arc::new(move |id, body| {
            // The client panics if the system has no thread for it to look the host up on.
            let answer = catch_unwind(AssertUnwindSafe(|| self.post(&agent, id, body)));
            answer.unwrap_or_else(|_| {
                PostResult::Failed("the request could not be made".into(), None)
            })
        })
    }

    /// It follows no redirect, which could lead a result anywhere.
    fn agent(&self) -> Agent {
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

    fn post(&self, agent: &Agent, id: &str, body: &str) -> PostResult {
        let now = unix_seconds();
        let signature = hex::encode(hmac::sign(&self.key, format!("{now}.{body}").as_bytes()));
        let request = agent
            .post(&self.url)
            .content_type("application/json")
            .header("Idempotency-Key", id)
            .header("Gavel-Signature", format!("t={now},v1={signature}"));
        match request.send(body) {
            Ok(answer) => {
                let retry_after = answer.headers().get("Retry-After");
                let retry_after = retry_after.and_then(|it| it.to_str().ok());
                PostResult::of(answer.status().as_u16(), retry_after, SystemTime::now())
            }
            Err(ureq::Error::BadUri(_)) => {
                PostResult::Failed("its URL cannot be used".into(), None)
            }
            Err(error) => PostResult::Failed(error.to_string(), None),
        }
    }
}

impl fmt::Debug for Webhook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Webhook")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_answer_about_the_result_itself_refuses_it() {
        let of = |status| PostResult::of(status, None, SystemTime::UNIX_EPOCH);
        assert_eq!([of(200), of(204)], [PostResult::Delivered, PostResult::Delivered]);
        assert!(matches!(of(409), PostResult::Doubtful(_)));
        for status in [400, 410, 413, 415, 422] {
            assert_eq!(of(status), PostResult::Refused(format!("status {status}")));
        }
        for status in [301, 308, 401, 403, 404, 405, 408, 425, 429, 500, 501, 503] {
            assert_eq!(of(status), PostResult::Failed(format!("status {status}"), None));
        }
    }

    #[test]
    fn retry_after_is_read_as_seconds_or_as_a_date() {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(86_400);
        for (text, seconds) in [
            (" 120", Some(120)),
            ("99999999999999999999999", Some(u64::MAX)),
            ("Fri, 02 Jan 1970 00:01:30 GMT", Some(90)),
            ("Thu, 01 Jan 1970 00:00:00 GMT", Some(0)),
            ("-5", None),
            ("", None),
        ] {
            let expected =
                PostResult::Failed("status 429".into(), seconds.map(Duration::from_secs));
            assert_eq!(PostResult::of(429, Some(text), now), expected, "{text}");
        }
    }
}
