//! What the mode has the HUD show, with its variables read and its texts filled in.

use gavel_protocol::{
    Amount, Blocker, Goal, Holder, Intent, Label, LabelValue, Marker, MenuChoice, TeamId, Text,
    Value, VariableId, Widget, WidgetId, WidgetKind, to_metres,
};
use gavel_sim::defs::Verb;
use glam::Vec3;
use serde::Serialize;

use super::{NamedValue, Reason, ViewModel, fill, reasons, title};

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct WidgetView {
    pub id: u32,
    #[cfg_attr(
        feature = "tsify",
        tsify(type = r#""marker" | "bar" | "counter" | "timer" | "banner" | "column" | "menu""#)
    )]
    pub kind: &'static str,
    /// The mode's own name for it.
    pub name: String,
    /// One that shows a variable and has no label has the variable's name.
    pub label: LabelView,
    pub team: Option<TeamId>,
    pub icon: Option<String>,
    /// The figure of a bar or a counter, or the seconds that a timer has left.
    pub value: f32,
    /// The figure of a bar or a counter, written out.
    pub value_text: String,
    /// The value at which a bar is full.
    pub max: f32,
    pub marker: Option<MarkerView>,
    pub choices: Vec<ChoiceView>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct LabelView {
    /// Its placeholders are filled in.
    pub text: Text,
    /// What went into them, for a translation of the text's key.
    pub values: Vec<NamedValue>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct MarkerView {
    pub position: Vec3,
    /// From the own pawn, if there is one.
    pub distance: Option<f32>,
    /// Above 0, it has a ring.
    pub radius: f32,
    pub goal: Option<&'static str>,
    /// It is on the own pawn, or on what that carries.
    pub is_carried: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ChoiceView {
    pub name: String,
    pub label: LabelView,
    pub detail: LabelView,
    /// It is locked if there are any.
    pub reasons: Vec<Reason>,
    #[serde(skip)]
    pub locked: Option<Blocker>,
    pub intent: Intent,
}

impl ViewModel {
    /// In the order of their names.
    pub fn widgets(&self) -> Vec<WidgetView> {
        self.widgets.iter().filter_map(|(id, widget)| self.widget(*id, widget)).collect()
    }

    fn widget(&self, id: WidgetId, widget: &Widget) -> Option<WidgetView> {
        let mut view = WidgetView {
            id: id.0,
            name: widget.name.clone(),
            label: self.label(widget.label.as_ref()),
            team: widget.team,
            icon: widget.icon.clone(),
            ..WidgetView::default()
        };
        view.kind = match &widget.kind {
            WidgetKind::Marker(marker) => {
                view.marker = Some(self.marker(marker));
                "marker"
            }
            &WidgetKind::Bar { value, max } => {
                self.read(value, &mut view)?;
                view.max = max;
                "bar"
            }
            &WidgetKind::Counter { value } => {
                self.read(value, &mut view)?;
                "counter"
            }
            &WidgetKind::Timer { ends_at } => {
                view.value = self.seconds_until(ends_at);
                "timer"
            }
            WidgetKind::Banner => "banner",
            &WidgetKind::Column { variable } => {
                self.name_after(variable, &mut view)?;
                "column"
            }
            WidgetKind::Menu { choices } => {
                let choices = (0..).zip(choices).map(|(index, it)| self.choice(id, index, it));
                view.choices = choices.collect();
                "menu"
            }
            // The prompt shows it.
            WidgetKind::Use { .. } => return None,
        };
        Some(view)
    }

    /// None if the viewer has no such value, as a spectator has no pawn.
    fn read(&self, amount: Amount, view: &mut WidgetView) -> Option<()> {
        (view.value, view.value_text) = match amount {
            Amount::Fixed(value) => (value, value.to_string()),
            Amount::Variable(variable) => {
                self.name_after(variable, view)?;
                let holders = [
                    Some(Holder::Room),
                    Some(Holder::Player(self.me)),
                    self.player(self.me).and_then(|it| it.team).map(Holder::Team),
                    self.pawn().map(|it| Holder::Entity(it.state.id)),
                ];
                let found = holders.into_iter().find_map(|it| self.variable(variable, it?))?;
                (found.value.number as f32, found.value.text.text)
            }
        };
        Some(())
    }

    fn name_after(&self, variable: VariableId, view: &mut WidgetView) -> Option<()> {
        let name = &self.rules.variables().get(variable)?.name;
        if view.label.text.text.is_empty() {
            view.label.text = Text { text: title(name), ..name.clone() };
        }
        Some(())
    }

    fn marker(&self, marker: &Marker) -> MarkerView {
        let on = self.frame.entities.iter().find(|it| Some(it.state.id) == marker.on);
        let (position, pawn) = (on.map_or(to_metres(marker.at), |it| it.position), self.pawn());
        let is_carried = on.zip(pawn).is_some_and(|(on, pawn)| {
            on.state.id == pawn.state.id || on.state.parent == Some(pawn.state.id)
        });
        MarkerView {
            position,
            distance: pawn.map(|it| it.position.distance(position)),
            radius: marker.radius,
            goal: marker.goal.map(Goal::key),
            is_carried,
        }
    }

    fn choice(&self, menu: WidgetId, index: u16, choice: &MenuChoice) -> ChoiceView {
        ChoiceView {
            name: choice.name.clone(),
            label: self.label(Some(&choice.label)),
            detail: self.label(choice.detail.as_ref()),
            reasons: reasons(&self.rules, choice.locked.as_slice()),
            locked: choice.locked.clone(),
            intent: Verb::Choose.intent().with_detail(menu.0).with_subject(index),
        }
    }

    fn label(&self, label: Option<&Label>) -> LabelView {
        let Some(label) = label else { return LabelView::default() };
        let values = label.values.iter().map(|(name, value)| match value {
            &LabelValue::Number(number) => self.value(name, Value::Number(number)),
            &LabelValue::Player(player) => self.value(name, Value::Player(player)),
            LabelValue::Text(text) => {
                let (name, text) = (name.clone(), text.clone());
                NamedValue { name, kind: "text", text, ..NamedValue::default() }
            }
        });
        LabelView { text: fill(label, |it| self.player_name(it)), values: values.collect() }
    }
}
