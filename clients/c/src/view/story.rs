//! The prompt, conversations, and the panels that are given as JSON.

use std::mem::MaybeUninit;

use gavel_client_sim::{Hud, view::ViewModel};
use gavel_sim::Rules;
use serde_json::{Value, json};

use super::View;
use crate::{
    client::{GavelClient, with_session},
    error::{Error, GavelResult},
    memory::growable,
    values::{GAVEL_NONE, GavelBool, GavelRange, GavelString, GavelText, id, optional_id, timer},
};

/// The panels of `gavel_get_panel`. docs/programmer/c-library.md lists their fields.
pub const GAVEL_PANEL_PUZZLE: u32 = 0;
pub const GAVEL_PANEL_TRIAL: u32 = 1;
pub const GAVEL_PANEL_CUTSCENE: u32 = 2;
pub const GAVEL_PANEL_JOURNAL: u32 = 3;
pub const GAVEL_PANEL_MAP: u32 = 4;
pub const GAVEL_PANEL_SETTINGS: u32 = 5;
pub const GAVEL_PANEL_HUD: u32 = 6;
pub const GAVEL_PANEL_SCOREBOARD: u32 = 7;

/// What the use key would do, with a prop or with a thing on the ground.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelPrompt {
    pub size: u32,
    /// `GAVEL_NONE` unless it is about a prop.
    pub prop: u32,
    /// Such as "Talk". For a prop's `use`: the author's words, or else the prop's name.
    pub text: GavelText,
    /// The `action`, `subject` and `target` of the intent that asks for it.
    pub action: u32,
    pub subject: u32,
    /// For a held use, which `Action.Interact.Release` gives up: how long it takes. Otherwise -1.
    pub hold: f32,
    /// While it is being held: from 0 to 1. Otherwise -1.
    pub progress: f32,
    /// Why it would be refused, for `gavel_get_blocker`.
    pub blockers: GavelRange,
    /// "use", "talk", "puzzle", "sit", "stand_up", "hide", "unhide", "take", "lift" or "drop".
    /// Empty if there is nothing to do, and then so is the rest.
    pub interaction: GavelString,
    /// What players call the prop or the thing.
    pub object: GavelText,
    pub target: u32,
    /// The intent's `detail`, which names a marker.
    pub detail: u32,
    /// The action that gives up a held use, or `GAVEL_NONE`.
    pub release: u32,
}

/// What is being said to the player.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelDialogue {
    pub size: u32,
    /// `GAVEL_NONE` if the player is in no conversation, and then the rest is empty.
    pub prop: u32,
    pub speaker: GavelText,
    pub text: GavelText,
    /// The name of one of your assets, if any.
    pub picture: GavelString,
    /// The `subject` of an `Action.Dialogue.Reply`.
    pub step: u32,
    /// With none, all that is left is `Action.Dialogue.Leave`.
    pub choice_count: u32,
}

/// A reply on offer.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelChoice {
    pub size: u32,
    /// The `detail` of an `Action.Dialogue.Reply`.
    pub id: u32,
    /// Its name in the game's data.
    pub name: GavelString,
    pub text: GavelText,
    pub picture: GavelString,
    /// The player has taken it before, or has been where it leads.
    pub visited: GavelBool,
    /// For `gavel_get_blocker`. With any, the choice is locked.
    pub blockers: GavelRange,
}
growable!(GavelPrompt, GavelDialogue, GavelChoice);

impl View {
    pub(super) fn add_story(&mut self, hud: &Hud, rules: &Rules) {
        (self.prompt.prop, self.dialogue.prop) = (GAVEL_NONE, GAVEL_NONE);
        if let Some(prompt) = &hud.prompt {
            self.prompt = GavelPrompt {
                size: 0,
                prop: optional_id(prompt.prop),
                text: self.strings.text(&prompt.text),
                action: id(prompt.intent.action),
                subject: prompt.intent.subject.into(),
                hold: timer(prompt.hold),
                progress: timer(prompt.progress),
                blockers: self.add_blockers(&prompt.blockers, rules),
                interaction: self.strings.keep(prompt.interaction.key()),
                object: self.strings.text(&prompt.object),
                target: prompt.intent.target.map_or(0, |it| it.0),
                detail: prompt.intent.detail,
                release: optional_id(prompt.release().map(|it| it.action)),
            };
        }
        let Some(step) = &hud.story.dialogue else { return };
        self.dialogue = GavelDialogue {
            size: 0,
            prop: id(step.prop),
            speaker: self.strings.text(&step.speaker),
            text: self.strings.text(&step.text),
            picture: self.strings.keep(step.picture.as_deref().unwrap_or_default()),
            step: step.number.into(),
            choice_count: step.choices.len() as u32,
        };
        for choice in &step.choices {
            let choice = GavelChoice {
                size: 0,
                id: choice.id,
                name: self.strings.keep(&choice.name),
                text: self.strings.text(&choice.text),
                picture: self.strings.keep(choice.picture.as_deref().unwrap_or_default()),
                visited: choice.visited.into(),
                blockers: self.add_blockers(&choice.blockers, rules),
            };
            self.choices.push(choice);
        }
    }
}

fn describe(model: &ViewModel, panel: u32) -> Result<Option<Value>, Error> {
    let hud = &model.frame.hud;
    let (story, things) = (&hud.story, &hud.things);
    Ok(match panel {
        GAVEL_PANEL_PUZZLE => story.puzzle.as_ref().map(|it| {
            json!({
                "prop": it.prop, "text": it.text, "picture": it.picture, "symbols": it.symbols,
                "length": it.length, "tries_left": it.tries_left,
                "locked_for": hud.puzzle_locked_for,
            })
        }),
        GAVEL_PANEL_TRIAL => story.trial.as_ref().map(|it| {
            json!({
                "name": it.name, "text": it.text, "place": it.place, "unmet": it.unmet,
                "ends_in": hud.trial_ends_in,
            })
        }),
        GAVEL_PANEL_CUTSCENE => story.cutscene.as_ref().map(|it| {
            json!({
                "cutscene": it.view.cutscene, "shot": it.shot.number, "speaker": it.shot.speaker,
                "text": it.shot.text, "picture": it.shot.picture, "camera": it.shot.camera,
                "shot_ends_in": hud.shot_ends_in, "ends_in": hud.cutscene_ends_in,
                "votes": it.votes, "votes_needed": it.needed, "has_voted": it.has_voted,
            })
        }),
        GAVEL_PANEL_JOURNAL => {
            Some(json!({ "entries": things.journal, "unread": things.unread_entries }))
        }
        GAVEL_PANEL_MAP => {
            Some(json!({ "regions": things.regions, "unseen": things.unseen_regions }))
        }
        GAVEL_PANEL_SETTINGS => Some(
            things
                .settings
                .iter()
                .map(|(setting, on)| json!({ "name": setting, "on": on }))
                .collect(),
        ),
        GAVEL_PANEL_HUD => Some(json!(model.hud())),
        GAVEL_PANEL_SCOREBOARD => Some(json!(model.scoreboard())),
        _ => return Err(Error::argument("`panel` is no GAVEL_PANEL_*")),
    })
}

/// A `GAVEL_PANEL_*` as JSON. It is "null" for a puzzle, trial or cutscene that is not under way.
#[unsafe(no_mangle)]
pub extern "C" fn gavel_get_panel(
    client: Option<&GavelClient>,
    panel: u32,
    json: Option<&mut MaybeUninit<GavelString>>,
) -> GavelResult {
    with_session(client, |session| {
        let json = json.ok_or_else(|| Error::null("json"))?;
        let panel = describe(session.model()?, panel)?;
        json.write(session.view.strings.json(panel));
        Ok(())
    })
}
