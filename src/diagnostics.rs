//! Renders a diagnostic about a game's data, with its source line.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use gavel_sim::{Diagnostic, Severity};

use crate::{failure::Failure, output};

/// Prints each fault, with an empty line after it.
pub(crate) fn print(faults: &[Diagnostic]) -> Result<(), Failure> {
    faults.iter().try_for_each(|fault| output::print(render(fault) + "\n"))
}

pub(crate) fn render(fault: &Diagnostic) -> String {
    let level = if fault.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
    let (title, excerpt) = (level.primary_title(&fault.message), &fault.excerpt);
    let offset =
        |column: usize| excerpt.char_indices().nth(column - 1).map_or(excerpt.len(), |it| it.0);
    let group = if fault.line == 0 {
        title.element(Origin::path(&fault.file))
    } else if excerpt.trim().is_empty() {
        title.element(Origin::path(&fault.file).line(fault.line).char_column(fault.column))
    } else {
        let mark = AnnotationKind::Primary.span(offset(fault.column)..offset(fault.end_column));
        title.element(
            Snippet::source(excerpt).path(&fault.file).line_start(fault.line).annotation(mark),
        )
    };
    Renderer::plain().render(&[group.elements(fault.hint.iter().map(|it| Level::HELP.message(it)))])
}
