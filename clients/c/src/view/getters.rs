//! The parts of a frame, each with the function by which C reads it.

use super::{
    GavelFrame,
    answers::{GavelAnswer, GavelReason},
    blockers::{GavelBlocker, GavelTerm},
    events::GavelEvent,
    hud::{GavelAbility, GavelBar, GavelEffect, GavelHud, GavelStack, GavelWeapon},
    room::{GavelMatch, GavelPlayer, GavelStats, GavelTeam},
    story::{GavelChoice, GavelDialogue, GavelPrompt},
    variables::GavelValue,
    widgets::{GavelMenuChoice, GavelWidget},
    world::{GavelEntity, GavelProp},
};
use crate::{
    client::{GavelClient, with_session},
    error::{Error, GavelResult},
    memory::Out,
    values::Strings,
};

/// A row is `function => field: Type`. The function of a list takes an index.
macro_rules! getters {
    (
        structs { $($(#[$doc:meta])* $get:ident => $part:ident: $type:ty,)* }
        lists { $($(#[$about:meta])* $get_item:ident => $list:ident: $item:ty,)* }
    ) => {
        /// Every string in it points into `strings`.
        #[derive(Default)]
        pub(crate) struct View {
            pub(super) left: Vec<u32>,
            pub strings: Strings,
            pub frame: GavelFrame,
            $(pub(super) $part: $type,)*
            $(pub(super) $list: Vec<$item>,)*
        }

        exported! {
            $($(#[$doc])*
            #[unsafe(no_mangle)]
            pub unsafe extern "C" fn $get(client: Option<&GavelClient>, out: *mut $type) -> GavelResult {
                with_session(client, |session| {
                    // SAFETY: the header asks for a struct of its stated size.
                    let out = unsafe { Out::new(out) }?;
                    session.model()?;
                    out.fill(&session.view.$part);
                    Ok(())
                })
            })*

            $($(#[$about])*
            #[unsafe(no_mangle)]
            pub unsafe extern "C" fn $get_item(
                client: Option<&GavelClient>,
                index: u32,
                out: *mut $item,
            ) -> GavelResult {
                with_session(client, |session| {
                    // SAFETY: the header asks for a struct of its stated size.
                    let out = unsafe { Out::new(out) }?;
                    out.fill(item(&session.view.$list, index)?);
                    Ok(())
                })
            })*
        }
    };
}

fn item<T>(list: &[T], index: u32) -> Result<&T, Error> {
    let past = || Error::not_found(format!("`index` is {index}, in a list of {}", list.len()));
    list.get(index as usize).ok_or_else(past)
}

getters! {
    structs {
        /// The own character's values, and how many bars, abilities, effects, weapons and stacks it has.
        gavel_get_hud => hud: GavelHud,
        /// What the use key would do.
        gavel_get_prompt => prompt: GavelPrompt,
        /// The step of the conversation that the player is in.
        gavel_get_dialogue => dialogue: GavelDialogue,
        /// The game, and where its match stands.
        gavel_get_match => standing: GavelMatch,
        /// The connection's delays and counters.
        gavel_get_stats => stats: GavelStats,
    }
    lists {
        /// One of the frame's `entity_count`, which are in order of id. The own pawn is among them.
        gavel_get_entity => entities: GavelEntity,
        /// One of the frame's `prop_count`.
        gavel_get_prop => props: GavelProp,
        /// One of the frame's `event_count`, in order.
        gavel_get_event => events: GavelEvent,
        /// One of an event's `fields`.
        gavel_get_field => fields: GavelValue,
        /// One of the HUD's `bar_count`.
        gavel_get_bar => bars: GavelBar,
        /// One of the HUD's `ability_count`.
        gavel_get_ability => abilities: GavelAbility,
        /// One of the HUD's `effect_count`.
        gavel_get_effect => effects: GavelEffect,
        /// One of the HUD's `weapon_count`, in the order of their slots.
        gavel_get_weapon => weapons: GavelWeapon,
        /// One of the HUD's `stack_count`: the inventory, and then the key items.
        gavel_get_stack => stacks: GavelStack,
        /// One of the dialogue's `choice_count`.
        gavel_get_choice => choices: GavelChoice,
        /// One of the `blockers` of an event, the prompt or a choice. The most important comes first.
        gavel_get_blocker => blockers: GavelBlocker,
        /// One of a blocker's `terms`.
        gavel_get_term => terms: GavelTerm,
        /// One of the frame's `player_count`, which are in order of id.
        gavel_get_player => players: GavelPlayer,
        /// One of the match's `team_count`.
        gavel_get_team => teams: GavelTeam,
        /// One of the frame's `variable_count`: all that have a value for the room, a team or the own
        /// player, and those of other players and entities that differ from their defaults.
        gavel_get_variable => variables: GavelValue,
        /// Up to `GavelFrame.widget_count`, in the order of their names.
        gavel_get_widget => widgets: GavelWidget,
        /// Within a `GavelWidget.choices`.
        gavel_get_menu_choice => menu_choices: GavelMenuChoice,
        /// One of the frame's `answer_count`.
        gavel_get_answer => answers: GavelAnswer,
        /// One of an answer's `reasons`. The most important comes first.
        gavel_get_reason => reasons: GavelReason,
    }
}
