//! The groups of constants, and the controls.

use gavel_client_sim::session::{CONTROLS, control_help};
use gavel_protocol::{Blocker, BlockerKind};

use super::{
    Header,
    words::{block, pascal, summary},
};

/// Each group's prefix, its enum, and whether its values are bits.
const GROUPS: &[(&str, &str, bool)] = &[
    ("GAVEL_BUTTON_", "GavelButtons", true),
    ("GAVEL_CAMERA_", "GavelCameraMode", false),
    ("GAVEL_ENTITY_", "GavelEntityKind", false),
    ("GAVEL_ERROR_", "GavelError", false),
    ("GAVEL_EVENT_", "GavelEventKind", false),
    ("GAVEL_MATTER_", "GavelMatter", false),
    ("GAVEL_OUTCOME_", "GavelOutcome", false),
    ("GAVEL_PANEL_", "GavelPanel", false),
    ("GAVEL_POSTURE_", "GavelPosture", false),
    ("GAVEL_STAGE_", "GavelStage", false),
    ("GAVEL_STATUS_", "GavelStatus", false),
    ("GAVEL_TABLE_", "GavelTable", false),
    ("GAVEL_TRAIT_", "GavelTraits", true),
    ("GAVEL_TRANSPORT_", "GavelTransport", false),
];

/// The enum of `GAVEL_STAGE_*`, or the member of `GAVEL_STAGE_PLAY`.
pub fn spell(constant: &str) -> Option<String> {
    GROUPS.iter().find_map(|(prefix, name, _)| match constant.strip_prefix(prefix)? {
        "*" => Some(name.to_string()),
        member => Some(format!("{name}.{}", pascal(member))),
    })
}

/// The enum of a field whose comment names a group.
pub fn named_in(doc: &str) -> Option<&'static str> {
    GROUPS.iter().find(|it| doc.contains(&format!("`{}*`", it.0))).map(|it| it.1)
}

pub fn all(header: &Header) -> Vec<String> {
    let group = |&(prefix, name, is_bits): &(&str, &str, bool)| {
        let members = header.constants.iter().filter_map(|it| {
            let member = pascal(it.name.strip_prefix(prefix)?);
            Some(format!("{}{member} = {},\n", summary(&it.doc), it.value))
        });
        let (flags, none) = if is_bits { ("[Flags]\n", "None = 0,\n") } else { ("", "") };
        let members: String = members.collect();
        block(&format!("{flags}public enum {name}"), &format!("{none}{members}"))
    };
    GROUPS.iter().map(group).chain([controls(), constants(header)]).collect()
}

fn controls() -> String {
    let help = control_help();
    let member = |(name, key): &(&str, &str)| {
        let uses = help.iter().filter(|it| it.controls.contains(name));
        let uses: String = uses.map(|it| format!("{}. ", it.label)).collect();
        format!("{}{},\n", summary(&format!("{uses}Its usual key is {key}.")), pascal(name))
    };
    let head = summary("What a key or a button is bound to.") + "public enum GavelControl";
    block(&head, &CONTROLS.iter().map(member).collect::<String>())
}

fn constants(header: &Header) -> String {
    let single = header.constants.iter().filter(|it| spell(&it.name).is_none());
    let single: String = single
        .map(|it| format!("public const uint {} = {};\n", pascal(&it.name[6..]), it.value))
        .collect();
    let lost = Blocker::new(BlockerKind::Lost, "").sentence();
    let names: String = CONTROLS.iter().map(|it| format!("{:?},\n", it.0)).collect();
    let names = block("public static readonly string[] Controls =", &names);
    let body = format!(
        "{single}public const string LostKey = {:?};\npublic const string LostSentence = {:?};\n\n{};",
        lost.key,
        lost.text,
        names.trim_end()
    );
    block("internal static class Constants", &body)
}
