//! What became of each intent.

use gavel_client_sim::session::Answer;

use super::View;
use crate::{
    memory::growable,
    values::{GavelBool, GavelRange, GavelString, GavelText},
};

/// What became of an intent. Each is in one frame only.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelAnswer {
    pub size: u32,
    /// The number that the intent was given.
    pub intent: u32,
    pub accepted: GavelBool,
    /// For `gavel_get_reason`.
    pub reasons: GavelRange,
    /// The refusal in a developer's words.
    pub detail: GavelString,
}

/// Why an intent was refused, ready to be shown. Blockers that read alike make one reason.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelReason {
    pub size: u32,
    /// Its key is "refusal.lost" if the connection was lost before the answer came.
    pub sentence: GavelText,
    /// The author's short label, if any.
    pub badge: GavelString,
    /// Such as "Strength 6/8, Mana 5/20". It may be empty.
    pub terms: GavelString,
}
growable!(GavelAnswer, GavelReason);

impl View {
    pub(super) fn add_answers(&mut self, answers: &[Answer]) {
        let strings = &mut self.strings;
        for answer in answers {
            let (first, count) = (self.reasons.len() as u32, answer.reasons.len() as u32);
            self.answers.push(GavelAnswer {
                size: 0,
                intent: answer.intent,
                accepted: answer.accepted.into(),
                reasons: GavelRange { first, count },
                detail: strings.keep(&answer.detail),
            });
            self.reasons.extend(answer.reasons.iter().map(|it| GavelReason {
                size: 0,
                sentence: GavelText {
                    key: strings.keep(&it.key),
                    text: strings.keep(&it.sentence),
                },
                badge: strings.keep(it.badge.as_deref().unwrap_or_default()),
                terms: strings.keep(&it.terms.join(", ")),
            }));
        }
    }
}
