//! The markers, bars, menus and other widgets that the mode shows.

use gavel_client_sim::view::{ChoiceView, LabelView, ViewModel};

use super::{View, variables::GavelValue};
use crate::{
    memory::growable,
    values::{GavelRange, GavelString, GavelText, GavelVec3, id, optional_id},
};

/// A text of the mode's.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelLabel {
    /// Its placeholders are filled in.
    pub text: GavelText,
    /// For `gavel_get_field`: what went into them, for a translation of the text's key.
    pub values: GavelRange,
}

/// One thing that the mode has the HUD show.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelWidget {
    pub size: u32,
    pub id: u32,
    /// "marker", "bar", "counter", "timer", "banner", "column" or "menu".
    pub kind: GavelString,
    /// The mode's own name for it.
    pub name: GavelString,
    pub label: GavelLabel,
    /// A word by which to pick a picture.
    pub icon: GavelString,
    /// The team whose colour it has, or `GAVEL_NONE`.
    pub team: u32,
    /// The figure of a bar or a counter, or the seconds that a timer has left.
    pub value: f32,
    /// The value at which a bar is full.
    pub max: f32,
    /// A marker's place.
    pub position: GavelVec3,
    /// Above 0, a marker has a ring.
    pub radius: f32,
    /// What a marker asks of the player, such as "take" or "defend". It may be empty.
    pub goal: GavelString,
    /// For `gavel_get_menu_choice`.
    pub choices: GavelRange,
}

/// One choice of a mode's menu. To take it, give an intent with its action, subject and detail.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelMenuChoice {
    pub size: u32,
    pub action: u32,
    pub subject: u32,
    pub detail: u32,
    pub name: GavelString,
    pub label: GavelLabel,
    /// Smaller words beside it, such as a price.
    pub note: GavelLabel,
    /// It is locked if there are any.
    pub blockers: GavelRange,
}
growable!(GavelWidget, GavelMenuChoice);

impl View {
    pub(super) fn add_widgets(&mut self, model: &ViewModel) {
        for widget in model.widgets() {
            let first = self.menu_choices.len() as u32;
            widget.choices.iter().for_each(|it| self.add_menu_choice(it, model));
            let marker = widget.marker.as_ref();
            let widget = GavelWidget {
                size: 0,
                id: widget.id,
                kind: self.strings.keep(widget.kind),
                name: self.strings.keep(&widget.name),
                label: self.add_label(&widget.label),
                icon: self.strings.keep(widget.icon.as_deref().unwrap_or_default()),
                team: optional_id(widget.team),
                value: widget.value,
                max: widget.max,
                position: marker.map(|it| it.position.into()).unwrap_or_default(),
                radius: marker.map_or(0.0, |it| it.radius),
                goal: self.strings.keep(marker.and_then(|it| it.goal).unwrap_or_default()),
                choices: GavelRange { first, count: widget.choices.len() as u32 },
            };
            self.widgets.push(widget);
        }
    }

    fn add_menu_choice(&mut self, choice: &ChoiceView, model: &ViewModel) {
        let choice = GavelMenuChoice {
            size: 0,
            action: id(choice.intent.action),
            subject: choice.intent.subject.into(),
            detail: choice.intent.detail,
            name: self.strings.keep(&choice.name),
            label: self.add_label(&choice.label),
            note: self.add_label(&choice.detail),
            blockers: self.add_blockers(choice.locked.as_slice(), &model.rules),
        };
        self.menu_choices.push(choice);
    }

    fn add_label(&mut self, label: &LabelView) -> GavelLabel {
        let values =
            GavelRange { first: self.fields.len() as u32, count: label.values.len() as u32 };
        self.fields.extend(label.values.iter().map(|it| GavelValue::new(it, &mut self.strings)));
        GavelLabel { text: self.strings.text(&label.text), values }
    }
}
