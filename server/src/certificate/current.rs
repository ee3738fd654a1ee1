//! The certificate that new connections are served, and its renewal.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use rustls::{
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};
use tokio::{sync::watch, task::spawn_blocking, time::sleep};

use super::{Certificate, given::GivenFiles, keep, since_epoch};
use crate::{
    CertificateSource, ServerConfig, StartError,
    metrics::{CertificateMetrics, Metrics},
};

/// The wall clock is checked often, as a timer stands still while a machine sleeps.
const CHECK_EVERY: Duration = Duration::from_secs(60);
const READ_EVERY: Duration = Duration::from_millis(500);
const MIN_RENEW_AFTER: Duration = Duration::from_secs(1);

/// TLS looks at a certificate only in a handshake, so to replace it disturbs no connection.
#[derive(Debug)]
pub(crate) struct CurrentCertificate {
    port: &'static str,
    current: watch::Sender<Certificate>,
    source: CertificateSource,
    renew_after: Duration,
    metrics: CertificateMetrics,
}

impl CurrentCertificate {
    pub const QUIC: &str = "quic";
    pub const HTTPS: &str = "https";

    /// `port` is [`Self::QUIC`] or [`Self::HTTPS`].
    pub fn new(
        port: &'static str,
        source: CertificateSource,
        renew_after: Duration,
        metrics: &Metrics,
        now: SystemTime,
    ) -> Result<Arc<Self>, StartError> {
        let renew_after = renew_after.clamp(MIN_RENEW_AFTER, ServerConfig::MAX_CERTIFICATE_AGE);
        let current = watch::Sender::new(match &source {
            CertificateSource::Given { chain, key } => Certificate::read(chain, key)?,
            CertificateSource::Kept(folder) => Certificate::kept(folder, now, renew_after)?,
            CertificateSource::Ephemeral => Certificate::generate(now)?.0,
        });
        let is_given = matches!(source, CertificateSource::Given { .. });
        let metrics = metrics.for_certificate(port, is_given);
        let this = Self { port, current, source, renew_after, metrics };
        this.report(now);
        Ok(Arc::new(this))
    }

    pub fn sha256(&self) -> [u8; 32] {
        self.current.borrow().sha256()
    }

    /// Whether a browser can know it only by its hash.
    pub fn needs_pin(&self) -> bool {
        self.current.borrow().info.is_self_signed
    }

    /// Never returns.
    pub async fn keep_fresh(self: Arc<Self>) {
        let (mut files, period) = match &self.source {
            CertificateSource::Given { chain, key } => {
                (Some(GivenFiles::new(chain, key)), READ_EVERY)
            }
            _ => (None, CHECK_EVERY.min(self.renew_after / 4)),
        };
        loop {
            sleep(period).await;
            let this = self.clone();
            // A slow disk must not hold up the thread's requests.
            let check = spawn_blocking(move || {
                match &mut files {
                    Some(files) => this.follow(files, SystemTime::now()),
                    None => this.renew_if_due(SystemTime::now()),
                }
                files
            });
            let Ok(same) = check.await else { return };
            files = same;
        }
    }

    fn follow(&self, files: &mut GivenFiles, now: SystemTime) {
        let next = files.successor_of(&self.current.borrow(), now);
        self.metrics.unusable.set(u8::from(files.fault.is_some()));
        next.into_iter().for_each(|next| self.replace(next, now));
    }

    fn renew_if_due(&self, now: SystemTime) {
        if self.current.borrow().is_fresh_at(now, self.renew_after) {
            return;
        }
        let renewed = self.current.borrow().renew(now);
        match renewed {
            Ok((fresh, text)) => {
                if let CertificateSource::Kept(folder) = &self.source {
                    keep(folder, &text);
                }
                self.replace(fresh, now);
            }
            Err(error) => tracing::error!(%error, "cannot renew the certificate"),
        }
    }

    fn replace(&self, next: Certificate, now: SystemTime) {
        let (port, cert_sha256) = (self.port, hex::encode(next.sha256()));
        self.current.send_replace(next);
        self.report(now);
        tracing::info!(port, cert_sha256, "renewed the certificate");
    }

    fn report(&self, now: SystemTime) {
        let current = self.current.borrow();
        self.metrics.expiry.set(since_epoch(current.info.not_after));
        // A page cannot pin the certificate that it is itself served with.
        let refusal = current.why_browsers_refuse(now);
        if let Some(cause) =
            refusal.filter(|_| self.port == Self::QUIC || !current.is_valid_at(now))
        {
            tracing::warn!(port = self.port, cause, "browsers will refuse the certificate");
        }
    }
}

impl ResolvesServerCert for CurrentCertificate {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(self.current.borrow().key.clone())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::{super::tests::day, *};

    fn start(source: CertificateSource, on: u32) -> Arc<CurrentCertificate> {
        let age = ServerConfig::new(source.clone()).renew_certificate_after;
        CurrentCertificate::new(CurrentCertificate::QUIC, source, age, &Metrics::new(), day(on))
            .unwrap()
    }

    /// The days of the next five weeks on which the hash changes.
    fn renewals(current: &CurrentCertificate) -> Vec<u32> {
        let renews = |&n: &u32| {
            let before = current.sha256();
            current.renew_if_due(day(n));
            current.sha256() != before
        };
        (1..=35).filter(renews).collect()
    }

    #[test]
    fn a_generated_certificate_is_renewed_every_ten_days() {
        let folder = tempfile::tempdir().unwrap();
        let kept = CertificateSource::Kept(folder.path().into());
        let current = start(kept.clone(), 1);
        assert_eq!(renewals(&current), [11, 21, 31]);
        assert_eq!(start(kept, 35).sha256(), current.sha256(), "a restart finds the newest");
        assert_eq!(renewals(&start(CertificateSource::Ephemeral, 1)), [11, 21, 31]);
    }

    #[test]
    fn a_folder_that_cannot_be_written_stops_neither_a_renewal_nor_a_start() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("data");
        let current = start(CertificateSource::Kept(folder.clone()), 1);
        fs::remove_dir_all(&folder).unwrap();
        fs::write(&folder, "").unwrap();
        assert_eq!(renewals(&current), [11, 21, 31]);
        assert_eq!(renewals(&start(CertificateSource::Kept(folder), 1)), [11, 21, 31]);
    }
}
