//! `luau-check DEFINITIONS FILE...` prints each type error and lint, and fails if there is any.

use std::{env, error::Error, fs, process::ExitCode};

use luau_analyze::Checker;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut paths = env::args().skip(1);
    let definitions = fs::read_to_string(paths.next().ok_or("give the definitions first")?)?;
    let mut checker = Checker::new()?;
    // It checks one file at a time, so what another file returns has no type.
    checker
        .add_definitions(&format!("{definitions}\ndeclare function import(path: string): any"))?;
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        let source = fs::read_to_string(&path)?.replace("require(", "import(");
        for it in checker.check(&source)?.diagnostics {
            println!("{path}:{}: {}", it.line + 1, it.message);
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
