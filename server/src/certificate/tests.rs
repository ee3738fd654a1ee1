use super::*;

pub(super) fn day(n: u32) -> SystemTime {
    SystemTime::UNIX_EPOCH + DAY * (20_000 + n)
}

#[test]
fn a_generated_certificate_lasts_thirteen_days() {
    let (certificate, _) = Certificate::generate(day(1)).unwrap();
    let valid = [0, 1, 13, 14].map(|n| certificate.is_valid_at(day(n)));
    assert_eq!(valid, [false, true, true, false]);
}

#[test]
fn a_kept_certificate_is_replaced_only_outside_its_good_days() {
    for (restart, same) in [(1, true), (10, true), (11, false), (40, false), (0, false)] {
        let folder = tempfile::tempdir().unwrap();
        let hash = |n| Certificate::kept(folder.path(), day(n), DAY * 10).unwrap().sha256();
        let (first, second) = (hash(1), hash(restart));
        assert_eq!(first == second, same, "restarted on day {restart}");
        assert_eq!(hash(restart), second, "the replacement is kept too");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_kept_key() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    Certificate::kept(folder.path(), day(1), DAY * 10).unwrap();
    let mode = fs::metadata(folder.path().join(KEPT_FILE)).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn a_damaged_kept_file_is_reported_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(KEPT_FILE);
    fs::write(&path, "oops").unwrap();
    let error = Certificate::kept(folder.path(), day(1), DAY * 10).err().unwrap().to_string();
    assert!(error.contains(KEPT_FILE) && error.contains("delete the file"), "{error}");
    assert_eq!(fs::read_to_string(path).unwrap(), "oops");
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let (certificate, text) = Certificate::generate(day(1)).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    let read = Certificate::read(file.path(), file.path()).unwrap();
    assert_eq!(read.sha256(), certificate.sha256());
}

#[test]
fn browsers_take_a_short_self_signed_p256_certificate_or_any_from_an_authority() {
    use rcgen::{CertificateParams, DnType, Issuer, KeyPair, PKCS_ECDSA_P256_SHA256, PKCS_ED25519};
    let mut authority = CertificateParams::default();
    authority.distinguished_name.push(DnType::CommonName, "An authority");
    let authority = Issuer::new(authority, KeyPair::generate().unwrap());
    for (algorithm, days, is_self_signed, today, refusal) in [
        (&PKCS_ECDSA_P256_SHA256, 14, true, 1, None),
        (&PKCS_ECDSA_P256_SHA256, 15, true, 1, Some("14 days")),
        (&PKCS_ECDSA_P256_SHA256, 36_500, true, 1, Some("14 days")),
        (&PKCS_ED25519, 14, true, 1, Some("P-256")),
        (&PKCS_ED25519, 90, false, 1, None),
        (&PKCS_ED25519, 90, false, 91, Some("expired")),
    ] {
        let (mut params, key) =
            (CertificateParams::default(), KeyPair::generate_for(algorithm).unwrap());
        (params.not_before, params.not_after) = (day(0).into(), day(days).into());
        let signed = if is_self_signed {
            params.self_signed(&key)
        } else {
            params.signed_by(&key, &authority)
        };
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        let certificate = Certificate::pair(vec![signed.unwrap().der().clone()], key).unwrap();
        assert_eq!(certificate.info.is_self_signed, is_self_signed);
        match (certificate.why_browsers_refuse(day(today)), refusal) {
            (Some(cause), Some(words)) => assert!(cause.contains(words), "{cause}"),
            (cause, expected) => assert_eq!(cause, expected),
        }
    }
}
