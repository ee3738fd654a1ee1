//! The issuer and validity of an X.509 certificate.

use std::time::SystemTime;

use yasna::{ASN1Result, BERReader, Tag, tags::TAG_UTCTIME};

#[derive(Debug)]
pub(super) struct CertificateInfo {
    pub is_self_signed: bool,
    pub not_before: SystemTime,
    pub not_after: SystemTime,
}

impl CertificateInfo {
    /// Reads an X.509 certificate as far as its subject.
    pub fn of(der: &[u8]) -> ASN1Result<Self> {
        yasna::parse_der(der, |certificate| {
            certificate.read_sequence(|parts| {
                let info = parts.next().read_sequence(|fields| {
                    fields
                        .read_optional(|it| it.read_tagged(Tag::context(0), |it| it.read_u8()))?;
                    let _serial_and_algorithm =
                        (fields.next().read_der()?, fields.next().read_der()?);
                    let issuer = fields.next().read_der()?;
                    let (not_before, not_after) = fields
                        .next()
                        .read_sequence(|it| Ok((time(it.next())?, time(it.next())?)))?;
                    let is_self_signed = fields.next().read_der()? == issuer;
                    while fields.read_optional(|it| it.read_der())?.is_some() {}
                    Ok(Self { is_self_signed, not_before, not_after })
                })?;
                while parts.read_optional(|it| it.read_der())?.is_some() {}
                Ok(info)
            })
        })
    }
}

fn time(reader: BERReader) -> ASN1Result<SystemTime> {
    Ok(if reader.lookahead_tag()? == TAG_UTCTIME {
        (*reader.read_utctime()?.datetime()).into()
    } else {
        (*reader.read_generalized_time()?.datetime()).into()
    })
}
