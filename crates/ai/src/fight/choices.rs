//! Answers what the game puts before a bot: menus, conversations and puzzles.

use gavel_protocol::{DialogueStep, Intent, PuzzleView, WidgetKind};
use gavel_sim::defs::Verb;
use rand::{Rng, seq::IteratorRandom};

use crate::{Senses, motion::Timer};

/// Seconds between two choices, which is time enough to see what came of the last.
const CHOICE_PAUSE: f32 = 0.6;
const GUESS_PAUSE: f32 = 0.15;

#[derive(Debug, Default)]
pub(super) struct Choices {
    next: Timer,
    last_guess: Option<u32>,
}

impl Choices {
    pub fn think(&mut self, senses: &Senses, rng: &mut impl Rng) -> Option<Intent> {
        let (asked, rate) = (senses.objectives, senses.rules.tick_rate());
        if !self.next.tick() {
            return None;
        }
        let pause = if asked.puzzle.is_some() { GUESS_PAUSE } else { CHOICE_PAUSE };
        self.next = Timer::new(pause, rate);
        let intent = match (asked.dialogue, asked.puzzle) {
            (Some(step), _) => Some(reply(step, rng)),
            (_, Some(puzzle)) => self.guess(puzzle, rng),
            (None, None) => best_choice(senses),
        };
        intent.filter(|it| senses.may(it.action))
    }

    /// It knows no answers, so it tries each in turn. Each bot begins somewhere else.
    fn guess(&mut self, puzzle: &PuzzleView, rng: &mut impl Rng) -> Option<Intent> {
        let answers = (puzzle.symbols.len() as u32).saturating_pow(puzzle.length.into()).max(1);
        puzzle.locked_until.is_none().then(|| {
            let next = self.last_guess.unwrap_or_else(|| rng.random()) % answers;
            self.last_guess = Some(next + 1);
            Verb::Guess.intent().with_detail(next)
        })
    }
}

/// A reply that it has not tried yet, or else any.
fn reply(step: &DialogueStep, rng: &mut impl Rng) -> Intent {
    let open = || step.choices.iter().filter(|it| it.is_takeable());
    match open().filter(|it| !it.visited).choose(rng).or_else(|| open().choose(rng)) {
        Some(choice) => Verb::Reply.intent().with_subject(step.number).with_detail(choice.id),
        None => Verb::LeaveDialogue.intent(),
    }
}

fn best_choice(senses: &Senses) -> Option<Intent> {
    let menus = senses.objectives.widgets.iter().filter_map(|(id, it)| match &it.kind {
        WidgetKind::Menu { choices } => Some(choices.iter().zip(0..).map(move |it| (id, it))),
        _ => None,
    });
    let open = menus.flatten().filter(|(_, (it, _))| it.locked.is_none() && it.worth > 0.0);
    let (id, (_, index)) = open.max_by(|(_, (a, _)), (_, (b, _))| a.worth.total_cmp(&b.worth))?;
    Some(Verb::Choose.intent().with_detail(id.0).with_subject(index))
}
