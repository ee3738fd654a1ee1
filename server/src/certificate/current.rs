//! The certificate that a new QUIC connection is shown, and its renewal.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use rustls::{
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};
use tokio::{sync::watch, time::sleep};

use super::{Certificate, keep};
use crate::{CertificateSource, ServerConfig, StartError};

/// The calendar is asked often, as a timer stands still while a machine sleeps.
const CHECK_EVERY: Duration = Duration::from_secs(60);
const MIN_RENEW_AFTER: Duration = Duration::from_secs(1);

/// TLS looks at a certificate only in a handshake, so to replace it disturbs no connection.
#[derive(Debug)]
pub(crate) struct CurrentCertificate {
    shown: watch::Sender<Certificate>,
    source: CertificateSource,
    renew_after: Duration,
}

impl CurrentCertificate {
    pub fn obtain(config: &ServerConfig, now: SystemTime) -> Result<Arc<Self>, StartError> {
        let source = config.certificate.clone();
        let renew_after = config
            .renew_certificate_after
            .clamp(MIN_RENEW_AFTER, ServerConfig::MAX_CERTIFICATE_AGE);
        let certificate = match &source {
            CertificateSource::Given { chain, key } => Certificate::read(chain, key)?,
            CertificateSource::Kept(folder) => Certificate::kept(folder, now, renew_after)?,
            CertificateSource::Ephemeral => Certificate::generate(now)?.0,
        };
        if let Some(cause) = certificate.why_browsers_refuse(now) {
            tracing::warn!(cause, "browsers will refuse the certificate of the QUIC port");
        }
        Ok(Arc::new(Self { shown: watch::Sender::new(certificate), source, renew_after }))
    }

    pub fn sha256(&self) -> [u8; 32] {
        self.shown.borrow().sha256()
    }

    /// Whether a browser can know it only by its hash.
    pub fn needs_pin(&self) -> bool {
        self.shown.borrow().facts.is_self_signed
    }

    /// Never returns.
    pub async fn keep_fresh(&self) {
        loop {
            sleep(CHECK_EVERY.min(self.renew_after / 4)).await;
            if let Err(error) = self.renew_if_due(SystemTime::now()) {
                tracing::error!(%error, "cannot renew the certificate");
            }
        }
    }

    fn renew_if_due(&self, now: SystemTime) -> Result<(), StartError> {
        let is_given = matches!(self.source, CertificateSource::Given { .. });
        if is_given || self.shown.borrow().is_fresh_at(now, self.renew_after) {
            return Ok(());
        }
        let (fresh, text) = Certificate::generate(now)?;
        // A full disk must not lock browsers out.
        if let CertificateSource::Kept(folder) = &self.source
            && let Err(error) = keep(folder, &text)
        {
            tracing::warn!(%error, "the new certificate will not outlast a restart");
        }
        self.shown.send_replace(fresh);
        tracing::info!(cert_sha256 = %hex::encode(self.sha256()), "renewed the certificate");
        Ok(())
    }
}

impl ResolvesServerCert for CurrentCertificate {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(self.shown.borrow().key.clone())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::{
        super::{KEPT_FILE, tests::day},
        *,
    };

    fn start(source: CertificateSource, on: u32) -> Arc<CurrentCertificate> {
        CurrentCertificate::obtain(&ServerConfig::new(source), day(on)).unwrap()
    }

    /// The days of the next five weeks on which the hash changes.
    fn renewals(current: &CurrentCertificate) -> Vec<u32> {
        let renews = |&n: &u32| {
            let before = current.sha256();
            current.renew_if_due(day(n)).unwrap();
            current.sha256() != before
        };
        (1..=35).filter(renews).collect()
    }

    #[test]
    fn a_generated_certificate_is_renewed_every_ten_days_and_a_given_one_never() {
        let folder = tempfile::tempdir().unwrap();
        let kept = CertificateSource::Kept(folder.path().into());
        let current = start(kept.clone(), 1);
        assert_eq!(renewals(&current), [11, 21, 31]);
        assert_eq!(start(kept, 35).sha256(), current.sha256(), "a restart finds the newest");
        assert_eq!(renewals(&start(CertificateSource::Ephemeral, 1)), [11, 21, 31]);

        let file = folder.path().join(KEPT_FILE);
        let given = CertificateSource::Given { chain: file.clone(), key: file };
        assert!(renewals(&start(given, 1)).is_empty());
    }

    #[test]
    fn a_folder_that_cannot_be_written_does_not_stop_a_renewal() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("data");
        let current = start(CertificateSource::Kept(folder.clone()), 1);
        fs::remove_dir_all(&folder).unwrap();
        fs::write(&folder, "").unwrap();
        assert_eq!(renewals(&current), [11, 21, 31]);
    }
}
