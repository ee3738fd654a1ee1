//! The server's TLS identity: given, or self-signed and kept.

mod current;
mod given;
mod info;
#[cfg(test)]
mod tests;

use std::{
    fs,
    path::Path,
    sync::Arc,
    time::{Duration, SystemTime},
};

pub(crate) use current::CurrentCertificate;
use info::CertificateInfo;
use rustls::{
    CertificateError, SignatureScheme,
    crypto::CryptoProvider,
    pki_types::{
        CertificateDer, PrivateKeyDer,
        pem::{self, PemObject},
    },
    sign::CertifiedKey,
};

use crate::{StartError, data_folder::write_privately};

/// One file holds the certificate and its key, so that one rename replaces both.
const KEPT_FILE: &str = "self-signed-v1.pem";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Browsers pin no certificate that is valid for longer.
const MAX_PINNED_VALIDITY: Duration = DAY.saturating_mul(14);
const VALIDITY: Duration = DAY.saturating_mul(13);
/// A client whose clock is a little behind must not find the certificate too new.
const BACKDATE: Duration = Duration::from_secs(60 * 60);

/// A certificate chain and the key that is known to belong to it.
#[derive(Debug)]
pub(crate) struct Certificate {
    key: Arc<CertifiedKey>,
    /// For a generated one's successor.
    private: PrivateKeyDer<'static>,
    info: CertificateInfo,
}

impl Certificate {
    /// The hash that clients pin: of the leaf, in DER.
    pub fn sha256(&self) -> [u8; 32] {
        let digest = ring::digest::digest(&ring::digest::SHA256, &self.key.cert[0]);
        digest.as_ref().try_into().expect("SHA-256 gives 32 bytes")
    }

    pub fn read(chain_path: &Path, key_path: &Path) -> Result<Self, StartError> {
        let chain = read_pem("certificate", chain_path, |text| {
            let chain = CertificateDer::pem_slice_iter(text).collect::<Result<Vec<_>, _>>()?;
            if chain.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(chain) }
        })?;
        let key = read_pem("private key", key_path, PrivateKeyDer::from_pem_slice)?;
        Self::pair(chain, key).map_err(|cause| {
            let (chain, key) = (chain_path.into(), key_path.into());
            match cause {
                rustls::Error::InconsistentKeys(_) => StartError::KeyMismatch { chain, key },
                _ => StartError::UnusableCertificate { chain, key, cause: cause.to_string() },
            }
        })
    }

    fn pair(
        chain: Vec<CertificateDer<'static>>,
        key: PrivateKeyDer<'static>,
    ) -> Result<Self, rustls::Error> {
        let private = key.clone_key();
        let key = Arc::new(CertifiedKey::from_der(chain, key, &crypto_provider())?);
        let info = CertificateInfo::of(&key.cert[0]).map_err(|_| CertificateError::BadEncoding)?;
        Ok(Self { key, private, info })
    }

    fn kept(folder: &Path, now: SystemTime, renew_after: Duration) -> Result<Self, StartError> {
        let path = folder.join(KEPT_FILE);
        let kept = path.exists().then(|| Self::read(&path, &path)).transpose();
        let kept = kept.map_err(|cause| StartError::KeptCertificate { cause: cause.into() })?;
        let (fresh, text) = match kept {
            Some(kept) if kept.is_fresh_at(now, renew_after) => return Ok(kept),
            Some(stale) => stale.renew(now)?,
            None => Self::generate(now)?,
        };
        keep(folder, &text);
        Ok(fresh)
    }

    /// A new certificate, and its PEM text with the key.
    fn generate(now: SystemTime) -> Result<(Self, String), StartError> {
        Self::self_signed(None, now)
    }

    /// The key stays, so that a client which pinned this one still knows the server when it resumes.
    fn renew(&self, now: SystemTime) -> Result<(Self, String), StartError> {
        let key = rcgen::KeyPair::try_from(&self.private).ok();
        Self::self_signed(key.filter(|it| it.is_compatible(&rcgen::PKCS_ECDSA_P256_SHA256)), now)
    }

    fn self_signed(
        key: Option<rcgen::KeyPair>,
        now: SystemTime,
    ) -> Result<(Self, String), StartError> {
        const TASK: &str = "generate a certificate";
        let sign = || {
            let new_key = || rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256);
            let key = key.map_or_else(new_key, Ok)?;
            let mut params = rcgen::CertificateParams::new(["localhost".to_owned()])?;
            params.distinguished_name.push(rcgen::DnType::CommonName, "Gavel self-signed");
            params.not_before = rcgen::date_time_ymd(1970, 1, 1) + since_epoch(now) - BACKDATE;
            params.not_after = params.not_before + VALIDITY;
            params.self_signed(&key).map(|certificate| (certificate, key))
        };
        let (certificate, key) = sign().map_err(StartError::system(TASK))?;
        let text = certificate.pem() + &key.serialize_pem();
        let chain = vec![certificate.der().clone()];
        let paired = Self::pair(chain, PrivateKeyDer::Pkcs8(key.serialize_der().into()));
        Ok((paired.map_err(StartError::system(TASK))?, text))
    }

    pub fn is_valid_at(&self, time: SystemTime) -> bool {
        (self.info.not_before..=self.info.not_after).contains(&time)
    }

    /// Whether a generated certificate is valid, and younger than `renew_after`.
    fn is_fresh_at(&self, time: SystemTime, renew_after: Duration) -> bool {
        self.is_valid_at(time) && time < self.info.not_before + BACKDATE + renew_after
    }

    fn why_browsers_refuse(&self, now: SystemTime) -> Option<&'static str> {
        let CertificateInfo { is_self_signed, not_before, not_after } = self.info;
        let is_p256 =
            self.key.key.choose_scheme(&[SignatureScheme::ECDSA_NISTP256_SHA256]).is_some();
        if !self.is_valid_at(now) {
            Some("it has expired, or is not valid yet")
        } else if is_self_signed && not_after > not_before + MAX_PINNED_VALIDITY {
            Some("a self-signed one can be pinned only if it is valid for 14 days at most")
        } else if is_self_signed && !is_p256 {
            Some("a self-signed one can be pinned only if its key is ECDSA P-256")
        } else {
            None
        }
    }
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but is the one quinn uses")]
pub(crate) fn crypto_provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

fn read_pem<T>(
    what: &'static str,
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, pem::Error>,
) -> Result<T, StartError> {
    let unreadable = |cause| StartError::UnreadablePem { what, path: path.into(), cause };
    let bytes = fs::read(path).map_err(|error| unreadable(error.to_string()))?;
    parse(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)).map_err(|error| {
        unreadable(match error {
            pem::Error::NoItemsFound => format!("the file holds no unencrypted PEM {what}"),
            // The library's own message quotes the file, which may be a key.
            _ => "the PEM text is damaged".to_owned(),
        })
    })
}

/// A full disk must keep neither the rooms down nor browsers out.
fn keep(folder: &Path, text: &str) {
    if let Err(error) = write_privately(&folder.join(KEPT_FILE), text) {
        tracing::warn!(%error, ?folder, "the new certificate will not outlast a restart");
    }
}
