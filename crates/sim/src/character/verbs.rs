//! The mechanics of moving and of using abilities.

use gavel_protocol::AbilityId;

use super::Mechanics::{self, Predicted};
use crate::Traversal;

pub(crate) const JUMP: Mechanics = Predicted(|me, _, cx| me.ask_jump(cx));
pub(crate) const CRAWL: Mechanics = Predicted(|me, _, cx| me.crawl(cx));
pub(crate) const STOP_CRAWLING: Mechanics = Predicted(|me, _, cx| me.stop_crawling(cx));
pub(crate) const VAULT: Mechanics = Predicted(|me, _, cx| me.traverse(Traversal::Vault, cx));
pub(crate) const CLIMB: Mechanics = Predicted(|me, _, cx| me.traverse(Traversal::Climb, cx));
pub(crate) const SLIDE: Mechanics = Predicted(|me, _, cx| me.traverse(Traversal::Slide, cx));
pub(crate) const USE_ABILITY: Mechanics =
    Predicted(|me, it, cx| me.use_ability(AbilityId(it.subject), it.target, cx));
pub(crate) const CANCEL_ABILITY: Mechanics =
    Predicted(|me, it, cx| me.cancel_ability(AbilityId(it.subject), cx));
