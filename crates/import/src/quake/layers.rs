//! TrenchBroom's layers that are omitted from export. It marks the layer alone, and each group
//! and entity names the layer or the group that holds it.

use std::collections::BTreeMap;

use super::scanner::RawEntity;

const OMITTED: &str = "_tb_layer_omit_from_export";
const MAX_NESTING: usize = 64;

/// For each entity, whether it is left out.
pub(super) fn omitted(entities: &[RawEntity]) -> Vec<bool> {
    let by_id: BTreeMap<&String, &RawEntity> =
        entities.iter().filter_map(|it| Some((it.keys.get("_tb_id")?, it))).collect();
    let is_marked = |it: &RawEntity| it.keys.get(OMITTED).is_some_and(|value| value == "1");
    // The world is the default layer.
    let is_default_omitted = entities.first().is_some_and(is_marked);
    let is_omitted = |entity: &RawEntity| {
        let holders = std::iter::successors(Some(entity), |it| {
            by_id.get(it.keys.get("_tb_group").or(it.keys.get("_tb_layer"))?).copied()
        });
        let is_layer =
            |it: &&RawEntity| it.keys.get("_tb_type").is_some_and(|it| it == "_tb_layer");
        holders.take(MAX_NESTING).find(is_layer).map_or(is_default_omitted, is_marked)
    };
    entities.iter().map(is_omitted).collect()
}
