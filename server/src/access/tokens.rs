//! Checks join tokens. The key decides the algorithm, and a token has no say in it.

use std::collections::BTreeSet;

use gavel_protocol::stream::{JoinToken, MAX_TOKEN_BYTES};
use jsonwebtoken::{Algorithm, DecodingKey, Validation, errors::ErrorKind};
use serde::{Deserialize, Serialize};

use super::keys::{BadKey, blocks, public_keys, secret_bytes};
use crate::clock::unix_seconds;

const MAX_IDENTITY_BYTES: usize = 128;
/// A backend whose clock is a little ahead must not mint tokens that are too new.
const NOT_BEFORE_LEEWAY_SECONDS: u64 = 30;
/// The year 10000 in seconds, and 1978 in milliseconds.
const END_OF_DATES: f64 = 253_402_300_800.0;

/// What a token's holder may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Player,
    Spectator,
}

/// The keys and the audience of a server's join tokens. Its `Debug` form shows no secret.
#[derive(Clone, Debug)]
pub struct Tokens {
    keys: Vec<(DecodingKey, Validation)>,
}

/// What an authentic token says. It may have expired.
#[derive(Debug, Deserialize)]
pub(crate) struct Grant {
    pub sub: String,
    pub name: Option<String>,
    pub room: Option<String>,
    pub role: Option<Role>,
    pub exp: f64,
    nbf: Option<f64>,
}

impl Tokens {
    /// For HS256. Space around the secret is no part of it.
    pub fn with_secret(secret: &str, audience: &str) -> Result<Self, BadKey> {
        if blocks(secret).next().is_some() {
            return Err(BadKey::PemAsSecret);
        }
        let key = DecodingKey::from_secret(secret_bytes(secret)?).or(Err(BadKey::ShortSecret))?;
        Ok(Self::new(vec![(key, Algorithm::HS256)], audience))
    }

    /// For EdDSA, ES256 or RS256, by the kind of the key. Of several keys, any one will do.
    pub fn with_public_key(pem: &str, audience: &str) -> Result<Self, BadKey> {
        Ok(Self::new(public_keys(pem)?, audience))
    }

    fn new(keys: Vec<(DecodingKey, Algorithm)>, audience: &str) -> Self {
        let validation = |algorithm| {
            let mut validation = Validation::new(algorithm);
            validation.set_audience(&[audience]);
            validation.set_required_spec_claims(&["exp", "aud", "sub"]);
            // A player whose token has expired may still resume, so the caller looks at that.
            validation.validate_exp = false;
            validation
        };
        Self { keys: keys.into_iter().map(|(key, it)| (key, validation(it))).collect() }
    }

    /// The error is for the player and the log, so it quotes nothing of the token.
    pub(crate) fn check(&self, token: Option<&JoinToken>) -> Result<Grant, String> {
        let token = token.ok_or("this server needs one, and none was given")?.expose();
        if token.len() > MAX_TOKEN_BYTES {
            return Err(format!("it is over {MAX_TOKEN_BYTES} bytes"));
        }
        let grant = self.decode(token).map_err(|fault| self.explain(&fault))?;
        if !(1..=MAX_IDENTITY_BYTES).contains(&grant.sub.len()) {
            return Err(format!("its sub must be 1 to {MAX_IDENTITY_BYTES} bytes"));
        }
        for (claim, time) in [("exp", Some(grant.exp)), ("nbf", grant.nbf)] {
            if time >= Some(END_OF_DATES) {
                return Err(format!(
                    "its {claim} seems to be in milliseconds, and must be in seconds"
                ));
            }
        }
        if grant.nbf > Some((unix_seconds() + NOT_BEFORE_LEEWAY_SECONDS) as f64) {
            return Err("it is not valid yet".to_owned());
        }
        Ok(grant)
    }

    /// On failure, returns the error of the key that came closest.
    fn decode(&self, token: &str) -> Result<Grant, ErrorKind> {
        let mut fault = ErrorKind::InvalidAlgorithm;
        for (key, validation) in &self.keys {
            match jsonwebtoken::decode(token, key, validation).map_err(|it| it.into_kind()) {
                Err(ErrorKind::InvalidAlgorithm) => {}
                Err(ErrorKind::InvalidSignature) => fault = ErrorKind::InvalidSignature,
                decided => return decided.map(|it| it.claims),
            }
        }
        Err(fault)
    }

    fn explain(&self, fault: &ErrorKind) -> String {
        match fault {
            ErrorKind::InvalidSignature => "its signature is wrong".to_owned(),
            ErrorKind::InvalidAlgorithm => {
                let names = self.keys.iter().map(|(_, it)| format!("{:?}", it.algorithms[0]));
                let names = Vec::from_iter(names.collect::<BTreeSet<_>>());
                format!("it is not signed with {}", names.join(" or "))
            }
            ErrorKind::InvalidAudience => "it is for another audience".to_owned(),
            ErrorKind::MissingRequiredClaim(claim) => format!("it has no {claim}"),
            _ => "it is not a signed JWT with a string sub, an aud, an exp in seconds and a known role"
                .to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use jsonwebtoken::{EncodingKey, Header};
    use rcgen::{KeyPair, PKCS_ECDSA_P256_SHA256, PKCS_ECDSA_P384_SHA384, PKCS_ED25519};
    use serde_json::{Value, json};

    use super::*;
    use crate::{Claims, Minter};

    const SECRET: &str = "a secret of more than thirty-two bytes";

    fn refusal(tokens: &Tokens, token: &str) -> Option<String> {
        tokens.check(Some(&JoinToken::new(token))).err()
    }

    #[test]
    fn times_are_in_seconds_and_one_in_milliseconds_is_told_so() {
        let (tokens, now) = (Tokens::with_secret(SECRET, "gavel").unwrap(), unix_seconds());
        let year_past = (now - 365 * 24 * 3600) * 1000;
        let key = EncodingKey::from_secret(SECRET.as_bytes()).unwrap();
        for (exp, nbf, words) in [
            (json!(now as f64 + 60.5), json!(now + 10), None),
            (json!(253_402_300_799u64), Value::Null, None),
            (json!(year_past), Value::Null, Some("exp seems to be in milliseconds")),
            (json!(now * 1_000_000_000), Value::Null, Some("exp seems to be in milliseconds")),
            (json!(now + 60), json!(year_past), Some("nbf seems to be in milliseconds")),
            (json!(now + 9000), json!(now + 3600), Some("not valid yet")),
            (json!("2040-01-01"), Value::Null, Some("an exp in seconds")),
            (json!(now + 60), json!("2040-01-01"), Some("not a signed JWT")),
        ] {
            let claims = json!({ "sub": "ann", "aud": "gavel", "exp": exp, "nbf": nbf });
            let mut claims = claims.as_object().unwrap().clone();
            claims.retain(|_, value| !value.is_null());
            let token = jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &key);
            match (refusal(&tokens, &token.unwrap()), words) {
                (Some(why), Some(words)) => assert!(why.contains(words), "{why}"),
                (why, words) => assert_eq!(why.as_deref(), words),
            }
        }
    }

    #[test]
    fn every_key_of_a_file_is_good_or_the_file_is_refused() {
        let [a, b, c, stranger, p384] = [
            &PKCS_ED25519,
            &PKCS_ECDSA_P256_SHA256,
            &PKCS_ED25519,
            &PKCS_ED25519,
            &PKCS_ECDSA_P384_SHA384,
        ]
        .map(|it| KeyPair::generate_for(it).unwrap());
        let file = [&a, &b, &c].map(|it| format!("# A key\n{}", it.public_key_pem())).concat();
        let tokens = Tokens::with_public_key(&file, "gavel").unwrap();
        let signed_by = |key: &KeyPair, audience| {
            let minter = Minter::with_private_key(&(key.public_key_pem() + &key.serialize_pem()));
            let claims = Claims::new("ann", audience, std::time::Duration::from_secs(60));
            refusal(&tokens, &minter.unwrap().mint(&claims).unwrap())
        };
        assert_eq!([&a, &b, &c].map(|it| signed_by(it, "gavel")), [None, None, None]);
        assert_eq!(signed_by(&stranger, "gavel").unwrap(), "its signature is wrong");
        assert_eq!(signed_by(&c, "shop").unwrap(), "it is for another audience");

        for bad in [p384.public_key_pem(), a.serialize_pem(), a.public_key_pem()[..60].to_owned()] {
            let error = Tokens::with_public_key(&(file.clone() + &bad), "gavel").unwrap_err();
            assert!(error.to_string().contains("block 4 of 4"), "{error}");
        }
        let two = Minter::with_private_key(&(a.serialize_pem() + &c.serialize_pem()));
        assert!(matches!(two, Err(BadKey::SeveralPrivate)));
        assert!(matches!(Tokens::with_secret(&file, "gavel"), Err(BadKey::PemAsSecret)));
    }
}
