//! Reads the secrets and keys of join tokens.

use jsonwebtoken::{Algorithm, DecodingKey, crypto};

/// RFC 7518 asks for a key as long as the hash.
const MIN_SECRET_BYTES: usize = 32;
/// In PKCS #1: of 2,048 bits, which RFC 7518 asks for, to 8,192, the most that can be verified.
const RSA_KEY_BYTES: std::ops::RangeInclusive<usize> = 268..=1040;
/// A forged token is tried against each.
const MAX_KEYS: usize = 16;
const BEGIN: &str = "-----BEGIN ";

/// A key that cannot be used. The message never quotes it.
#[derive(Debug, thiserror::Error)]
pub enum BadKey {
    #[error("a token secret must be at least {MIN_SECRET_BYTES} bytes long")]
    ShortSecret,
    #[error("a token secret must not be a PEM key: all who know a public key could sign with it")]
    PemAsSecret,
    #[error("it holds no PEM public key of Ed25519, P-256 or RSA of 2,048 to 8,192 bits")]
    NotPublic,
    #[error(
        "its block {number} of {count} is no PEM public key of Ed25519, P-256 or RSA of 2,048 to \
         8,192 bits"
    )]
    OneNotPublic { number: usize, count: usize },
    #[error("it holds over {MAX_KEYS} keys")]
    TooMany,
    #[error("it holds no unencrypted PKCS #8 private key of Ed25519, P-256 or RSA")]
    NotPrivate,
    #[error("it holds several private keys, and a token is signed with one")]
    SeveralPrivate,
}

pub(super) fn secret_bytes(secret: &str) -> Result<&[u8], BadKey> {
    let bytes = secret.trim_start_matches('\u{feff}').trim().as_bytes();
    Some(bytes).filter(|it| it.len() >= MIN_SECRET_BYTES).ok_or(BadKey::ShortSecret)
}

/// Each block of a PEM text, whole or damaged, with its label. The library reads only the first.
pub(super) fn blocks(pem: &str) -> impl Iterator<Item = (&str, String)> {
    let rests = pem.split(BEGIN).skip(1);
    rests.map(|rest| (rest.split('-').next().unwrap_or(rest), format!("{BEGIN}{rest}")))
}

/// Fails unless every block is a usable public key.
pub(super) fn public_keys(pem: &str) -> Result<Vec<(DecodingKey, Algorithm)>, BadKey> {
    let count = blocks(pem).count();
    let read = |((label, block), number): ((&str, String), usize)| {
        let key = label.ends_with("PUBLIC KEY").then(|| public_key(block.as_bytes())).flatten();
        key.ok_or(if count > 1 {
            BadKey::OneNotPublic { number, count }
        } else {
            BadKey::NotPublic
        })
    };
    match count {
        0 => Err(BadKey::NotPublic),
        1..=MAX_KEYS => blocks(pem).zip(1..).map(read).collect(),
        _ => Err(BadKey::TooMany),
    }
}

fn public_key(pem: &[u8]) -> Option<(DecodingKey, Algorithm)> {
    let is_of_a_good_size = |key: &DecodingKey| {
        key.try_get_as_bytes().is_ok_and(|it| RSA_KEY_BYTES.contains(&it.len()))
    };
    let kinds = [
        (DecodingKey::from_ed_pem(pem).ok(), Algorithm::EdDSA),
        (DecodingKey::from_ec_pem(pem).ok(), Algorithm::ES256),
        (DecodingKey::from_rsa_pem(pem).ok().filter(is_of_a_good_size), Algorithm::RS256),
    ];
    // A key of another curve is read without complaint, and fails only when it is used.
    let mut read = kinds.into_iter().filter_map(|(key, algorithm)| Some((key?, algorithm)));
    read.find(|(key, algorithm)| crypto::verify("", b"", key, *algorithm).is_ok())
}
